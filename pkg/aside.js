// Runs a long input in a worker, with progress and a way to cancel. src/ui/prepared.rs says how the result comes back.

import { CRASHED } from "./engine.js";
import { install, partModules } from "./parts.js";

/** @typedef {{ source: string, passes: string | undefined, options: string, epilogue: boolean }} Job */

/** Work that is over sooner shows no panel. */
const PANEL_DELAY_MS = 200;

/** @returns {Worker} */
function startWorker() {
  if (new URL(import.meta.url).origin === location.origin) {
    return new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  }
  return workerFromBlob(new URL("./worker.js", import.meta.url));
}

/**
 * A worker's own script must have the page's origin.
 * @param {URL} module On another origin.
 * @returns {Worker}
 */
export function workerFromBlob(module) {
  const script = `import ${JSON.stringify(module)};`;
  const url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
  const worker = new Worker(url, { type: "module" });
  URL.revokeObjectURL(url);
  return worker;
}

export class Aside {
  #label = Object.assign(document.createElement("p"), { textContent: "Reading the IR" });
  #button = Object.assign(document.createElement("button"), { textContent: "Cancel", onclick: () => this.cancel() });
  #panel = Object.assign(document.createElement("dialog"), {
    className: "working",
    ariaLabel: "Running the passes",
    oncancel: () => this.cancel(),
  });
  #stop = new AbortController();

  /**
   * Promises an instance that has run the job, or the shared one where the page can have no worker.
   * @template {import("./engine.js").Bindings} Exports
   * @param {import("./engine.js").Engine<Exports>} engine
   * @param {Job} job
   * @param {(panel: HTMLDialogElement) => void} show
   * @param {WebAssembly.Module[]} [parts] Those that the job needs. By default, all that the engine has.
   * @returns {Promise<Exports>}
   */
  async run(engine, job, show, parts) {
    this.#panel.append(
      this.#label,
      Object.assign(document.createElement("progress"), { ariaLabel: "Working" }),
      this.#button,
    );
    const timer = setTimeout(() => show(this.#panel), PANEL_DELAY_MS);
    try {
      parts ??= await partModules(engine.name === "element" ? ["all"] : []);
      const image = await this.#work({ module: await engine.module(), parts, job });
      const exports = image ? await engine.instance(image) : await engine.shared();
      await install(exports, parts);
      this.#stop.signal.throwIfAborted();
      return exports;
    } finally {
      clearTimeout(timer);
      this.#panel.remove();
    }
  }

  /** @returns {void} */
  cancel() {
    this.#stop.abort(new Error("The run was cancelled."));
  }

  /**
   * @param {object} message
   * @returns {Promise<ArrayBuffer | undefined>}
   */
  async #work(message) {
    const { signal } = this.#stop;
    signal.throwIfAborted();
    /** @type {Worker} */
    let worker;
    try {
      worker = startWorker();
      worker.postMessage(message);
    } catch {
      return undefined;
    }
    let hasStarted = false;
    return new Promise((resolve, reject) => {
      signal.onabort = () => reject(signal.reason);
      worker.onerror = (event) => {
        event.preventDefault();
        if (hasStarted) {
          reject(new Error(CRASHED));
        } else {
          resolve(undefined);
        }
      };
      worker.onmessage = ({ data }) => {
        hasStarted = true;
        if (data instanceof ArrayBuffer) {
          resolve(data);
        } else if (data) {
          this.#label.textContent = `${data.toLocaleString("en")} steps recorded`;
        }
      };
    }).finally(() => worker.terminate());
  }
}
