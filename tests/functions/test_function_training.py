"""From repositories to trained, fine-tuned and compared models that name functions."""

import json
import random
import subprocess

import pytest
from shelves import write_files
from tools import assert_refused, namewright, require_train_extra

from namewright import load_function_model, suggest

NOUNS = ["width", "height", "color", "speed", "label", "weight"]
SMALL_CODE2VEC = "width = 16\nbatch_size = 32\nepochs = 12\npatience = 8\n"
SMALL_NETWORK = "width = 32\nhidden_width = 32\nlayers = 1\ndecoder_layers = 1\nbatch_size = 16\nepochs = 6\n"


def accessors(language, nouns):
    if language == "py":
        template = "def get_{0}(s):\n    return s.{0}\ndef set_{0}(s, value):\n    s.{0} = value\n"
    else:
        template = "function get_{0}(s) {{ return s.{0} }}\nfunction set_{0}(s, value) {{ s.{0} = value }}\n"
    return "".join(map(template.format, nouns))


def invented(chance):
    return "".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=7))


def succeed(*arguments, **options):
    run = namewright(*arguments, **options)
    assert run.returncode == 0, run.stderr.decode()
    return run.stdout.decode()


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    """Three owners' repositories, and the corpus that one command makes of a search for them."""
    require_train_extra()
    folder, chance = tmp_path_factory.mktemp("work"), random.Random(0)
    for owner in "abc":
        files = {
            f"{number}.{language}": accessors(
                language, [*chance.sample(NOUNS, 2), *(invented(chance) for _ in range(4))]
            )
            for number in range(30)
            for language in ("py", "js")
        }
        write_files(folder / "repos" / owner / "x", files | {"test_it.py": accessors("py", ["tested"])})
        git = [
            "git",
            "-C",
            folder / "repos" / owner / "x",
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
        ]
        for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Add files", "--no-gpg-sign"]):
            subprocess.run([*git, *command], check=True)
    found = json.dumps([{"fullName": f"{owner}/x"} for owner in "abc"]).encode()
    options = ("--from-search", "-", "--mirror", "repos/{owner}/{name}", "-j", 1)
    assert (
        "3 test"
        in succeed("corpus", "list.tsv", "-o", "corpus", *options, stdin=found, cwd=folder).splitlines()[-1]
    )
    return write_files(folder, {"code2vec.toml": SMALL_CODE2VEC, "network.toml": SMALL_NETWORK})


def test_a_search_becomes_a_pinned_manifest(work):
    rows = [line.split("\t") for line in (work / "list.tsv").read_text().splitlines()[1:]]
    assert sorted(row[2] for row in rows) == ["test", "train", "valid"]
    assert {len(row[3]) for row in rows} == {40}


def test_a_search_is_filtered_and_overwrites_nothing(tmp_path):
    def result(name, language="C#", licence="mit", **more):
        return {"fullName": name, "language": language, "license": {"key": licence}, **more}

    found = [
        result("a/x"),
        result("A/y"),
        result("b/x", "Go"),
        result("c/x", licence="gpl-3.0"),
        result("d/x", isFork=True),
    ]
    write_files(tmp_path, {"found.json": json.dumps(found), "bad.json": '[{"fullName": "-x\\ty"}]'})
    succeed("corpus", "list.tsv", "--from-search", "found.json", cwd=tmp_path)
    rows = (tmp_path / "list.tsv").read_text().splitlines()[1:]
    assert rows == ["a/x\tcsharp\ttrain\tHEAD\tmit", "A/y\tcsharp\ttrain\tHEAD\tmit"]
    assert_refused(
        namewright("corpus", "list.tsv", "--from-search", "found.json", cwd=tmp_path), "exists already"
    )
    assert_refused(
        namewright("corpus", "new.tsv", "--from-search", "bad.json", cwd=tmp_path),
        "bad.json",
        "no owner/name",
    )


def test_the_function_model_learns_to_copy_words_that_it_never_saw(work):
    succeed("extract", "corpus", "--format", "functions", "-o", "functions", "-j", 1, cwd=work)
    succeed("train", "functions", "-o", "f.model", "--config", "network.toml", cwd=work)
    scores = json.loads(
        succeed("evaluate", "functions", "--model", "f.model", "--split", "test", "--json", cwd=work)
    )
    assert {language: one["functions"] for language, one in scores.items()} == {
        "javascript": 360,
        "python": 360,
    }
    assert min(one["top_1"] for one in scores.values()) > 0.8
    (found,) = suggest(code="def f(s):\n    return s.quokka\n", language="python", model=work / "f.model")
    assert found.suggestions[0].name == "get_quokka"


