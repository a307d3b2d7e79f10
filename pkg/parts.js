// Downloads the parts of the element's WebAssembly, and adds them to instances. xtask/src/split makes them.

import { bareExportsOf, compile } from "./engine.js";
import { PARTS } from "./generated/element-parts.js";

/** @typedef {import("./engine.js").Bindings} Exports */

/** Holds every other part. */
const ALL = "all";
/** Parts repeat the code that they share, so more than this are larger than `all`. */
const MAX_SEPARATE_PARTS = 5;

/** @type {Map<string, Promise<WebAssembly.Module>>} */
const modules = new Map();
/** @type {WeakMap<Exports, Map<WebAssembly.Module, Promise<unknown>>>} */
const installed = new WeakMap();

/**
 * For a page that carries the WebAssembly itself.
 * @param {ArrayBuffer} bytes
 * @returns {void}
 */
export function provideAll(bytes) {
  modules.set(ALL, WebAssembly.compile(bytes));
}

/**
 * @param {string} name
 * @returns {Promise<WebAssembly.Module>}
 */
function moduleNamed(name) {
  let module = modules.get(name);
  if (!module) {
    module = compile(PARTS[name]());
    modules.set(name, module);
    // The next call tries again.
    module.catch(() => modules.delete(name));
  }
  return module;
}

/**
 * @param {string[]} names
 * @returns {Promise<WebAssembly.Module[]>}
 */
export function partModules(names) {
  // A build for debugging is not split.
  const wanted = [...new Set(names)].filter((name) => name in PARTS);
  const missing = wanted.filter((name) => !modules.has(name));
  const takesAll = missing.length > MAX_SEPARATE_PARTS || (missing.length > 0 && modules.has(ALL));
  return Promise.all((takesAll ? [ALL] : wanted).map(moduleNamed));
}

/**
 * @param {Exports} exports Of an instance.
 * @param {WebAssembly.Module[]} parts
 * @returns {Promise<void>}
 */
export async function install(exports, parts) {
  const core = bareExportsOf(exports);
  const own = installed.get(exports) ?? new Map();
  installed.set(exports, own);
  for (const part of parts) {
    if (!own.has(part)) {
      own.set(part, WebAssembly.instantiate(part, { core }));
    }
    await own.get(part);
  }
}
