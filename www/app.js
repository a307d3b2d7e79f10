import { startApp } from "./pkg/app.js";

/** The app opens on the first. */
const EXAMPLES = [
  { title: "Traffic light", file: "traffic-light.ll" },
  { title: "Word count, with selects", file: "word-count-select.ll" },
  { title: "Strip comments", file: "strip-comments.ll" },
  { title: "CSV fields", file: "csv-fields.ll" },
  { title: "Number lexer", file: "number-lexer.ll" },
  { title: "Packet parser", file: "packet-parser.ll" },
  { title: "UTF-8 validator", file: "utf8-validate.ll" },
  { title: "Refused: state from a table", file: "refuse-table.ll" },
  { title: "Refused: noduplicate call", file: "refuse-noduplicate.ll" },
  { title: "Refused: too costly", file: "refuse-costly.ll" },
  { title: "Where LLVM 22 is wrong", file: "two-state-phis.ll" },
  { title: "Unswitch: a flag", file: "flag.ll" },
  { title: "Unswitch: a trivial exit", file: "trivial-exit.ll" },
  { title: "Unswitch: a trivial switch", file: "trivial-switch.ll" },
  { title: "Unswitch: a select", file: "select.ll" },
  { title: "Unswitch: half of an and", file: "and-condition.ll" },
  { title: "Unswitch: a switch", file: "switch-mode.ll" },
  { title: "Unswitch: two flags", file: "two-flags.ll" },
  { title: "Unswitch: nested loops", file: "nested.ll" },
  { title: "Unswitch: a flag in memory", file: "partial-load.ll" },
  { title: "Unswitch: too costly", file: "too-costly.ll" },
  { title: "Outline: identical code", file: "identical.ll" },
  { title: "Outline: different constants", file: "constants.ll" },
  { title: "Outline: an output", file: "output.ll" },
  { title: "Outline: two exits", file: "two-exits.ll" },
  { title: "Outline: a loop", file: "loop.ll" },
  { title: "Outline: a PHI at the exit", file: "exit-phi.ll" },
  { title: "Outline: different outputs", file: "output-schemes.ll" },
  { title: "Outline: one group after another", file: "chained.ll" },
  { title: "Outline: an output into a PHI", file: "output-into-phi.ll" },
  { title: "Outline: too small", file: "too-small.ll" },
  { title: "Clone a function", file: "clone.ll" },
];

await startApp(EXAMPLES, "manual/");
