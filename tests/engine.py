"""Runs programs in Deno, many to a process. TypeScript and JSX are compiled on the way."""

import json
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import deno

# Deno takes `.js` for a module, so scripts and CommonJS go through node:vm, each in a realm of its own.
# A `.js` file is a script unless only CommonJS can read it, as with a `return` at the top level.
_DRIVER = """
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { format } from "node:util";
import vm from "node:vm";

const pause = () => new Promise((resolve) => setTimeout(resolve));
const isScript = (text) => { try { return new vm.Script(text); } catch { return false; } };
const report = console.log;
const outputs = [];
for (const path of JSON.parse(readFileSync("programs.json", "utf8"))) {
  let output = "";
  console.log = (...values) => { output += format(...values) + "\\n"; };
  try {
    if (/\\.c?js$/.test(path)) {
      const module = { exports: {} };
      const wrapper = { module, exports: module.exports, require: createRequire(path), __filename: path };
      const text = readFileSync(path, "utf8");
      const parsingContext = vm.createContext({ console: { log: console.log } });
      if (path.endsWith(".js") && isScript(text)) {
        vm.runInContext(text, Object.assign(parsingContext, wrapper));
      } else {
        vm.compileFunction(text, Object.keys(wrapper), { parsingContext })
          .apply(module.exports, Object.values(wrapper));
      }
      await null;
      if (!output) await pause();
    } else {
      await import(pathToFileURL(path));
      for (let waits = 0; !output && waits < 2000; waits++) await pause();
    }
    await new Promise(setImmediate);
  } catch (error) {
    output += `uncaught ${error.name}\\n`;
  }
  outputs.push(output);
}
report(JSON.stringify(outputs));
"""
_CONFIG = {"compilerOptions": {"jsx": "react", "experimentalDecorators": True}}


def run_programs(programs: Sequence[tuple[str, bytes]]) -> list[str]:
    """What each program, given as a suffix and a text, prints. An exception prints `uncaught TypeError`."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        paths = [folder / f"program{index}{suffix}" for index, (suffix, _) in enumerate(programs)]
        for path, (_, text) in zip(paths, programs, strict=True):
            path.write_bytes(text)
        (folder / "programs.json").write_text(json.dumps([str(path) for path in paths]))
        (folder / "deno.json").write_text(json.dumps(_CONFIG))
        (folder / "driver.mjs").write_text(_DRIVER)
        finished = subprocess.run(
            [
                deno.find_deno_bin(),
                "run",
                "--quiet",
                "--no-remote",
                "--allow-read",
                "--allow-env",
                "driver.mjs",
            ],
            cwd=folder,
            env=os.environ
            | {"DENO_DIR": str(folder / "cache"), "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"},
            capture_output=True,
            timeout=120,
        )
    assert finished.returncode == 0, finished.stderr.decode()
    return json.loads(finished.stdout)
