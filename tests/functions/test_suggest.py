"""`suggest`, `embed` and `similar`, with the shipped model."""

import json
import re

import numpy as np
import pytest
from shelves import SAMPLES, each_sample, write_files
from tools import assert_refused, namewright

from namewright import NamewrightError, clones, embed, load_function_model, load_model, similar, suggest
from namewright.predict.model import DEFAULT_MODEL
from namewright.predict.namers import DEFAULT_FUNCTION_MODEL

GETTERS = {".py": "get_owner_quokka", ".c": "owner_quokka", ".cs": "GetOwnerQuokka"}


def names(found):
    return [one.name for one in found.suggestions]


def named(found, name):
    return next(one for one in found if one.name == name)


@each_sample
def test_a_name_is_composed_in_the_languages_casing(sample):
    text = re.sub("get_?owner_?name", "f", sample.read_text(), flags=re.IGNORECASE)
    text = text.replace("wnerName", "wnerQuokka").replace("wner_name", "wner_quokka")
    found = named(suggest(sample, code=text), "f")
    assert GETTERS.get(sample.suffix, "getOwnerQuokka") in names(found)
    confidences = [one.confidence for one in found.suggestions]
    assert confidences == sorted(confidences, reverse=True)
    assert 0 <= confidences[-1] <= confidences[0] <= 1
    best = found.evidence[0]
    assert "uokka" in best.text
    assert text.splitlines()[best.line - 1][best.column - 1 :].startswith(best.text)


@each_sample
def test_renaming_a_function_does_not_change_its_suggestions(sample):
    text = sample.read_text()
    for found in suggest(sample):
        renamed = suggest(sample, code=re.sub(rf"\b{found.name}\b", "zebra", text))
        assert named(renamed, "zebra").suggestions == found.suggestions


@each_sample
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_a_file_as_users_save_it_gives_the_same(sample, newline):
    saved = "\ufeff" + sample.read_text().replace("\n", newline)
    assert suggest(sample, code=saved.encode()) == suggest(sample)


def test_lines_are_an_editors(tmp_path):
    write_files(tmp_path, {"a.py": "", "b.py": "\n\n# \u2028\ndef f(): x", "c.py": "\r\n\r\ndef g(): x\r"})
    assert [(one.name, one.line, one.column) for one in suggest(tmp_path)] == [("f", 4, 5), ("g", 3, 5)]


def test_columns_count_characters():
    (found,) = suggest(code="/* 名前😀 */ function f(a) { return a.größe }", language="js")
    assert (found.line, found.column) == (1, 20)


def test_suggestions_are_legal_and_keep_a_private_mark():
    code = "class A:\n  def delete(s, key):\n    del s.items[key]\n  def _f(s, key):\n    del s.items[key]\n"
    assert all(name[0] == "_" for name in names(suggest(code=code, language="python")[1]))
    assert "delete" not in names(suggest(code=code.replace("_f", "f"), language="python", top=16)[1])
    method, function = (
        "class A { f(url) { return http.delete(url) } }",
        "function f(url) { return http.delete(url) }",
    )
    assert [
        "delete" in names(suggest(code=code, language="js", top=16)[0]) for code in (method, function)
    ] == [True, False]


def test_components_and_constructors_get_capitals():
    code = "function a(p) { return <b>{p.title}</b> } function b(x) { this.x = x } new b; c = (x) => x"
    assert [names(one)[0][0].isupper() for one in suggest(code=code, language="js")] == [True, True, False]


def test_a_line_selects_the_innermost_function():
    code = "@cached\ndef outer():\n    def inner():\n        return 1\n    return inner\n"
    found = [suggest(code=code, line=line, language="py") for line in range(1, 6)]
    assert [one.name for (one,) in found] == ["outer", "outer", "inner", "inner", "outer"]


def test_json_lines():
    run = namewright("suggest", f"{SAMPLES / 'shelf.py'}:7", "--json", "--kind", "function", "--top", 2)
    (found,) = map(json.loads, run.stdout.splitlines())
    place = {
        "path": str(SAMPLES / "shelf.py"),
        "line": 6,
        "column": 9,
        "kind": "function",
        "name": "get_owner_name",
    }
    assert place.items() <= found.items()
    assert [[*one] for one in found["suggestions"]] == [["name", "confidence"]] * 2


def test_text_from_stdin_cannot_steer_the_terminal():
    run = namewright("suggest", "-", "--language", "python", stdin=b"def f():\n  return '\x1b[2J version'\n")
    assert run.stdout.startswith(b"<stdin>:1:5 f\n")
    assert b"\\x1b[2J" in run.stdout
    assert b"\x1b" not in run.stdout


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("absent.py", "absent.py: No such file"),
        ("notes.txt", "notes.txt: its suffix tells no language"),
        ("bad.java", "bad.java:1:"),
        ("binary.c", "binary.c:1: not UTF-8"),
        ("a.py:1", "a.py:1: no named function"),
        ("a.py:2", "Python dictates the name __eq__"),
        ("empty", "empty: holds no source file"),
    ],
)
def test_bad_input_is_refused(tmp_path, target, cause):
    files = {
        "notes.txt": "x",
        "bad.java": "class {",
        "binary.c": b"\xff",
        "a.py": "x = 1\ndef __eq__(): x",
        "empty/a.md": "",
    }
    assert_refused(namewright("suggest", target, cwd=write_files(tmp_path, files)), cause)


