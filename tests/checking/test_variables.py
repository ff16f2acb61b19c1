"""`suggest` for variables and parameters."""

import json

import pytest
from flawed import CANVAS, FIXED_CANVAS, SHELF, write
from tools import namewright

from namewright import NamewrightError, suggest


def variables(code, language="js", **options):
    return suggest(code=code, language=language, kind="variable", **options)


def names(found):
    return [one.name for one in found.suggestions]


def test_functions_stay_the_default_and_all_gives_both_in_order():
    assert [one.kind for one in suggest(code=CANVAS, language="js")] == ["function"]
    found = suggest(code=CANVAS, language="js", kind="all")
    assert [(one.kind, one.name) for one in found[:3]] == [
        ("function", "copyImage"), ("parameter", "image"), ("variable", "tmp"),
    ]  # fmt: skip
    assert (found[2].line, found[2].column, names(found[2])[0]) == (2, 9, "canvas")


def test_a_variables_own_name_does_not_sway_its_suggestions():
    for number, found in enumerate(variables(FIXED_CANVAS)[:2]):
        renamed = FIXED_CANVAS.replace(f'"{found.name}"', "QUOTED").replace(found.name, "zebra")
        assert (
            variables(renamed.replace("QUOTED", f'"{found.name}"'))[number].suggestions == found.suggestions
        )


def test_the_files_other_names_and_types_are_context():
    code = "function a(quokka: Pet) { feed(quokka.food) } function b(x: Pet) { wash(x.fur) }"
    assert names(variables(code, "ts")[1])[0] == "quokka"
    assert "pet" in names(variables(code, "ts")[1])


def test_no_suggestion_clashes():
    found = variables("function f(canvas) { const a = document.createElement('canvas'); g(a, canvas) }")
    assert not {"canvas", "document", "g"} & {*names(found[1])}


def test_imports_functions_classes_and_signatures_are_no_variables():
    code = """import a from "a"; const b = require("b"), c = () => 1, D = class {}; type E = (f: 1) => 1;
    try { let g } catch (h) {}"""
    assert [one.name for one in variables(code, "ts")] == ["g", "h"]


def test_a_line_selects_what_it_declares_or_else_uses_and_gives_evidence():
    assert [one.name for one in variables(CANVAS, line=3)] == ["context"]
    assert [one.name for one in variables(CANVAS, line=6)] == ["tmp", "height"]
    evidence = variables(CANVAS, line=2)[0].evidence
    assert evidence
    assert all(CANVAS.splitlines()[one.line - 1][one.column - 1 :].startswith(one.text) for one in evidence)
    with pytest.raises(NamewrightError, match=":10: no variable"):
        variables(CANVAS, line=10)
    assert [one.name for one in suggest(code=CANVAS, language="js", kind="all", line=10)] == ["copyImage"]


def test_a_folder_gives_every_language_and_goes_on_after_a_bad_file(tmp_path):
    write(tmp_path, {"a.py": SHELF, "b.jsx": CANVAS, "bad.js": "let = = ;"})
    run = namewright("suggest", ".", "--kind", "all", "--json", cwd=tmp_path)
    assert [json.loads(line)["path"] for line in run.stdout.splitlines()] == ["a.py"] * 3 + ["b.jsx"] * 6
    assert (run.returncode, run.stderr.count(b"bad.js:1:")) == (1, 1)
