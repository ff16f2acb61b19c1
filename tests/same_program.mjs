// Compares programs with their renamed versions as acorn and eslint-scope read them.
// Takes a JSON list of {before, after, type} on stdin, and prints a list of verdicts.
import { readFileSync } from "node:fs";
import { isMainThread, Worker, workerData } from "node:worker_threads";
import { parse } from "acorn";
import { analyze } from "eslint-scope";

const POSITIONS = new Set(["start", "end", "range", "shorthand"]);

function read(path, type) {
  const comments = [];
  const text = readFileSync(path, "utf8");
  const tree = parse(text, {
    ecmaVersion: "latest",
    sourceType: type === "module" ? "module" : "script",
    allowReturnOutsideFunction: true,
    ranges: true,
    onComment: (_, comment) => /^[#@]\s*sourceMappingURL=/.test(comment) || comments.push(comment.trim()),
  });
  return { tree, comments, variableOf: variables(tree, type) };
}

/** Whether a function in a sloppy block is a variable of the function around it too. */
function leavesItsBlock({ name, scope, defs }) {
  const isPlain = ({ type, node }) => type === "FunctionName" && !node.async && !node.generator;
  if (scope.isStrict || scope === scope.variableScope || scope.functionExpressionScope) return false;
  for (let outer = scope.upper; defs.some(isPlain); outer = outer.upper) {
    const rivals = outer.set.get(name)?.defs ?? [];
    if (outer === scope.variableScope)
      return rivals.every((one) => one.type === "FunctionName" || one.parent?.kind === "var");
    if (rivals.some((one) => one.type !== "CatchClause" || one.node.param !== one.name)) break;
  }
  return false;
}

/** A function from an identifier to what it shares with all that must keep one name, or null if others see that name. */
function variables(tree, type) {
  const options = { ecmaVersion: 2025, optimistic: true, ignoreEval: true, fallback: "iteration" };
  const manager = analyze(tree, {
    ...options,
    sourceType: tree.sourceType,
    nodejsScope: type === "commonjs",
  });
  const OUTSIDE = {};
  const joined = new Map([[OUTSIDE, OUTSIDE]]);
  function root(item) {
    if (!joined.has(item)) joined.set(item, item);
    while (joined.get(item) !== item) item = joined.get(item);
    return item;
  }
  function join(one, other) {
    [one, other] = [root(one), root(other)];
    other === OUTSIDE ? joined.set(one, other) : joined.set(other, one);
  }
  for (const variable of manager.scopes.flatMap((scope) => scope.variables)) {
    const { name, scope, identifiers, references } = variable;
    for (const node of [...identifiers, ...references.map((one) => one.identifier)]) join(variable, node);
    if (scope.type === "global" || !identifiers.length) join(OUTSIDE, variable);
    if (!leavesItsBlock(variable)) continue;
    const home = scope.variableScope;
    home.hoisted ??= new Map();
    if (!home.hoisted.has(name))
      home.hoisted.set(name, home.type === "global" ? OUTSIDE : (home.set.get(name) ?? variable));
    join(home.hoisted.get(name), variable);
  }
  // A use that eslint-scope let pass a hoisted function belongs to that function alone.
  for (const { identifier, from, resolved } of manager.scopes.flatMap((scope) => scope.references)) {
    for (let scope = from; scope && scope !== resolved?.scope; scope = scope.upper) {
      if (!scope.hoisted?.has(identifier.name) || identifier.start < scope.block.body.start) continue;
      if (resolved?.identifiers.includes(identifier)) break;
      joined.set(identifier, scope.hoisted.get(identifier.name));
      break;
    }
  }
  for (const { type, declaration } of tree.body) {
    if (type !== "ExportNamedDeclaration" || !declaration) continue;
    for (const variable of manager.getDeclaredVariables(declaration)) {
      if (variable.scope.type === "module") join(OUTSIDE, variable);
    }
  }
  return (node) => (joined.has(node) && root(node) !== OUTSIDE ? root(node) : null);
}

/** The first difference but for layout and a one-to-one renaming of locals, or null. */
function difference(before, after) {
  if (JSON.stringify(before.comments) !== JSON.stringify(after.comments)) return "the comments differ";
  const [became, was] = [new Map(), new Map()];
  function compare(one, other, at, mayBeVariable) {
    const differs = (what) => `offset ${at}: ${what}`;
    if (one === null || other === null || typeof one !== "object" || typeof other !== "object") {
      return Object.is(one, other) ? null : differs(`${one} became ${other}`);
    }
    at = one.start ?? at;
    if (one.type === "Identifier" && other.type === "Identifier") {
      const [old, now] = mayBeVariable ? [before.variableOf(one), after.variableOf(other)] : [];
      if (!old && !now) return compare(one.name, other.name, at);
      if (old && now && !became.has(old) && !was.has(now)) {
        became.set(old, now);
        was.set(now, old);
      }
      return old && became.get(old) === now
        ? null
        : differs(`${one.name}, now ${other.name}, is another variable`);
    }
    // `{__proto__: a}` sets the prototype, and `{__proto__}` does not.
    if (one.key?.name === "__proto__" && one.shorthand !== other.shorthand)
      return differs("__proto__ is expanded");
    if (Object.keys(one).length !== Object.keys(other).length)
      return differs(`${one.type ?? "a list"} changed`);
    for (const key in one) {
      const found = POSITIONS.has(key)
        ? null
        : compare(one[key], other[key], at, key !== "imported" && key !== "exported");
      if (found) return found;
    }
    return null;
  }
  return compare(before.tree, after.tree, 0, true);
}

function verdict({ before, after, type }) {
  let original;
  for (const one of type ? [type] : ["script", "module"]) {
    try {
      [original, type] = [read(before, one), one];
      break;
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
    }
  }
  if (!original) return { valid: false, difference: null };
  try {
    return { valid: true, difference: after ? difference(original, read(after, type)) : "it was refused" };
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return { valid: true, difference: error.message };
  }
}

if (isMainThread) {
  // Both libraries recurse once for each level of a tree, and only a worker's stack can be sized.
  const pairs = JSON.parse(readFileSync(0, "utf8"));
  new Worker(new URL(import.meta.url), { workerData: pairs, resourceLimits: { stackSizeMb: 200 } });
} else {
  console.log(JSON.stringify(workerData.map(verdict)));
}
