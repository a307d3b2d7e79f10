// The page around the app: its address and history, the draft that outlasts a reload, the clipboard and files.

import { Compiler } from "./compiler.js";
import { CRASHED, engine, fetchText, viewerSheet } from "./engine.js";
import { fragmentOf, pack, visitOf } from "./link.js";
import { offlinePage, pngOf, save } from "./share.js";

/** @typedef {import("./link.js").Visit} Visit */

const DRAFT_KEY = "phiscope.draft";
const DRAFT_VERSION = 1;
/** Browsers limit how often the address may change. */
const ADDRESS_DELAY_MS = 150;

/**
 * Storage may be full or forbidden. The draft then lasts only as long as the page.
 * @template T
 * @param {(storage: Storage) => T} use
 * @returns {T | undefined}
 */
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

class Host {
  /** @type {Visit} */
  #visit = { source: "", passes: "", options: "" };
  #packed = pack("");
  /** Whether the visit has yet to get its entry in the history. */
  #isNew = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  /** @type {object | undefined} The edit that has not been run. */
  #draft;
  /** @type {Promise<ReturnType<typeof import("../editor/editor.js").mount>> | undefined} */
  #editor;
  #compiler;

  /** @param {string} [compiler] */
  constructor(compiler) {
    this.#compiler = new Compiler(compiler);
  }

  /**
   * @param {Parameters<typeof import("../editor/editor.js").mount>} settings
   * @returns {void}
   */
  openEditor(...settings) {
    this.#editor = import(new URL("generated/editor.js", import.meta.url).href).then(({ mount }) => mount(...settings));
  }

  /**
   * @param {string} text
   * @param {import("../editor/editor.js").Fault[]} faults
   * @returns {void}
   */
  showInEditor(text, faults) {
    this.#editor?.then((editor) => editor.show(text, faults));
  }

  /** @returns {void} */
  closeEditor() {
    this.#editor?.then((editor) => editor.destroy());
  }

  /** @type {Compiler["compile"]} */
  compile(source, onProgress) {
    return this.#compiler.compile(source, onProgress);
  }

  /** @returns {void} */
  cancelCompiling() {
    this.#compiler.cancel();
  }

  /**
   * After a panic the engine's state cannot be trusted. The page starts anew, with the text in the editor.
   * @param {HTMLElement} root
   * @returns {void}
   */
  recover(root) {
    const draft = { ...this.#visit, ...this.#draft, reason: `${CRASHED} Your text is kept.` };
    this.keepDraft(draft);
    if (withStorage((storage) => storage.getItem(DRAFT_KEY))) {
      history.replaceState(null, "", location.pathname + location.search);
      location.reload();
    } else {
      root.replaceChildren(`${CRASHED} Copy your text from here, and reload the page.`, Object.assign(document.createElement("textarea"), { value: draft.source }));
    }
  }

  /**
   * @param {string} file
   * @returns {Promise<string>}
   */
  fetchExample(file) {
    return fetchText(`examples/${file}`);
  }

  /**
   * @param {Visit} visit
   * @param {boolean} [isNew]
   * @returns {void}
   */
  visit(visit, isNew = true) {
    clearTimeout(this.#timer);
    [this.#visit, this.#packed] = [visit, pack(visit.source)];
    this.#packed.catch(() => {});
    // The first picture belongs to the entry that the user came by.
    this.#isNew = isNew && location.hash !== "";
  }

  /**
   * @param {string | undefined} shown
   * @param {string} step
   * @returns {void}
   */
  moveTo(shown, step) {
    const visit = (this.#visit = { ...this.#visit, function: shown, step });
    clearTimeout(this.#timer);
    this.#timer = setTimeout(async () => {
      const address = await this.#link(location.href).catch(() => location.href.split("#")[0]);
      if (visit === this.#visit) {
        history[this.#isNew ? "pushState" : "replaceState"](null, "", address);
        this.#isNew = false;
      }
    }, this.#isNew || location.hash === "" ? 0 : ADDRESS_DELAY_MS);
  }

  /**
   * @param {object | undefined} draft
   * @returns {void}
   */
  keepDraft(draft) {
    this.#draft = draft;
    withStorage((storage) => {
      storage.removeItem(DRAFT_KEY);
      return draft && storage.setItem(DRAFT_KEY, JSON.stringify({ version: DRAFT_VERSION, ...draft }));
    });
  }

  /**
   * @param {string | URL} page
   * @returns {Promise<string>}
   */
  async #link(page) {
    return new URL(fragmentOf(this.#visit, await this.#packed, this.#visit.c && (await pack(this.#visit.c))), page).href;
  }

  /**
   * @param {"link" | "frame" | "copy" | "save" | "png" | "page"} action
   * @param {string} name
   * @param {string} content
   * @returns {Promise<string>}
   */
  async share(action, name, content) {
    const frame = (/** @type {string} */ link) =>
      `<iframe src="${link.replaceAll("&", "&amp;")}" title="phiscope" width="100%" height="600" allow="fullscreen"></iframe>`;
    try {
      if (action === "save" || action === "png" || action === "page") {
        save(name, action === "save" ? content : await (action === "png" ? pngOf(content) : offlinePage(this.#visit)));
        return `Saved ${name}.`;
      }
      const page = action === "frame" ? new URL("embed.html", import.meta.url) : location.href;
      const text = action === "copy" ? content : await this.#link(page);
      await navigator.clipboard.writeText(action === "frame" ? frame(text) : text);
      return "Copied.";
    } catch (error) {
      return error instanceof RangeError ? error.message : `That did not work: ${error}`;
    }
  }
}

/**
 * Starts the app in the page's `<main>`. Examples are fetched from `examples/` beside the page.
 * @param {{ title: string, file: string }[]} examples
 * @param {string} [manual] The address of the manual.
 * @param {string} [compiler] The address of a worker that compiles C.
 * @returns {Promise<void>}
 */
export async function startApp(examples, manual, compiler) {
  const root = /** @type {HTMLElement} */ (document.querySelector("main"));
  const loaded = await engine().catch((/** @type {unknown} */ error) => {
    root.textContent = `phiscope could not start: ${error}`;
  });
  if (!loaded) {
    return;
  }
  document.adoptedStyleSheets = [viewerSheet()];
  const host = new Host(compiler);
  addEventListener("error", ({ error }) => error instanceof WebAssembly.RuntimeError && host.recover(root));
  addEventListener("unhandledrejection", ({ reason }) => reason instanceof WebAssembly.RuntimeError && host.recover(root));
  const app = new loaded.RunningApp(root, examples, manual, host);
  const follow = async () => {
    const fragment = location.hash;
    try {
      const visit = await visitOf(fragment);
      if (fragment === location.hash) {
        host.visit(visit, false);
        app.open(visit);
      }
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) {
        throw error;
      }
      return fragment ? app.fail(/** @type {Error} */ (error).message) : app.start();
    }
  };
  addEventListener("hashchange", follow);
  const draft = withStorage((storage) => JSON.parse(storage.getItem(DRAFT_KEY) ?? "null"));
  const hasDraft = draft?.version === DRAFT_VERSION;
  if (location.hash || !hasDraft) {
    await follow();
  }
  if (hasDraft) {
    app.restore(draft, draft.reason);
  }
}
