// Runs a long input. Posts null when it has started, then numbers of steps, and last its whole memory.

import { glue as app } from "./generated/app.js";
import { glue as element } from "./generated/element.js";

/** @param {MessageEvent<{ name: "element" | "app", module: WebAssembly.Module, job: import("./aside.js").Job }>} event */
onmessage = ({ data: { name, module, job } }) => {
  const exports = { app, element }[name]();
  const { memory } = exports.initSync({ module });
  postMessage(null);
  exports.runAhead(job.source, job.passes, job.options, job.epilogue);
  const image = memory.buffer.slice(0);
  postMessage(image, { transfer: [image] });
};
