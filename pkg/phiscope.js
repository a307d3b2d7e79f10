// The package's entry point: defines <phi-scope> where there is a DOM, and exports `trace`.

import { defineElement } from "./element.js";
import { engine } from "./element-engine.js";
import { watchFences } from "./fences.js";
import { install, partModules } from "./parts.js";

if (globalThis.customElements && !customElements.get("phi-scope")) {
  defineElement();
  watchFences();
}

/**
 * @param {string} text
 * @param {string} [passes]
 * @param {string} [options]
 * @returns {Promise<import("./phiscope.js").Trace>}
 */
export async function trace(text, passes, options = "") {
  const exports = await engine.shared();
  await install(exports, await partModules(exports.partsFor(text, passes, options)));
  return exports.trace(text, passes, options);
}
