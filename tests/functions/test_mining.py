"""Path contexts, and the files that astminer's and code2vec's consumers read."""

import json
import pickle
import random
from itertools import combinations

import numpy as np
import pytest
from shelves import SAMPLES, each_sample, forest_of, source, write_files
from tools import assert_refused, namewright

from namewright import NamewrightError
from namewright.interop.readers import find_split, read_path_files
from namewright.languages.forest import Problems
from namewright.mining.miner import label_trees, subjects_of
from namewright.mining.paths import PathIndex
from namewright.mining.settings import Mining
from namewright.mining.spelling import split_token, whole_token

ADD_UP = "def addUp():\n    a + rowCount\n"


def listed_one_by_one(ast, root, edges, width):
    def line_of(node):
        return [node] + ([] if node == root else line_of(int(ast.parent[node])))

    found = []
    for left, right in combinations([node for node in range(root, ast.stop[root]) if ast.text[node] >= 0], 2):
        up, down = line_of(left), line_of(right)
        top = next(node for node in up if node in down)
        up, down = up[: up.index(top)], down[: down.index(top)]
        if len(up) + len(down) <= edges and ast.position[down[-1]] - ast.position[up[-1]] <= width:
            found.append((left, right, len(up), len(down)))
    return found


@each_sample
def test_paths_are_those_that_a_plain_search_finds(sample):
    ast, subjects = subjects_of(forest_of(sample, sample.read_text()), Mining())
    roots, chance = np.array([one.root for one in subjects], np.int32), random.Random(sample.suffix)
    for edges, width in [(8, 2), (2, 1), *((chance.randint(3, 14), chance.randint(1, 6)) for _ in range(4))]:
        index = PathIndex(ast, edges, width)
        whole, some = (np.column_stack(index.sample(roots, limit)).tolist() for limit in (10**6, 7))
        for number, root in enumerate(roots.tolist()):
            expected = listed_one_by_one(ast, root, edges, width)
            assert [tuple(row[1:]) for row in whole if row[0] == number] == expected
            drawn = {tuple(row[1:]) for row in some if row[0] == number}
            assert drawn <= set(expected)
            assert len(drawn) == min(7, len(expected))


@pytest.mark.parametrize(
    ("text", "split", "whole"),
    [
        ("getHTTPCode2", "get|http|code", "gethttpcode"),
        ("42", "<E>", "42"),
        ("+=", "+=", "+="),
        ('"a, b\\n"', "a|b", "ab"),
        ("ROW_COUNT", "row|count", "rowcount"),
        ("Integer", "integer", "int"),
        ("名前", "<E>", "BLANK"),
    ],
)
def test_tokens_are_spelled_as_those_tools_do(text, split, whole):
    assert (split_token(text), whole_token(text)) == (split, whole)


def extract(tmp_path, files, *options):
    run = namewright(
        "extract", write_files(tmp_path / "in", files), "-o", tmp_path / "out", "-j", 1, *options
    )
    assert run.returncode == 0, run.stderr
    return run


def test_astminers_tables(tmp_path):
    extract(tmp_path, {"a.py": ADD_UP}, "--format", "c2s", "--length", 2)
    written = {path.name: path.read_text() for path in (tmp_path / "out" / "py").rglob("*.c*")}
    assert written == {
        "path_contexts.c2s": "add|up 1,1,2\n",
        "tokens.csv": "id,token\n1,a\n2,row|count\n",
        "paths.csv": "id,path\n1,1 2 3\n",
        "node_types.csv": "id,node_type\n1,identifier UP\n2,binary_operator:Plus TOP\n3,identifier DOWN\n",
    }


def test_code2seqs_lines(tmp_path):
    extract(tmp_path, {"a.py": ADD_UP}, "--format", "code2seq", "--length", 2)
    line = (tmp_path / "out/py/data/path_contexts.c2s").read_text()
    assert line == "add|up a,identifier|binary_operator:Plus|identifier,row|count\n"


