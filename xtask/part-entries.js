// Prints the entries of the element's parts, for xtask/src/split.

import { readFileSync } from "node:fs";
import { glue } from "../pkg/generated/element.js";

const element = glue();
element.initSync({ module: readFileSync("pkg/generated/element_bg.wasm") });
process.stdout.write(element.partEntries());