def test_fine_tuning_starts_from_the_shipped_weights(work):
    options = ("--format", "functions", "--language", "py", "-j", 1)
    assert (
        succeed("extract", "repos/a/x", "-o", "few", *options, cwd=work) == "Functions: 324 train, 36 valid\n"
    )
    succeed("train", "few", "-o", "tuned.model", "--from", "default", "--epochs", 0.01, cwd=work)
    code = "def f(path):\n    with open(path) as file:\n        return json.load(file)\n"
    before, after = (
        suggest(code=code, language="py", model=model)[0] for model in (None, work / "tuned.model")
    )
    assert after.suggestions[0].name in [one.name for one in before.suggestions[:3]]


def test_code2vec_learns_whole_names_and_carries_them_to_another_language(work):
    succeed("extract", "corpus", "--format", "c2v", "-o", "paths", "-j", 1, cwd=work)
    (work / "paths/py/py.dict.c2v").write_text("no pickle")
    succeed("train", "paths/py", "-o", "py.model", "--config", "code2vec.toml", cwd=work)
    table = succeed("evaluate", "paths/py", "--model", "py.model", "--split", "test", cwd=work)
    figures = dict(line.rsplit(None, 1) for line in table.splitlines()[1:])
    assert 30 < float(figures["top 1"][:-1]) <= 33.4  # two names in three are new
    assert {"word f1", "code2vec f1"} <= {*figures}
    (found,) = suggest(
        code="def f(s, value):\n    s.speed = value\n", language="python", model=work / "py.model"
    )
    assert (found.suggestions[0].name, bool(found.evidence)) == ("set_speed", True)

    succeed("train", "paths/js", "-o", "js.model", "--from", "py.model", "--epochs", 0.001, cwd=work)
    old, new = (
        dict(zip(*load_function_model(work / name).word_vectors()["tokens"], strict=True))
        for name in ("py.model", "js.model")
    )
    assert new["speed"] == pytest.approx(old["speed"], abs=0.05)
    assert_refused(
        namewright("train", "paths/js", "-o", "x.model", "--from", "default", cwd=work), "--format functions"
    )
    assert_refused(namewright("evaluate", "paths/js", cwd=work), "must name a code2vec model")


EXPERIMENT = f"""
title = "Two <parsers>"
[defaults]
language = "python"
[defaults.training]
{SMALL_CODE2VEC}
[[run]]
name = "a|b"
reference = 17.2
[[run]]
name = "One candidate"
candidates = 1
[[run]]
name = "ast"
parser = "ast"
from = "a|b"
"""


def test_an_experiment_gives_a_table_and_a_plot(work):
    write_files(work, {"two.toml": EXPERIMENT})
    table = succeed("experiment", "two.toml", "--corpus", "corpus", "-o", "runs", "-j", 1, cwd=work)
    assert table.startswith("## Two \\<parsers\\>")
    assert "\n| a\\|b | 360 |" in table
    assert "Two &lt;parsers&gt;" in (work / "runs/two.svg").read_text()
    first, one_candidate, other = (
        run["test"] for run in json.loads((work / "runs/two.json").read_text())["runs"]
    )
    assert one_candidate["top_10"] == first["top_1"] > 0.3 < other["top_1"]
    assert len([*(work / "runs/models").iterdir()]) == 2


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("candidates", "colour", "run 2: colour is no key"),
        ('from = "a|b"', 'from = "z"', "run 3: from must name an earlier run"),
        ("width = 16", "width = 0", "run 1: training.width is 0"),
    ],
)
def test_a_bad_experiment_is_refused(tmp_path, old, new, cause):
    require_train_extra()
    from namewright import NamewrightError
    from namewright.experiments.plan import read_experiment

    with pytest.raises(NamewrightError, match=cause):
        read_experiment(write_files(tmp_path, {"x.toml": EXPERIMENT.replace(old, new)}) / "x.toml")
