// The page around the app: its address and history, the draft that outlasts a reload, the clipboard and files.

import { Aside } from "./aside.js";
import { Compiler } from "./compiler.js";
import { CRASHED, Engine, fetchText, viewerSheet } from "./engine.js";
import { glue } from "./generated/app.js";
import { fragmentOf, pack, visitOf } from "./link.js";
import { offlinePage, pngOf, save } from "./share.js";

/** @typedef {import("./link.js").Visit} Visit */
/** @typedef {typeof import("./generated/app.js")} Exports */
/** @typedef {import("./generated/app.js").RunningApp} RunningApp */

const engine = new Engine("app", glue, () => new URL("./generated/app_bg.wasm", import.meta.url));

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
  /** @type {Aside | undefined} */
  #aside;
  #launch;

  /**
   * @param {Exports} exports
   * @param {(exports: Exports, host: Host) => RunningApp} launch
   * @param {string} [compiler]
   */
  constructor(exports, launch, compiler) {
    this.#compiler = new Compiler(compiler);
    this.#launch = launch;
    this.app = launch(exports, this);
  }

  /**
   * A long input is run in a worker, and the app moves into the instance that holds the result.
   * @param {{ visit: Visit }} handover
   * @returns {Promise<void>}
   */
  async runAside(handover) {
    this.#aside?.cancel();
    const aside = (this.#aside = new Aside());
    const { source, passes, options } = handover.visit;
    const exports = await aside
      .run(engine, { source, passes, options, epilogue: true }, (panel) => document.body.appendChild(panel).showModal())
      .catch((/** @type {Error} */ { message }) => void (aside === this.#aside && this.app.restore(handover.visit, `${message} Your text is kept.`)));
    if (!exports) {
      return;
    }
        if (this.app.constructor !== exports.RunningApp) {
      this.app.destroy();
      // Yew takes the old app away a moment later.
      await new Promise((resolve) => setTimeout(resolve));
      this.app = this.#launch(exports, this);
    }
    this.app.take(handover);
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
    this.#aside?.cancel();
    this.#aside = undefined;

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
  const loaded = await engine.shared().catch((/** @type {unknown} */ error) => {
    root.textContent = `phiscope could not start: ${error}`;
  });
  if (!loaded) {
    return;
  }
  document.adoptedStyleSheets = [viewerSheet(loaded)];
  const host = new Host(loaded, (exports, host) => new exports.RunningApp(root, examples, manual, host), compiler);
  addEventListener("error", ({ error }) => error instanceof WebAssembly.RuntimeError && host.recover(root));
  addEventListener("unhandledrejection", ({ reason }) => reason instanceof WebAssembly.RuntimeError && host.recover(root));
  
  const follow = async () => {
    const fragment = location.hash;
    try {
      const visit = await visitOf(fragment);
      if (fragment === location.hash) {
        host.visit(visit, false);
        host.app.open(visit);
      }
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) {
        throw error;
      }
      return fragment ? host.app.fail(/** @type {Error} */ (error).message) : host.app.start();
    }
  };
  addEventListener("hashchange", follow);
  const draft = withStorage((storage) => JSON.parse(storage.getItem(DRAFT_KEY) ?? "null"));
  const hasDraft = draft?.version === DRAFT_VERSION;
  if (location.hash || !hasDraft) {
    await follow();
  }
  if (hasDraft) {
    host.app.restore(draft, draft.reason);
  }
}
