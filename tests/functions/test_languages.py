"""Which functions each language has, and what the model is told about them."""

import re
import zlib

import numpy as np
import pytest
from shelves import SAMPLES, each_sample, forest_of, source

from namewright.features.function_context import CONTEXT_VERSION, HIDDEN, Section, describe_functions
from namewright.languages.forest import Problems, read_forests
from namewright.languages.language import spell
from namewright.mining.miner import label_trees
from namewright.mining.settings import MINING_VERSION, Mining

# After each name: ! if the language dictates it, and ? if the function is blank.
FUNCTIONS = {
    "a.java": (
        """class A { A() { x(); } abstract void f(); void g() { /* nothing */ }
        int h(String @N ... a) { return 1; }
        record R(int a) { R { x(); } } Object i() { return new B() { void j() { x(); } }; } }""",
        "A! f? g? h R! i j",
    ),
    "a.py": (
        "class A:\n def __eq__(s, o): return 1\n @x\n async def f(s):\n  'Doc.'\n  ...\n"
        "def g():\n def h(): return\n",
        "__eq__! f? g h",
    ),
    "a.js": (
        """function a() { x } b = function () { x }; c.d.e = () => x; const f = function g() { x };
        y = { h() { x }, i: async () => { x }, [z]() { x }, "q"() { x } }
        module.exports = function j() { x };
        class K { constructor() { x } get l() { x } #m() { x } n = () => {} }
        [].map(() => x)""",
        "a b e f h i j constructor! l #m n?",
    ),
    "a.ts": (
        "abstract class A { abstract a(): void; b = (() => 1) as F; @d() private c<T>(x: T) { x } }",
        "a? b c",
    ),
    "a.cs": (
        """class A { A() { X(); } ~A() { X(); } int F() => 1; void I.G() { int H() { return 1; } }
        int P { get { return 1; } } public static A operator +(A a) { return a; } }""",
        "A! A! F G H",
    ),
    "a.c": (
        """#include <x.h>\nint p(void);\nstatic char **a(void) { return 0; }
int (b)(int x) { each(x) { x++; } }
void (*c(int s))(int) { return 0; }\nMACRO(name) { x(); }\nint d(x) int x; { return x; }\n""",
        "a b c d",
    ),
}


@pytest.mark.parametrize("path", FUNCTIONS)
def test_functions_are_found(path):
    text, expected = FUNCTIONS[path]
    forest = forest_of(path, text)
    marks = zip(forest.names, forest.functions.is_fixed.tolist(), forest.is_blank.tolist(), strict=True)
    assert " ".join(name + "!" * is_fixed + "?" * is_blank for name, is_fixed, is_blank in marks) == expected


@pytest.mark.parametrize(
    ("path", "text", "place"),
    [
        ("a.java", "class A {\n  void f( {}\n}", "a.java:2:"),
        ("a.py", "x = 1\ndef f(:\n  pass", "a.py:2:"),
        ("a.js", "function f( {", "a.js:1:"),
        ("a.cs", "class A { void F( {} }", "a.cs:1:"),
        ("a.c", "int f( {", "a.c:1:"),
    ],
)
def test_a_syntax_error_is_placed_and_the_other_files_are_read(path, text, place):
    problems = Problems()
    forests = read_forests([source(path, text), source("good.py", "def f(): return 1")], problems)
    assert [forest.names for forest in forests] == [["f"]]
    assert [message[: len(place)] for message in problems.unread] == [place]


def test_c_is_read_around_its_macros():
    problems = Problems()
    text = '#include "api.h"\nstatic int API CALL f(void) { return 1; }\nint g(void) { return 2; }\n'
    (forest,) = read_forests([source("a.c", text)], problems)
    assert (forest.names, problems.unread, len(problems.read_in_part)) == (["f", "g"], [], 1)


@pytest.mark.parametrize(
    ("casing", "name"), [("camel", "toUtf8Text"), ("pascal", "ToUtf8Text"), ("snake", "to_utf8_text")]
)
def test_casing(casing, name):
    assert spell(["to", "utf", "8", "text"], casing) == name


def context_of(path, text, name):
    forest = forest_of(path, text)
    described = describe_functions(forest, np.array(forest.names) == name)
    contexts = described.contexts
    words = [described.spellings[word] for word in contexts.words]
    return (
        words,
        contexts.sections[contexts.owners].tolist(),
        contexts.traits.tolist(),
        contexts.word_traits.tolist(),
    )


@each_sample
def test_a_name_leaves_no_trace_in_its_own_context(sample):
    text = sample.read_text()
    forest = forest_of(sample, text)
    for name in np.array(forest.names)[forest.is_scored].tolist():
        renamed = re.sub(rf"\b{name}\b", "bookCountZebra", text)
        assert context_of(sample, text, name) == context_of(sample, renamed, "bookCountZebra")


@each_sample
def test_the_context_has_what_the_file_offers(sample):
    name = "Factorial" if sample.suffix == ".cs" else "factorial"
    words, sections, *_ = context_of(sample, sample.read_text(), name)
    seen = set(zip(sections, words, strict=True))
    assert "factorial" not in words
    assert {
        (Section.SIGNATURE, "n"),
        (Section.RETURNED, HIDDEN),
        (Section.DOCUMENTATION, "computes"),
        (Section.DOCUMENTATION, HIDDEN),
        (Section.SIBLING, "owner"),
        (Section.CALL_SITE, "orderings"),
    } <= seen
    assert ((Section.CONTAINER, "shelf") in seen) == (sample.suffix in (".java", ".cs"))


def test_both_names_of_a_function_are_hidden():
    words, *_ = context_of("a.js", "a.first = function second() { return second() + a.first }", "first")
    assert not {"first", "second"} & set(words)


def test_a_context_does_not_depend_on_the_files_read_with_it():
    files = [
        source("a.py", "def f(x):\n  return g(x)\n# About g.\n"),
        source("b.py", "def g(x):\n  return f(x)"),
    ]
    (both,), (one,) = read_forests(files, Problems()), read_forests(files[1:], Problems())
    together, apart = (
        describe_functions(both, np.array([False, True])),
        describe_functions(one, np.array([True])),
    )
    assert together.spellings == apart.spellings
    assert all(map(np.array_equal, vars(together.contexts).values(), vars(apart.contexts).values()))


def test_features_are_those_of_their_version():
    """If this fails, raise the version and train the models anew, or keep the old extractor for them."""
    digests = {"context": 0, "mining": 0}
    for sample in sorted(SAMPLES.glob("[sS]helf.*")):
        file, forest = source(sample, sample.read_text()), forest_of(sample, sample.read_text())
        described = describe_functions(forest, forest.is_scored)
        (mined,) = next(label_trees([file], Mining(contexts=20), Problems())).mine()
        parts = {
            "context": [
                described.spellings,
                *(array.tolist() for array in vars(described.contexts).values()),
            ],
            "mining": [mined.tokens, mined.paths, mined.contexts.tolist()],
        }
        digests = {name: zlib.crc32(repr(parts[name]).encode(), digests[name]) for name in parts}
    assert (CONTEXT_VERSION, MINING_VERSION, digests) == (1, 1, {"context": 4142757109, "mining": 1805949832})


def test_how_accents_and_spaces_are_encoded_plays_no_part():
    saved = (
        '// <see cref="x"/> Caf\xe9s\nint f() { x(); }',
        '// <see\xa0cref="x"/> Cafe\u0301s\nint f() { x(); }',
    )
    assert context_of("a.cs", saved[0], "f") == context_of("a.cs", saved[1], "f")
