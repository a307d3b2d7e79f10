// Loads the WebAssembly module once, in a browser or in Node.

import init, * as exports from "./generated/phiscope.js";

export const CRASHED = "phiscope failed on this input, through a fault of its own or for lack of memory.";

/** @type {Promise<typeof exports> | undefined} */
let loading;
/** @type {CSSStyleSheet | undefined} */
let sheet;

/** @returns {URL | Uint8Array} */
function besideThisModule() {
  const url = new URL("./generated/phiscope_bg.wasm", import.meta.url);
  // Node cannot fetch files. `getBuiltinModule` keeps bundlers from chasing an import of `fs`.
  const fs = url.protocol === "file:" ? globalThis.process?.getBuiltinModule("node:fs") : undefined;
  return fs ? fs.readFileSync(url) : url;
}

/**
 * @param {ArrayBuffer} [module] The WebAssembly, for a page that carries it itself.
 * @returns {Promise<typeof exports>}
 */
export function engine(module) {
  loading ??= init({ module_or_path: module ?? besideThisModule() }).then(
    () => exports,
    (/** @type {unknown} */ error) => {
      loading = undefined;
      throw error;
    },
  );
  return loading;
}

/**
 * The viewer's style sheet, shared by all its users. The engine must be loaded.
 * @returns {CSSStyleSheet}
 */
export function viewerSheet() {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(exports.stylesheet());
  }
  return sheet;
}

/**
 * @param {string | URL} url
 * @returns {Promise<string>}
 */
export async function fetchText(url) {
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok) {
    throw new Error(`${url} could not be loaded${response ? ` (status ${response.status})` : ""}`);
  }
  return response.text();
}