def test_code2vecs_lines_and_counts(tmp_path):
    files = {"train/p/a.py": ADD_UP, "val/a.py": ADD_UP, "test/a.py": ADD_UP}
    extract(tmp_path, files, "--format", "c2v", "--length", 2, "--contexts", 3)
    java_hash = 0
    for letter in "(identifier0)^(binary_operator:Plus)_(identifier1)":
        java_hash = (31 * java_hash + ord(letter) + 2**31) % 2**32 - 2**31
    for split in ("train", "val", "test"):
        assert (tmp_path / f"out/py/py.{split}.c2v").read_text() == f"add|up a,{java_hash},rowcount  \n"
    with (tmp_path / "out/py/py.dict.c2v").open("rb") as stream:
        counts = [pickle.load(stream) for _ in range(4)]
    assert counts == [{"a": 1, "rowcount": 1}, {str(java_hash): 1}, {"add|up": 1}, 1]


def test_whole_trees(tmp_path):
    extract(tmp_path, {"a.py": "def countDown(n):\n    return countDown(n)\n"}, "--format", "json-ast")
    tree = json.loads((tmp_path / "out/py/data/asts.jsonl").read_text())
    assert tree["label"] == "count|down"
    assert tree["ast"][0] == {"token": "<E>", "typeLabel": "function_definition", "children": [1, 2, 4]}
    assert [node["token"] for node in tree["ast"] if not node["children"]] == ["METHOD_NAME", "n"] * 2


@pytest.mark.parametrize("parser", ["tree-sitter", "ast"])
def test_a_name_is_hidden_in_its_own_function_alone(parser):
    sample = SAMPLES / "shelf.py"
    (labelled,) = label_trees([source(sample, sample.read_text())], Mining(parser=parser), Problems())
    (mined,) = labelled.mine()
    pieces = np.split(mined.contexts[:, ::2], mined.counts.cumsum()[:-1])
    seen = {
        label: {mined.tokens[one] for one in piece.ravel()}
        for label, piece in zip(mined.labels, pieces, strict=True)
    }
    assert [*seen] == ["get|owner|name", "orderings", "factorial", "read|file"]
    assert [label for label, tokens in seen.items() if "factorial" in " ".join(tokens)] == ["orderings"]


FILTERED = """class A { A() { x(); } abstract void none(); @java.lang.Override public int size() { return 1; }
private static void oneTwoThree() { a(b, c, d, e, f, g, h, i); } void wordy() { aVeryLongTokenIndeed(); } }"""


@pytest.mark.parametrize(
    ("settings", "labels"),
    [
        ({}, "size one|two|three wordy"),
        ({"constructors": True, "blank_functions": True}, "a none size one|two|three wordy"),
        ({"max_tree_size": 11}, "wordy"),
        ({"min_tree_size": 14}, "size one|two|three"),
        ({"max_token_words": 4}, "size one|two|three"),
        ({"max_name_words": 2}, "size wordy"),
        ({"without_modifiers": ("static",)}, "size wordy"),
        ({"without_annotations": ("Override",)}, "one|two|three wordy"),
        ({"label": "file"}, "My_A.java"),
        ({"label": "folder"}, "lib"),
    ],
)
def test_filters_and_labels(settings, labels):
    (labelled,) = label_trees([source("lib/My A.java", FILTERED)], Mining(**settings), Problems())
    assert " ".join(labelled.labels) == labels


def spelled(data):
    read = read_path_files(find_split(data, "train"))
    return read.labels, [(read.tokens[a], read.paths[path], read.tokens[b]) for a, path, b in read.contexts]


def test_every_language_is_mined_alike_by_any_number_of_processes(tmp_path):
    for jobs in (1, 2):
        assert (
            namewright(
                "extract", SAMPLES, "--format", "c2s", "-o", tmp_path / str(jobs), "-j", jobs
            ).returncode
            == 0
        )
    assert {path.name for path in (tmp_path / "1").glob("*/")} == {"java", "py", "js", "ts", "cs", "c"}
    assert spelled(tmp_path / "1") == spelled(tmp_path / "2")
    assert spelled(tmp_path / "1")[0].count("read|file") == 6


def test_only_the_commonest_tokens_stay(tmp_path):
    extract(
        tmp_path,
        {"a.py": "def f():\n rare + often + often + also + also + often"},
        "--format",
        "c2s",
        "--max-tokens",
        2,
    )
    assert {token for a, _, b in spelled(tmp_path / "out")[1] for token in (a, b)} == {"often", "also"}


