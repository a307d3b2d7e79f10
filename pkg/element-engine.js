// The engine behind <phi-scope> and `trace`.

import { Engine } from "./engine.js";
import { glue } from "./generated/element.js";

export const engine = new Engine("element", glue, () => new URL("./generated/element_bg.wasm", import.meta.url));
