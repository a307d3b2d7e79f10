// Loads a WebAssembly module once, in a browser or in Node, and makes instances of it.

export const CRASHED = "phiscope failed on this input, through a fault of its own or for lack of memory.";

const PAGE_BYTES = 65_536;

/** @typedef {typeof import("./generated/element.js") | typeof import("./generated/app.js")} Viewing */
/** @typedef {Viewing | typeof import("./generated/exercises.js")} Bindings */

/** @type {CSSStyleSheet | undefined} */
let sheet;
/** @type {WeakMap<Bindings, WebAssembly.Exports>} */
const bareExports = new WeakMap();

/**
 * @param {URL} url
 * @returns {Promise<WebAssembly.Module>}
 */
export async function compile(url) {
  // Node cannot fetch files. `getBuiltinModule` keeps bundlers from chasing an import of `fs`.
  const fs = url.protocol === "file:" ? globalThis.process?.getBuiltinModule("node:fs") : undefined;
  if (fs) {
    return WebAssembly.compile(fs.readFileSync(url));
  }
  const response = await fetchOrFail(url);
  const isLabelled = response.headers.get("Content-Type") === "application/wasm";
  return isLabelled ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}

/** @template {Bindings} Exports */
export class Engine {
  #glue;
  #locate;
  /** @type {Promise<WebAssembly.Module> | undefined} */
  #module;
  /** @type {Promise<Exports> | undefined} */
  #shared;

  /**
   * @param {"element" | "app" | "exercises"} name
   * @param {() => Exports} glue
   * @param {() => URL} locate
   */
  constructor(name, glue, locate) {
    this.name = name;
    this.#glue = glue;
    this.#locate = locate;
  }

  /**
   * @param {ArrayBuffer} [bytes] The WebAssembly, for a page that carries it itself.
   * @returns {Promise<WebAssembly.Module>}
   */
  module(bytes) {
    if (!this.#module) {
      const compiling = bytes ? WebAssembly.compile(bytes) : compile(this.#locate());
      this.#module = compiling.catch((/** @type {unknown} */ error) => {
        // The next call tries again.
        this.#module = undefined;
        this.#shared = undefined;
        throw error;
      });
    }
    return this.#module;
  }

  /**
   * The instance that all short inputs share.
   * @returns {Promise<Exports>}
   */
  shared() {
    this.#shared ??= this.instance();
    return this.#shared;
  }

  /**
   * @param {ArrayBuffer} [image] The memory of another instance, which the new one goes on from.
   * @returns {Promise<Exports>}
   */
  async instance(image) {
    const exports = this.#glue();
    const bare = await exports.default({ module_or_path: await this.module() });
    bareExports.set(exports, { ...bare });
    const { memory } = bare;
    if (image) {
      memory.grow((image.byteLength - memory.buffer.byteLength) / PAGE_BYTES);
      new Uint8Array(memory.buffer).set(new Uint8Array(image));
    }
    return exports;
  }
}

/**
 * @param {Bindings} exports Of an instance.
 * @returns {WebAssembly.Exports} What the WebAssembly itself exports, without wasm-bindgen's script around it.
 */
export function bareExportsOf(exports) {
  return bareExports.get(exports) ?? {};
}

/**
 * The viewer's style sheet, shared by all its users.
 * @param {Viewing} exports
 * @returns {CSSStyleSheet}
 */
export function viewerSheet(exports) {
  sheet ??= sheetOf(exports.stylesheet());
  return sheet;
}

/**
 * @param {string} css
 * @returns {CSSStyleSheet}
 */
export function sheetOf(css) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}

/**
 * @param {string | URL} url
 * @returns {Promise<Response>}
 */
export async function fetchOrFail(url) {
  const response = await fetch(url).catch(() => undefined);
  if (!response) {
    throw new Error(`${url} could not be loaded`);
  }
  if (!response.ok) {
    throw new Error(`${url} could not be loaded (status ${response.status})`);
  }
  return response;
}

/**
 * @param {string | URL} url
 * @returns {Promise<string>}
 */
export async function fetchText(url) {
  const response = await fetchOrFail(url);
  return textOf(await response.blob());
}

/**
 * A lesson names its own files, and must not make the page call on another site.
 * @param {URL} url
 * @param {string} [origin] Of the lesson.
 * @returns {Promise<string>}
 */
export async function fetchFromSite(url, origin = location.origin) {
  if (url.origin !== origin) {
    throw new Error(`${url} is on another site. A lesson and its files must be on this one.`);
  }
  return fetchText(url);
}

/**
 * Unlike `text()`, a `FileReader` goes by a byte order mark, and so reads UTF-16.
 * @param {Blob} blob
 * @returns {Promise<string>}
 */
export function textOf(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(blob, "utf-8");
  });
}