def test_bad_files_are_counted_and_listed(tmp_path):
    run = extract(tmp_path, {"a.py": ADD_UP, "b.py": "def f(:", "c.py": b"\xff\xfe"}, "--format", "c2v")
    assert "2 files did not parse" in run.stdout.decode()
    listed = json.loads((tmp_path / "out/paths.json").read_text())["unread"]
    assert sorted(message.partition(":")[0][-4:] for message in listed) == ["b.py", "c.py"]


def test_a_failed_run_or_one_of_another_language_leaves_the_last_result(tmp_path):
    extract(tmp_path, {"a.py": ADD_UP}, "--format", "c2s")
    before = spelled(tmp_path / "out")
    broken = write_files(tmp_path / "broken", {"b.py": "def f(:"})
    assert_refused(namewright("extract", broken, "--format", "c2s", "-o", tmp_path / "out"), "b.py:1")
    assert_refused(namewright("extract", tmp_path / "in", "--format", "c2s", "-o", broken), "other files")
    extract(tmp_path, {"a.js": "function f(a) { a }"}, "--format", "c2s", "--language", "js")
    assert spelled(tmp_path / "out/py") == before


CONFIG = """
inputDir: in
outputDir: out
parser: {name: antlr, languages: [py]}
filters:
  - name: by tree size
    maxTreeSize: 100
label: {name: function name}
storage: {name: code2seq, length: 3, width: 2}
numOfThreads: 1
"""


@pytest.mark.parametrize("keys", ["length: 3, width: 2", "maxPathLength: 3, maxPathWidth: 2"])
def test_astminers_configuration(tmp_path, keys):
    config = CONFIG.replace("length: 3, width: 2", keys)
    write_files(
        tmp_path,
        {"in/a.py": ADD_UP, "in/b.js": "function f(){}", "c.yaml": "\ufeff" + config.replace("\n", "\r\n")},
    )
    assert namewright("extract", "--config", "c.yaml", cwd=tmp_path).returncode == 0
    assert [path.name for path in (tmp_path / "out").glob("*/")] == ["py"]
    assert (tmp_path / "out/py/data/path_contexts.c2s").read_text() == "add|up a,1|2|1,row|count\n"
    assert spelled(tmp_path / "out")[1] == [("a", "identifier|binary_operator:Plus|identifier", "row|count")]


@pytest.mark.parametrize(
    ("old", "new", "causes"),
    [
        (
            "maxTreeSize",
            "colour: 1\n    maxTreeSise",
            ["filters[0].colour is not supported", "did you mean maxTreeSize"],
        ),
        ("code2seq", "dot AST", ["storage.name 'dot AST' is not supported"]),
        ("[py]", "[py, php]", ["'php' is not supported"]),
        ("length: 3", "length: long", ["storage.length is not a whole number"]),
        ("numOfThreads: 1", "collectMetadata: true", ["collectMetadata is not supported"]),
        ("inputDir: in", "", ["inputDir is missing"]),
        ("in\n", "!!python/object/apply:os.getcwd []\n", ["not YAML"]),
    ],
)
def test_what_a_configuration_cannot_have_is_named(tmp_path, old, new, causes):
    write_files(tmp_path, {"c.yaml": CONFIG.replace(old, new)})
    assert_refused(namewright("extract", "--config", "c.yaml", cwd=tmp_path), "c.yaml", *causes)


def test_other_tools_files_are_read_as_users_save_them(tmp_path):
    write_files(
        tmp_path,
        {
            "x.train.c2v": "\ufeffadd|one x,-19593155,42   \r\n\r\nempty\r\nf a,1,b  c,2,d",
            "x.dict.c2v": "no pickle",
        },
    )
    assert spelled(tmp_path / "x") == (
        ["add|one", "empty", "f"],
        [("x", "-19593155", "42"), ("a", "1", "b"), ("c", "2", "d")],
    )
    write_files(tmp_path, {"x.train.c2v": "f a,1,b\ng a,1\n"})
    with pytest.raises(NamewrightError, match=r"x.train.c2v:2: not a label"):
        spelled(tmp_path / "x")
