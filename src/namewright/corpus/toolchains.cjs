// For each line of JSON, [transpiler, code], prints one with the minified code, or null if a tool refuses it.
// The code is only transformed, never run.
const { createRequire } = require("node:module");
const { createInterface } = require("node:readline");

const load = createRequire(`${process.argv[2]}/`);
const [Babel, TypeScript, terser] = ["@babel/standalone", "typescript", "terser"].map((name) => load(name));

const babel = (loose) => (code) =>
  Babel.transform(code, { presets: [["env", { loose, modules: false }]], sourceType: "script", compact: true })
    .code;

const TRANSPILERS = {
  babel: babel(false),
  "loose babel": babel(true),
  typescript: (code) => TypeScript.transpileModule(code, { compilerOptions: { target: "es5" } }).outputText,
  none: (code) => code,
};

function publish([transpiler, code]) {
  try {
    return terser.minify_sync(TRANSPILERS[transpiler](code), { mangle: false }).code;
  } catch {
    return null;
  }
}

createInterface({ input: process.stdin }).on("line", (line) => {
  console.log(JSON.stringify(publish(JSON.parse(line))));
});