def test_a_folder_respects_gitignore_and_goes_on_past_a_bad_file(tmp_path):
    kept = ["src/a.PY", "src/gen/keep.py", "src/z.py"]
    ignored = ["src/b_pb.py", "src/build/a.py", "src/gen/a.py", "src/node_modules/a.py", "src/env/a.py"]
    files = dict.fromkeys(kept + ignored, "def f(): return 1")
    files |= {".git/HEAD": "", ".gitignore": "build/\r\n*_pb.py\n!\n", "src/gen/.gitignore": "*\n!keep.py"}
    write_files(tmp_path, files | {"src/env/pyvenv.cfg": "", "src/bad.py": "def f(:"})
    run = namewright("suggest", "src", "--json", cwd=tmp_path)
    assert sorted(json.loads(line)["path"] for line in run.stdout.splitlines()) == kept
    assert (run.returncode, b"src/bad.py:1:" in run.stderr) == (1, True)
    assert len(suggest(tmp_path / "src/build")) == 1
    with pytest.raises(NamewrightError, match=r"bad\.py"):
        suggest(tmp_path)


def test_processes_give_what_one_gives(tmp_path):
    padding = f"# {'x' * 60_000}\n"
    write_files(
        tmp_path, {f"{number}.py": f"{padding}def f(a):\n  return a.size{number}" for number in range(9)}
    )
    assert suggest(tmp_path, jobs=2) == suggest(tmp_path)


def test_a_model_of_the_wrong_kind_or_damaged_is_refused(tmp_path):
    with pytest.raises(NamewrightError, match="is a variables model"):
        load_function_model(DEFAULT_MODEL)
    with pytest.raises(NamewrightError, match="is a functions model"):
        load_model(DEFAULT_FUNCTION_MODEL)
    (tmp_path / "cut.model").write_bytes(DEFAULT_FUNCTION_MODEL.read_bytes()[:-1000])
    with pytest.raises(NamewrightError, match="damaged"):
        load_function_model(tmp_path / "cut.model")


def test_vectors_and_their_index(tmp_path):
    run = namewright(
        "embed", SAMPLES, "-o", "v.npy", "--tokens", "tokens.txt", "--names", "names.txt", cwd=tmp_path
    )
    assert run.returncode == 0, run.stderr
    vectors, index = np.load(tmp_path / "v.npy"), json.loads((tmp_path / "v.index.json").read_text())
    assert len(vectors) == len(index["functions"]) == 24
    last = index["functions"][-1]
    assert np.allclose(embed(last["path"], last["line"]).vectors[0], vectors[-1], atol=1e-6)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    for name in ("tokens.txt", "names.txt"):
        header, *rows = (line.split(" ") for line in (tmp_path / name).read_text().splitlines())
        assert ([*map(int, header)], {*map(len, rows)}) == ([len(rows), len(rows[0]) - 1], {len(rows[0])})
        assert "get" in [row[0] for row in rows]


def test_the_nearest_functions_are_the_same_one_in_other_languages():
    found = similar(f"{SAMPLES / 'shelf.py'}:20", SAMPLES, top=5)
    assert {one.name.lower().replace("_", "") for one in found} == {"readfile"}
    assert not any(one.path.endswith(".py") for one in found)


MERGE = """
def merge(left, right):
    merged = []
    while left and right:
        merged.append(left.pop(0) if left[0] <= right[0] else right.pop(0))
    merged.extend(left)
    merged.extend(right)
    return merged
"""


def test_clones_are_found_under_other_names_and_comments(tmp_path):
    renamed = (
        MERGE.replace("merged", "out").replace("left", "xs").replace("right", "ys").replace("merge", "zip2")
    )
    edited = (
        MERGE.replace("merge(", "join(")
        .replace("    merged = []", "    # Both are sorted.\n    merged = []")
        .replace("<=", "<")
    )
    write_files(
        tmp_path, {"a.py": MERGE, "b.py": renamed, "c.py": edited, "d.c": (SAMPLES / "shelf.c").read_text()}
    )
    assert [[one.name for one in group] for group in clones(tmp_path)] == [["merge", "zip2", "join"]]
    write_files(tmp_path, {"e.py": (SAMPLES / "shelf.py").read_text()})
    assert len(clones(tmp_path, min_similarity=-1)) == 1  # the same job in other words is no clone
    (line,) = namewright("similar", "--in", tmp_path, "--json").stdout.splitlines()
    assert len(json.loads(line)["clones"]) == 3


def test_the_hidden_name_is_no_evidence():
    (found,) = suggest(code="def f():\n  return f(size)", language="python")
    assert "size" in [piece.text for piece in found.evidence]
    assert "f" not in [piece.text for piece in found.evidence]
