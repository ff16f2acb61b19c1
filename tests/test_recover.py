"""The Python API, with the shipped model."""

import json
import re
from pathlib import Path

import pytest
from engine import run_programs
from tools import EXAMPLE, ROOT

import namewright
from namewright import sources
from namewright.predict import inference

HAND_WRITTEN = """\
export function totalFor(orders, id) {
  let total = 0;
  for (let i = 0; i < orders.length; i++) {
    if (orders[i].customer === id) total += orders[i].price;
  }
  return total;
}
"""


def renames(recovery):
    return [(name.old, name.new) for name in recovery.names if name.old != name.new]


def test_the_readme_shows_the_real_output():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert EXAMPLE.read_text().strip() in readme
    shown = re.findall(r"\w+|\S", readme.split("```js")[2].partition("```")[0])
    recovery = namewright.recover(EXAMPLE)
    # Another processor may round a close call the other way.
    close_calls = {
        name.new for name in recovery.names if name.confidence - name.alternatives[0].confidence < 0.05
    }
    for given, expected in zip(re.findall(r"\w+|\S", recovery.code), shown, strict=True):
        assert given == expected or given in close_calls


def test_a_name_is_copied_from_a_property_that_no_vocabulary_has():
    code = "!function(){window.Tank=function(t,e){this.zorbLevel=t,this.quuxValve=e}}()"
    assert renames(namewright.recover(code)) == [("t", "zorbLevel"), ("e", "quuxValve")]


def test_hand_written_names_stay_unless_all_are_asked_for():
    assert namewright.recover(HAND_WRITTEN, layout=False).code == HAND_WRITTEN
    odd = HAND_WRITTEN.replace("orders", "banana")
    assert renames(namewright.recover(odd)) == []
    everything = namewright.recover(odd, rename_all=True)
    assert "banana" not in everything.code
    assert "export function totalFor(" in everything.code


def test_a_prediction_does_not_depend_on_the_name_that_it_replaces():
    def new_names(old):
        code = (
            f"!function(){{function {old}(e){{return e.parentNode?{old}(e.parentNode):e}}window.x={old}}}()"
        )
        return [name.new for name in namewright.recover(code, rename_all=True).names]

    assert new_names("t") == new_names("findRoot") == new_names("_0x3fa2")


def test_names_tell_position_confidence_alternatives_and_reasons():
    recovery = namewright.recover(
        'var g="😀";\n!function(t){"é",t.addEventListener("click",e=>e.preventDefault())}(g)'
    )
    kept, _, event = recovery.names
    assert (kept.new, kept.confidence, kept.kept) == ("g", None, "it is a global of a script")
    assert (event.old, event.kind, event.line, event.column) == ("e", "parameter", 2, 45)
    assert recovery.code.splitlines()[event.output_line - 1][event.output_column - 1 :].startswith(event.new)
    confidences = [other.confidence for other in event.alternatives]
    assert 0.1 < event.confidence <= 1
    assert confidences == sorted(confidences, reverse=True)
    assert len(confidences) == 4


def test_min_confidence_keeps_the_short_name_when_unsure():
    names = namewright.recover(EXAMPLE, min_confidence=0.6).names
    changed = [name for name in names if name.new != name.old]
    assert changed
    assert all(name.confidence >= 0.6 for name in changed)
    assert any(name.kept == "no legal name was confident enough" for name in names)


def test_the_output_does_not_depend_on_the_number_of_cores(monkeypatch):
    code = EXAMPLE.read_text() * 40
    outputs = set()
    for cores in (1, 4):
        monkeypatch.setattr(inference, "core_count", lambda cores=cores: cores)
        outputs.add(namewright.recover(code).code)
    assert len(outputs) == 1


def test_a_byte_order_mark_and_crlf_change_nothing():
    text = "!function(t){\nvar e=t.width;\nreturn e*e\n}(box)\n"
    saved = b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()
    assert namewright.recover(saved).code == namewright.recover(text).code


def test_the_suffix_decides_dialect_and_source_type_in_any_case():
    code = "const t=(e:string)=>e.trim();console.log(t(' a'))"
    assert "const t =" in namewright.recover(code, filename="A.TS").code
    assert "const t =" not in namewright.recover(code, filename="A.MTS").code
    assert "const t =" not in namewright.recover(code, dialect="typescript", source_type="commonjs").code


def test_the_source_map_names_the_old_names():
    mapping = json.loads(namewright.recover(EXAMPLE).source_map(source="in.js"))
    assert (mapping["version"], mapping["sources"]) == (3, ["in.js"])
    assert {"t", "n", "o"} <= set(mapping["names"])


@pytest.mark.parametrize("code", ["", "\n", "// nothing\n", "1", "f()", "type T = 1"])
def test_programs_without_variables_come_through(code):
    recovery = namewright.recover(code, dialect="typescript", layout=False, rename_all=code != "type T = 1")
    assert recovery.code == code


@pytest.mark.parametrize("layout", [True, False])
def test_every_trap_prints_the_same_with_the_shipped_model(layout):
    paths = sorted(path for path in (ROOT / "tests" / "cases").iterdir() if path.suffix in sources.DIALECTS)
    renamed = [namewright.recover(path, layout=layout, rename_all=True) for path in paths]
    assert sum(recovery.renamed > 0 for recovery in renamed) > 0.9 * len(paths)
    after = run_programs([(path.suffix, one.code.encode()) for path, one in zip(paths, renamed, strict=True)])
    assert after == run_programs([(path.suffix, path.read_bytes()) for path in paths])


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        (b"a\n\xff\xd8\xff", {}, "<input>:2: not UTF-8"),
        ("a".encode("utf-16"), {}, "must be saved as UTF-8"),
        ("let a=\n 1 2", {"filename": "x.js"}, "x.js:2:4: syntax error"),
        (str(EXAMPLE), {}, "pass Path("),
        (ROOT, {}, "use recover_folder()"),
        (Path("absent.js"), {}, "absent.js: No such file"),
        ("a", {"min_confidence": float("nan")}, "not between 0 and 1"),
        ("a", {"source_type": "esm"}, "'esm' is not one of script"),
    ],
)
def test_bad_input_names_the_cause(source, options, cause):
    with pytest.raises(namewright.NamewrightError, match=re.escape(cause)):
        namewright.recover(source, **options)
