"""Proves that an installed copy does the main job, away from the checkout.

    check_install.py wheel|sdist|git...  builds or clones it, and installs it in a new environment
    check_install.py PROGRAM             tries a bundle's program, and on Linux its window, with xdotool

`wheel` and `sdist` need the development tools. `git` installs the last commit.
"""

import csv
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
PATIENCE = 120


class Trial:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        self.environment |= {"REVIEW_APP_DATA": str(folder / "data"), "REVIEW_APP_LANGUAGE": "en"}

    def run(self, *command: str | Path) -> str:
        done = subprocess.run(command, cwd=self.folder, env=self.environment, capture_output=True, check=False)
        output, errors = (stream.decode(errors="replace") for stream in (done.stdout, done.stderr))
        expect(done.returncode == 0, f"{' '.join(map(str, command))}\n{output}{errors}")
        return output

    def decided(self, program: Path, source: Path) -> int:
        self.run(program, "export", source, "--labels", "decided.csv")
        with (self.folder / "decided.csv").open(encoding="utf-8-sig", newline="") as file:
            return sum(row["method"] == "expert" for row in csv.DictReader(file))


def expect(is_so: object, what: str) -> None:
    if not is_so:
        sys.exit(f"Failed: {what}")


def install(trial: Trial, kind: str) -> Path:
    scripts = trial.folder / "environment" / SCRIPTS
    trial.run(sys.executable, "-m", "venv", scripts.parent)
    if kind == "git":
        source = f"git+{ROOT.as_uri()}"
    else:
        build = [sys.executable, "-m", "hatchling", "build", "--target", kind, "--directory", str(trial.folder / kind)]
        subprocess.run(build, cwd=ROOT, check=True)
        source = str(next((trial.folder / kind).iterdir()))
    lock = ROOT / "packaging" / "requirements.lock"
    trial.run(scripts / "python", "-m", "pip", "install", "--no-compile", "--constraint", lock, source)
    return scripts


def try_commands(trial: Trial, program: Path) -> None:
    """Every reader and writer, because each loads a library or a template of its own."""
    sample = (ROOT / "resources" / "synthetic-reviews.csv").read_text(encoding="utf-8")
    source = trial.folder / "评分 1.csv"
    source.write_text(sample.replace("positive", "正面的评价").replace("negative", "负面的评价"), encoding="gb18030")
    figures = trial.run(program, "stats", source, "--json")
    expect("正面的评价" in json.dumps(json.loads(figures), ensure_ascii=False), "the labels of a GB18030 file")
    outputs = {
        "--labels": "labels.xlsx",
        "--ratings": "ratings.parquet",
        "--rater-report": "raters.xlsx",
        "--report": "report.html",
        "--feedback": "feedback",
    }
    trial.run(program, "export", source, "--resolve", "suggested", *(w for pair in outputs.items() for w in pair))
    expect("Agreement gate" in (trial.folder / "report.html").read_text(encoding="utf-8"), "the quality report")
    trial.run(program, "export", source, "--ratings", "ratings.xlsx")
    roles = ("--item", "item", "--rater", "rater", "--label", "label")
    trial.run(program, "stats", "ratings.parquet", *roles)
    trial.run(program, "export", "ratings.xlsx", *roles, "--workbook-copy", "copy.xlsx", "--pseudonyms")
    expect(zipfile.is_zipfile(trial.folder / "copy.xlsx"), "the copy of a workbook")
    expect("一致" in trial.run(program, "--language", "zh", "stats", source), "the figures in Chinese")
    expect(re.search(r"\d\.\d", trial.run(program, "--version")), "the version")


def try_installed_window(trial: Trial, scripts: Path) -> None:
    trial.environment["QT_QPA_PLATFORM"] = "offscreen"
    project = trial.run(scripts / "python", "-I", Path(__file__).with_name("check_window.py")).strip()
    expect(trial.decided(scripts / "review-app", Path(project)) == 3, "three decisions in the window")


def wait_for(is_so: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while not is_so():
        expect(time.monotonic() < deadline, what)
        time.sleep(0.5)


def try_bundled_window(trial: Trial, program: Path) -> None:
    """With real keys: the preview of a file, three decisions, and the export dialog as it comes."""
    source, labels = trial.folder / "batch.csv", ("yes", "no", "unsure")
    # So many that another process writes the workbook.
    rows = (f"{n},{labels[n % 3]},{labels[n % 3]},{labels[n % 30 % 29 % 3]}\n" for n in range(150_000))
    source.write_text("id,rater1,rater2,rater3\n" + "".join(rows), encoding="utf-8")
    window = subprocess.Popen([program, source], cwd=trial.folder, env=trial.environment)

    def shown(title: str) -> list[str]:
        expect(window.poll() is None, "the window stays open")
        search = ["xdotool", "search", "--all", "--onlyvisible", "--pid", str(window.pid), "--name", title]
        return subprocess.run(search, capture_output=True, text=True, check=False).stdout.split()

    def press(title: str, *keys: str) -> None:
        wait_for(lambda: shown(title), f"a window called {title}")
        for key in keys:
            trial.run("xdotool", "windowfocus", "--sync", shown(title)[0], "sleep", "1.5", "key", key)

    def accept_preview() -> list[str]:
        if not shown("batch"):
            press("Annotation Review", "Return")
            time.sleep(2)
        return shown("batch")

    try:
        wait_for(accept_preview, "the review of the file")
        press("batch", "ctrl+2", "1", "2", "3", "ctrl+e")
        press("^Export$", "Return")
        wait_for((trial.folder / "batch-labels.xlsx").exists, "the exported labels")
        wait_for((trial.folder / "batch-raters.xlsx").exists, "the exported rater report")
    finally:
        window.terminate()
        window.wait()
    expect(trial.decided(program, source) == 3, "three decisions in the window")


def check(what: str, trial: Trial) -> None:
    if what in ("wheel", "sdist", "git"):
        scripts = install(trial, what)
        try_commands(trial, scripts / "review-app")
        try_installed_window(trial, scripts)
    else:
        try_commands(trial, program := Path(what).resolve())
        if sys.platform == "linux":
            try_bundled_window(trial, program)
    log = trial.folder / "data" / "errors.log"
    errors = log.read_text(encoding="utf-8") if log.exists() else ""
    expect(not errors, f"an empty log of errors\n{errors}")


if __name__ == "__main__":
    expect(sys.argv[1:], f"nothing to check\n\n{__doc__}")
    for argument in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as temporary:
            check(argument, Trial(Path(temporary).resolve()))
        print(f"{argument} does the main job.")
