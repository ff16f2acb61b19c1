"""`recover`, `suggest` and `check` on Python, Java, C# and C, with the shipped model."""

import json
import re

import pytest
from tools import assert_refused, namewright

from namewright import NamewrightError, Review, recover, recover_folder, suggest

MACHINE_MADE = {
    "a.py": """import json
def load(path):
 with open(path)as A:B=json.load(A)
 C=[]
 for D in B['users']:C.append(D)
 return C
""",
    "A.java": """class A {
  String describe(User var1) {
    StringBuilder var2 = new StringBuilder();
    for (int var3 = 0; var3 < var1.size(); ++var3) var2.append(var1.get(var3));
    return var2.toString();
  }
}
""",
    "A.cs": """class A {
  private void Save(User A_0) {
    using (var V_0 = new MemoryStream()) { A_0.WriteTo(V_0); }
  }
}
""",
    "a.c": """int FUN_00101149(char *param_1) {
  FILE *pFVar1;
  int local_18;
  pFVar1 = fopen(param_1, "r");
  for (local_18 = 0; local_18 < 10; local_18 = local_18 + 1) { fgetc(pFVar1); }
  return fclose(pFVar1);
}
""",
}
EXPECTED = {"a.py": {"user"}, "A.java": {"user", "i"}, "A.cs": {"user"}, "a.c": {"i"}}
each_file = pytest.mark.parametrize("filename", MACHINE_MADE)


@each_file
def test_made_up_names_go_and_nothing_else_changes(filename):
    code = MACHINE_MADE[filename]
    recovery = recover(code, filename=filename)
    renamed = {name.old: name.new for name in recovery.names if name.new != name.old}
    assert renamed.keys() == {name.old for name in recovery.names} - {"path"}
    assert EXPECTED[filename] <= {*renamed.values()}
    assert recovery.code == re.sub(r"\w+", lambda word: renamed.get(word[0], word[0]), code)


@each_file
def test_line_ends_and_a_byte_order_mark_change_no_name(filename):
    code = MACHINE_MADE[filename]
    saved = b"\xef\xbb\xbf" + code.replace("\n", "\r\n").encode()
    assert recover(saved, filename=filename).code == recover(code, filename=filename).code.replace(
        "\n", "\r\n"
    )


@each_file
def test_readable_code_stays(filename):
    readable = recover(MACHINE_MADE[filename], filename=filename).code
    assert recover(readable, filename=filename).code == readable


@each_file
def test_a_variables_own_name_does_not_sway_its_suggestions(filename):
    code = MACHINE_MADE[filename]
    last = suggest(filename, code=code, kind="variable")[-1]
    other = re.sub(rf"\b{last.name}\b(?! {{)", "zebraCrossing", code)
    assert suggest(filename, code=other, kind="variable")[-1].suggestions == last.suggestions


@pytest.mark.parametrize(("known", "expected"), [("max_size", "retry_count"), ("maxSize", "retryCount")])
def test_names_follow_the_files_casing(known, expected):
    code = f"def f({known}, job):\n    a = job.retry_count\n    return a + {known}\n"
    assert suggest("a.py", code=code, kind="variable")[-1].suggestions[0].name == expected


def test_a_header_that_only_a_macro_can_read_has_no_findings():
    assert Review("words.h", 'WORD("all", ALL, RESERVED)\nWORD("and", AND, RESERVED)\n').findings == []


def test_a_receiver_is_no_variable():
    code = "class A:\n    def f(self, x):\n        return self.y + x\n"
    assert [one.name for one in suggest("a.py", code=code, kind="variable")] == ["x"]


def test_a_local_is_fixed_and_a_keyword_is_not():
    code = "def f(foo):\n    self.timeout = foo\n    tmp = ArgumentParser()\n    tmp.add_argument('-v')\n"
    review = Review("a.py", code)
    assert review.apply(*review.fixes())[0].decode() == code.replace("tmp", "parser")
    assert review.renames_at(1, 7) == []


@pytest.mark.parametrize(
    ("filename", "comment"),
    [("A.java", "/** @param tmp who */"), ("A.cs", '/// <param name="tmp">who</param>')],
)
def test_a_documented_parameter_is_not_fixed(filename, comment):
    def findings(above):
        code = f"class A {{\n{above}\nprivate void f(User tmp) {{ this.user = tmp; }}\n}}\n"
        return [one.kept for one in Review(filename, code).findings if one.name == "tmp"]

    assert findings("") == [None]
    assert [*map(bool, findings(comment))] == [True]


def test_a_folder_gives_its_javascript_unless_it_has_none_or_another_language_is_asked_for(tmp_path):
    def recovered(**options):
        reports = [*recover_folder(tmp_path / "in", tmp_path / "out", **options)]
        assert not any(report.error for report in reports)
        return sorted(report.path.rpartition("/")[2] for report in reports), reports[0].warnings

    (tmp_path / "in").mkdir()
    for filename, code in MACHINE_MADE.items():
        (tmp_path / "in" / filename).write_text(code)
    assert recovered() == (sorted(MACHINE_MADE), [])
    (tmp_path / "in" / "a.js").write_text("f(a=>a)")
    assert recovered(dialect="java") == (["A.java"], [])
    names, (warning,) = recovered()
    assert names == ["a.js"]
    assert "c, csharp, java, python" in warning


def test_stdin_takes_a_dialect_and_the_report_lists_what_is_kept(tmp_path):
    code = MACHINE_MADE["a.py"].replace("path", "E").encode()
    run = namewright("recover", "-", "--dialect", "python", "--names", tmp_path / "names.json", stdin=code)
    assert b"def load(E):" in run.stdout
    assert "by name" in json.loads((tmp_path / "names.json").read_text())["files"][0]["names"][0]["kept"]


def test_what_only_javascript_has_is_refused(tmp_path):
    (tmp_path / "a.c").write_text(MACHINE_MADE["a.c"])
    assert_refused(
        namewright("recover", "a.c", "-o", "b.c", "--source-map", cwd=tmp_path), "a.c", "source maps"
    )
    assert [path.name for path in tmp_path.iterdir()] == ["a.c"]
    with pytest.raises(NamewrightError, match="references and source types"):
        recover(tmp_path / "a.c", source_type="module")
