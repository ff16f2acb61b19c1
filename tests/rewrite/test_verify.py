"""The self-check refuses output that a fault in the renamer or the printer has made."""

from dataclasses import replace

import pytest
from renaming import program_of

from namewright.errors import VerificationError
from namewright.rewrite import rewrite
from namewright.rewrite.edits import plan_edits
from namewright.rewrite.verify import verify


@pytest.mark.parametrize(
    ("source", "names", "fault"),
    [
        ("let a;(b=>a)", "x x", "another variable at line 1, column 11"),
        ("(a=>x)", "x", "another variable"),
        ("(a=>{let b})", "x x", "another variable|does not parse"),
        ("{let a;{function b(){}}}b", "x x", "another variable"),
        ("let a", "static", "may not be named"),
        ("let A;<A/>", "div", "may not be named"),
        ("let a;eval('a')", "x", "must keep its name"),
    ],
)
def test_bad_names(source: str, names: str, fault: str) -> None:
    with pytest.raises(VerificationError, match=fault):
        rewrite(program_of(source, ".cjs"), names.split(), layout=False)


@pytest.mark.parametrize(
    ("right", "wrong", "fault"),
    [
        (b"return x", b"return\nx", "structure"),
        (b"+ +", b"++ ", "structure|does not parse"),
        (b"{a:x}", b"{x}", "structure"),
        (b"{a:x}", b"{b:x}", "token"),
        (b"` `", b"`  `", "token"),
        (b".size", b".SIZE", "token"),
        (b"other", b"value", "name is wrong"),
        (b"()=>0", b"() => 0", "token"),
        (b"/*note*/", b"", "comment"),
        (b"})", b"}", "does not parse"),
    ],
)
def test_bad_printing(right: bytes, wrong: bytes, fault: str) -> None:
    program = program_of("(a=>{/*note*/other({a},` `,a.size,String(()=>0));return a+ +1})")
    rendered = rewrite(program, ["x"], layout=False)
    assert right in rendered.text
    damaged = replace(rendered, text=wrong.join(rendered.text.rsplit(right, 1)))
    with pytest.raises(VerificationError, match=fault):
        verify(program, ["x"], plan_edits(program, ["x"], layout=False), damaged)


@pytest.mark.parametrize("layout", [False, True])
@pytest.mark.parametrize("source", ["", " \n", "// note\n", "a//# sourceMappingURL=a.map"])
def test_files_with_nothing_to_rename_pass(source: str, layout: bool) -> None:
    assert (
        rewrite(program_of(source), [], layout=layout).text.strip() == source.split("//#")[0].strip().encode()
    )
