"""What a dataset of variables holds besides esbuild's bundles: other languages, and other toolchains."""

import json
import shutil

import pytest
from tools import ROOT, assert_refused, namewright, npm_tool

from namewright.corpus.shards import Split
from namewright.corpus.toolchains import republish

SOURCE = """var size = 1;
class Shelf extends Base {
  sort(...books) {
    return books.map((book) => this.rank(book, size));
  }
}
"""
PYTHON = "def count_{0}(self, book_list):\n    total_{0} = len(book_list)\n    return total_{0} * {0}\n"


def test_toolchains_add_their_helpers_and_keep_the_authors_names():
    npm_tool("terser")
    files = {"a.js": SOURCE, "b.js": 'module.exports = require("./a");\n'}
    bundles = [bundle for number in range(12) for bundle in republish(f"project {number}", files, ROOT)]
    assert len(bundles) == 12
    assert all({"size", "Shelf", "books", "book"} <= {*bundle.names} for bundle in bundles)
    names = {name for bundle in bundles for name in bundle.names}
    assert {"_this", "_classCallCheck", "__extends", "__webpack_require__"} <= names
    assert not any(
        word in bundle.code for bundle in bundles for word in ("books", "_this", "_classCallCheck")
    )


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, make_repository):
    folder, rows = tmp_path_factory.mktemp("mixed"), ["repo\tcommit\tsplit"]
    for number, split in enumerate(["train", "valid"]):
        files = {
            "a.py": PYTHON.format(number),
            "bad.py": f"def ({number}",
            "a.c": f"int f{number}(int n) {{ return n; }}",
        }
        rows.append("\t".join([*map(str, make_repository(files)), split]))
    (folder / "manifest.tsv").write_text("\n".join(rows))
    assert namewright("corpus", "manifest.tsv", "-o", "corpus", "-j", 1, cwd=folder).returncode == 0
    return folder / "corpus"


def test_other_languages_need_no_esbuild_and_are_measured_one_at_a_time(corpus, tmp_path):
    run = namewright("extract", corpus, "-o", tmp_path, "--esbuild", "absent", "-j", 1)
    assert run.stdout.startswith(b"Variables: 4 valid, 4 train\n2 files did not parse"), run.stderr
    python = Split(tmp_path, "train", "python")
    assert [one.names for one in python.bundles()] == [["self", "bookList", "total_0"]]
    assert [one.scored.tolist() for one in python.examples()] == [[False, True, True]]
    assert json.loads(namewright("evaluate", tmp_path, "--language", "py", "--json").stdout)["bindings"] == 2
    assert_refused(namewright("evaluate", tmp_path, "--language", "java"), "has no java")


def test_missing_toolchains_are_named(corpus, tmp_path):
    run = namewright("extract", corpus, "-o", tmp_path / "out", "--toolchains", tmp_path)
    assert_refused(run, "npm install @babel/standalone@")


def test_a_dataset_of_0_3_0_names_no_language_and_is_javascript(dataset, tmp_path):
    shutil.copytree(dataset, tmp_path, dirs_exist_ok=True)
    index = (tmp_path / "dataset.json").read_text()
    (tmp_path / "dataset.json").write_text(older := index.replace('"language": "javascript",', ""))
    assert older != index
    assert sum(len(one.graph) for one in Split(tmp_path, "valid", "javascript").examples()) == 280
