"""Names of files and columns that the app knows, where the window can read them before anything heavy is loaded."""

PROJECT_SUFFIX = ".review"
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
SOURCE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".zip", *JSON_SUFFIXES)
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "gb18030", "big5", "cp932", "cp949", "cp1250", "cp1251", "cp1252")
REVOTE, AGREED, AUDITED, FINAL = "revote_label", "agreed_label", "audit_label", "final_label"
"""The columns that people fill in, each of which tells what kind of sheet it is."""
