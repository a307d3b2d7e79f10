// Prints the milliseconds that Graphviz in Wasm takes to lay out the dot on standard input.

import { readFileSync } from "node:fs";
import { instance } from "@viz-js/viz";

/** A longer layout is not repeated to warm up the compiler. */
const LONG_MS = 3000;

const [viz, dot] = [await instance(), readFileSync(0, "utf8")];
const times = [];
while (times.length < 5 && !(times[0] > LONG_MS)) {
  const start = performance.now();
  viz.renderString(dot, { format: "plain" });
  times.push(performance.now() - start);
}
console.log(Math.min(...times));
