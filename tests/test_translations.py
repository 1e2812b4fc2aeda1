"""The catalogues keep up with the code. `packaging/translations.py` renews them."""

import ast
import gettext
import io
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo

from review_app.model.advice import without_options

ROOT = Path(__file__).parents[1]
script = SimpleNamespace(**runpy.run_path(str(ROOT / "packaging" / "translations.py")))
each_language = pytest.mark.parametrize("language", script.TRANSLATED)


@each_language
def test_every_message_is_translated_with_its_placeholders(language):
    faults = list(script.faults(script.marked_messages(), script.read_catalogue(language)))
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    ("translation", "fault"),
    [("", "not translated"), ("{m:,} 条（--all）", "other"), ("{n} 条（--all）", "other"), ("{n:,} 条", "other")],
)
def test_a_missing_translation_or_placeholder_is_found(translation, fault):
    marked, catalogue = Catalog(), Catalog()
    marked.add("{n:,} items (--all)", locations=[("here.py", None)])
    catalogue.add("{n:,} items (--all)", translation)
    (found,) = script.faults(marked, catalogue)
    assert fault in found


@each_language
def test_the_compiled_catalogue_is_up_to_date(language):
    write_mo(fresh := io.BytesIO(), script.read_catalogue(language))
    compiled = (fresh.getvalue(), script.catalogue_path(language, ".mo").read_bytes())
    wanted, shipped = (gettext.GNUTranslations(io.BytesIO(data))._catalog | {"": ""} for data in compiled)
    assert shipped == wanted


@each_language
def test_the_window_drops_the_same_advice_in_every_language(language):
    for message in script.read_catalogue(language):
        if message.id and not message.pluralizable and message.string:
            assert without_options(message.string).count("--") == without_options(message.id).count("--"), message.id


def calls_at_import(node):
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") in script.MARKS:
        yield node.lineno
    for child in [node.args] if isinstance(node, ast.FunctionDef | ast.Lambda) else ast.iter_child_nodes(node):
        yield from calls_at_import(child)


def test_nothing_is_translated_before_the_language_is_known():
    files = (ROOT / "review_app").rglob("*.py")
    assert [f"{file}:{line}" for file in files for line in calls_at_import(ast.parse(file.read_bytes()))] == []
