// Runs an element's long input. Posts null when it has started, then numbers of steps, and last its whole memory.

import { glue } from "./generated/element.js";

/** @typedef {{ module: WebAssembly.Module, parts: WebAssembly.Module[], job: import("./aside.js").Job }} Order */

/** @param {MessageEvent<Order>} event */
onmessage = ({ data: { module, parts, job } }) => {
  const exports = glue();
  const core = exports.initSync({ module });
  for (const part of parts) {
    new WebAssembly.Instance(part, { core: { ...core } });
  }
  postMessage(null);
  exports.runAhead(job.source, job.passes, job.options, job.epilogue);
  const image = core.memory.buffer.slice(0);
  postMessage(image, { transfer: [image] });
};
