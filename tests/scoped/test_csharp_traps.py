"""C# programs that a careless rename would break, compiled and run before and after."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from managed import TRAPS, differing_runs, header, kept_in, trap_program, trap_variants

PATHS = sorted((TRAPS / "csharp").glob("*.cs"))
TOP_LEVEL = TRAPS / "csharp" / "TopLevel.cs"
# It is in another file, so that the traps do not show that they are looked at.
INSPECTOR = """static class Inspector {
    public static string Names(System.Delegate called) => called.Method.GetParameters()[0].Name;
}"""


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
def test_only_the_listed_names_are_kept(path):
    assert set(kept_in(trap_program(path))) == set(header(path, "kept"))
    original, *renamed = trap_variants(path)
    assert renamed[0] != original != renamed[1]


def _run(folder, *arguments):
    quiet = {**os.environ, "DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
    run = subprocess.run(
        ["dotnet", *arguments], cwd=folder, env=quiet, capture_output=True, text=True, timeout=120
    )
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


def test_renamed_traps_print_the_same(tmp_path):
    dotnet = shutil.which("dotnet")
    home = Path(dotnet or ".").resolve().parent
    compilers = sorted(home.glob("sdk/1[0-9].*/Roslyn/bincore/csc.dll"))
    if not dotnet or not compilers:
        pytest.skip("needs dotnet on PATH, with the SDK of .NET 10 or later")

    calls = []
    for path in (path for path in PATHS if path != TOP_LEVEL):
        for symbol in ("FLAG", "NONE") if b"#if" in path.read_bytes() else ("NONE",):
            for number, text in enumerate(trap_variants(path)):
                space = f"{symbol}{number}"
                opening = f"#define {symbol}\nnamespace {space};\n".encode()
                (tmp_path / f"{path.stem}{space}.cs").write_bytes(opening + text)
                calls.append(f'System.Console.WriteLine("== {path.stem}{symbol} {number}");')
                calls.append(f"{space}.{path.stem}.Run();\n")
    # A program has one file of top-level statements, so that trap runs under its first bait alone.
    (tmp_path / "Main.cs").write_bytes("".join(calls).encode() + b'System.Console.Write("== Top 0\\n");')
    with (tmp_path / "Main.cs").open("ab") as main:
        main.write(trap_variants(TOP_LEVEL)[3] + INSPECTOR.encode())

    libraries = max(home.glob("packs/Microsoft.NETCore.App.Ref/1[0-9].*/ref/net*"))
    used = ("Runtime", "Console", "Collections", "Linq", "Linq.Expressions", "Memory", "Threading")
    references = [f"-r:{libraries / f'System.{name}.dll'}" for name in used]
    _run(tmp_path, compilers[-1], "-nologo", "-warn:0", "-out:Main.exe", *references, *tmp_path.glob("*.cs"))
    framework = {"name": "Microsoft.NETCore.App", "version": f"{libraries.name.removeprefix('net')}.0"}
    (tmp_path / "Main.runtimeconfig.json").write_text(
        json.dumps({"runtimeOptions": {"framework": framework}})
    )
    output = _run(tmp_path, "Main.exe")
    assert differing_runs(output) == []
    assert output.endswith("== Top 0\n15\n")
