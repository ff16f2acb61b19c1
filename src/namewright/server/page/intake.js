// Getting code into the page: pasted, typed, dropped or chosen.

import { json } from "./api.js";
import { byId, counted, notify, whileBusy } from "./dom.js";
import { Program } from "./program.js";

const SUFFIXES = { javascript: "js", typescript: "ts", tsx: "tsx" };
const ONLY_IF_CHOSEN = { python: "py", java: "java", csharp: "cs", c: "c" };

export class Intake {
  #workspace;
  #server = json("server");
  #opened = null; // the source, its file's name, and the options that it was opened with
  #latest = 0;

  constructor(workspace) {
    this.#workspace = workspace;
    this.#listen();
    this.#server.then(
      ({ unavailable, max_bytes, version }) => {
        byId("intake").disabled = Boolean(unavailable);
        notify(unavailable);
        byId("limit").textContent =
          `Up to ${max_bytes / 2 ** 20} MiB. The code goes to namewright ${version} at ${location.host}, and nowhere else.`;
      },
      (error) => notify(error.message),
    );
  }

  showStart(isShown) {
    byId("start").hidden = !isShown;
    byId("workspace").hidden = isShown;
    byId("back").hidden = !this.#workspace.program;
    byId(isShown ? "paste" : "code").focus();
  }

  back() {
    this.#restoreOptions();
    this.showStart(false);
  }

  #listen() {
    const [paste, picker, target] = ["paste", "file", "drop-target"].map(byId);
    byId("paste-form").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#openText(paste.value);
    });
    paste.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("paste-form").requestSubmit();
    });
    document.addEventListener("paste", (event) => {
      if (event.target.matches?.("input") || (event.target === paste && paste.value)) return;
      event.preventDefault(); // a text area would choke on a bundle
      this.#receive(event.clipboardData);
    });
    for (const id of ["choose", "load-names"]) byId(id).addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      byId("options").hidePopover();
      this.#receive(picker);
      picker.value = "";
    });
    byId("example").addEventListener("click", () =>
      whileBusy("", async () => this.#open(await (await fetch("example.txt")).blob(), "example.min.js")),
    );
    document.addEventListener("dragover", (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      target.hidden = false;
    });
    document.addEventListener("dragleave", (event) => (target.hidden ||= !event.relatedTarget));
    document.addEventListener("drop", (event) => {
      target.hidden = true;
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      this.#receive(event.dataTransfer);
    });
    byId("options").addEventListener("change", () => {
      if (!byId("workspace").hidden)
        this.#open(this.#opened.source, this.#opened.filename, this.#workspace.program);
    });
  }

  #receive(transfer) {
    const [file, ...more] = transfer.files;
    if (more.length) notify(`That is ${counted(more.length + 1, "file")}, and the page opens one at a time.`);
    else if (!file) this.#openText(transfer.getData?.("text/plain") ?? "");
    else if (!/\.json$/i.test(file.name)) this.#open(file, file.name);
    else if (byId("workspace").hidden) notify(`${file.name}: open the code first, and then its name map.`);
    else this.#workspace.loadNameMap(file);
  }

  #openText(text) {
    if (text.trim()) this.#open(new Blob([text]), null);
    else notify("There is no code yet. Paste some, or choose a file.");
  }

  /** If it fails, what is open stays. With `earlier`, that program is opened again under new options. */
  async #open(given, filename, earlier) {
    if (
      !earlier &&
      this.#workspace.program?.hasUnsavedPins &&
      !confirm("Discard the names that you have pinned?")
    )
      return;
    const ticket = ++this.#latest;
    const label = filename ?? "the pasted code";
    await whileBusy(`Naming the variables of ${label}…`, async () => {
      const { max_bytes } = await this.#server;
      if (given.size > max_bytes)
        throw new Error(`${label}: larger than the limit of ${max_bytes / 2 ** 20} MiB`);
      const source = earlier ? given : await snapshot(given, label);
      const options = Object.fromEntries([...new FormData(byId("options"))].filter(([, value]) => value));
      const program = await openAsAny(source, filename, options, earlier).catch(async (error) => {
        if (earlier) this.#restoreOptions();
        else if (!filename) await this.#offerToMend(source, error);
        throw error;
      });
      if (ticket !== this.#latest) return program.close();
      this.#opened = { source, filename, options };
      byId("paste").value = "";
      const focused = earlier && document.activeElement;
      this.showStart(false);
      this.#workspace.show(program);
      focused?.focus();
    });
  }

  #restoreOptions() {
    for (const field of byId("options").querySelectorAll("[name]")) {
      const value = this.#opened.options[field.name] ?? "";
      if (field.type === "checkbox") field.checked = Boolean(value);
      else field.value = value;
    }
  }

  /** Puts pasted code that has an error into the text area, with the caret on the error. */
  async #offerToMend(source, { line, column }) {
    if (!line || source.size > 200_000 || byId("start").hidden) return;
    const paste = byId("paste");
    paste.value = await source.text();
    const lines = paste.value.split(/[\n\u2028\u2029]/).slice(0, line);
    const caret = [...lines.slice(0, -1), [...lines.at(-1)].slice(0, column - 1).join("")].join("\n").length;
    paste.focus();
    paste.setSelectionRange(caret, caret + 1);
  }
}

/** The file may change on disk while it is open here. */
async function snapshot(file, label) {
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error(`${label}: cannot be read. For a folder, use \`namewright recover\`.`);
  });
  return new Blob([bytes]);
}

/** Pasted code has no suffix to tell its language, so each is tried, and the error is of the one that got furthest. */
async function openAsAny(source, filename, options, earlier) {
  const suffixes = options.dialect
    ? [SUFFIXES[options.dialect] ?? ONLY_IF_CHOSEN[options.dialect]]
    : Object.values(SUFFIXES);
  const errors = [];
  for (const name of filename ? [filename] : suffixes.map((suffix) => `pasted.${suffix}`)) {
    try {
      return await Program.open(source, { ...options, filename: name }, earlier);
    } catch (error) {
      if (!error.line) throw error;
      errors.push(error);
    }
  }
  throw errors.sort((one, other) => other.line - one.line || other.column - one.column)[0];
}
