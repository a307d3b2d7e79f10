import { startApp } from "./pkg/app.js";

/** The app opens on the first. */
const EXAMPLES = [
  { title: "Traffic light", file: "traffic-light.ll" },
  { title: "Lesson 1. Blocks, edges and PHIs", file: "../lessons/blocks-and-phis.md" },
  { title: "Lesson 2. From variables to PHIs", file: "../lessons/mem2reg.md" },
  { title: "Lesson 3. Clone, then remap", file: "../lessons/clone-and-remap.md" },
  { title: "Lesson 4. Threading: find the paths", file: "../lessons/threading-paths.md" },
  { title: "Lesson 5. Threading: copy and rewire", file: "../lessons/threading-copies.md" },
  { title: "Lesson 6. Threading through a select", file: "../lessons/threading-selects.md" },
  { title: "Lesson 7. When threading does not pay", file: "../lessons/threading-refused.md" },
  { title: "Lesson 8. Where LLVM 22 is wrong", file: "../lessons/llvm-is-wrong.md" },
  { title: "Lesson 9. Unswitching: the free case", file: "../lessons/unswitch-trivial.md" },
  { title: "Lesson 10. Unswitching: two loops", file: "../lessons/unswitch-copy.md" },
  { title: "Lesson 11. Unswitching on memory", file: "../lessons/unswitch-memory.md" },
  { title: "Lesson 12. Outlining: share repeated code", file: "../lessons/outline-constants.md" },
  { title: "Lesson 13. Outlining: getting values back", file: "../lessons/outline-outputs.md" },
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

// A teacher's own lesson, from the same site.
const lesson = new URLSearchParams(location.search).get("lesson")?.match(/^[\w-]+$/)?.[0];
const own = lesson ? [{ title: `Lesson: ${lesson}`, file: `../lessons/${lesson}.md` }] : [];

await startApp([...own, ...EXAMPLES], "manual/", "clang-worker.js");
