// Prints the tables of docs/performance.md. `cargo xtask bench` builds what it measures.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";

import { openBrowser } from "./browser.js";
import { cProgram, inputs } from "./inputs.js";
import { SHAPES } from "./shapes.js";
import { figure, heading, row } from "./table.js";
import { peakMemory, percentile, race, timeProgram } from "./timing.js";

/** @typedef {import("./inputs.js").Input} Input */

const PHISCOPE = "target/release/phiscope";
const INPUT = "target/bench/input.ll";
const OUTPUT = "target/bench/output.ll";
const C_INPUT = "target/bench/input.c";
const PIPELINE_RUNS = 3;
const GRAPHVIZ_LIMIT_MS = 30_000;

const wanted = process.argv[2] ?? "";
const all = inputs((name) => readFileSync(`www/examples/${name}.ll`, "utf8"));
const chosen = all.filter(({ name }) => name.includes(wanted));

/**
 * @param {Input} input
 * @param {string} result
 * @returns {boolean}
 */
function isTransformed({ source, proof }, result) {
  const valueCount = (/** @type {string} */ text) => text.match(/^ +%\S+ = /gm)?.length ?? 0;
  return proof ? result.includes(proof) : valueCount(result) < valueCount(source);
}

/**
 * @param {Input} input
 * @returns {Promise<{ ours: number, peer: number, wasm: number, edits: number, bytes: number, memory: number[] }>}
 */
async function measureEngine(input) {
  const { name, source, passes } = input;
  writeFileSync(INPUT, source);
  const args = [`-passes=${passes}`, "-S", INPUT, "-o", OUTPUT];
  const commands = [
    [PHISCOPE, "opt", ...args],
    ["opt-22", ...args],
  ];
  const memory = [];
  for (const command of commands) {
    memory.push(peakMemory(command));
    assert(isTransformed(input, readFileSync(OUTPUT, "utf8")), `${name} is not transformed`);
  }
  const programs = commands.map((command) => () => timeProgram(command));
  const browser = await openBrowser();
  const engine = await browser.engineFor(input);
  const runInWasm = () => engine.evaluate((run) => run());
  const { edits, bytes } = await runInWasm();
  const [ours, peer, wasm] = await race(...programs, async () => (await runInWasm()).time);
  await browser.close();
  return { ours, peer, wasm, edits, bytes, memory };
}

/**
 * @param {Input} input
 * @returns {number | undefined} Nothing if Graphviz ran out of time.
 */
function measureGraphviz({ source, passes }) {
  const result = execFileSync(PHISCOPE, ["opt", `-passes=${passes}`, "-S", "-"], {
    input: source,
    maxBuffer: Infinity,
  });
  const dot = execFileSync(PHISCOPE, ["render", "-passes=verify", "--format", "dot", "--step", "0", "-"], {
    input: result,
    maxBuffer: Infinity,
  });
  const { status, stdout, stderr } = spawnSync("node", ["bench/graphviz.js"], {
    input: dot,
    timeout: GRAPHVIZ_LIMIT_MS,
  });
  assert(!status, `Graphviz failed: ${stderr}`);
  return status === null ? undefined : Number(stdout);
}

/**
 * @param {string} c
 * @returns {Promise<number[]>} The median of each column.
 */
async function measurePipeline(c) {
  writeFileSync(C_INPUT, c);
  const plain = ["clang-22", "-O2", "-S", "-emit-llvm", "-gline-tables-only", C_INPUT, "-o", OUTPUT];
  const logging = [
    "sh",
    "-c",
    `${plain.join(" ")} -mllvm -print-changed -mllvm -print-loop-func-scope 2> ${OUTPUT}.log`,
  ];
  const native = await race(
    () => timeProgram(plain),
    () => timeProgram(logging),
  );
  /** @type {number[][]} */
  const columns = [[], [], []];
  for (let run = 0; run < PIPELINE_RUNS; run++) {
    const browser = await openBrowser();
    const { clang, picture, longestTask } = await browser.measurePipeline(c);
    await browser.close();
    for (const [column, time] of [clang, picture, longestTask].entries()) {
      columns[column].push(time);
    }
  }
  return [...native, ...columns.map((times) => percentile(times, 0.5))];
}

/**
 * @param {string} flag What makes clang write the log.
 * @returns {Promise<number[]>} The cells of its row.
 */
async function measureLog(flag) {
  writeFileSync(C_INPUT, cProgram(1000));
  const args = ["-O2", "-S", "-emit-llvm", "-mllvm", flag, "-mllvm", "-print-loop-func-scope", C_INPUT, "-o", OUTPUT];
  const log = spawnSync("clang-22", args, { encoding: "utf8", maxBuffer: Infinity }).stderr;
  const tenth = log.slice(0, log.indexOf("; *** IR Dump", log.length / 10));
  const browser = await openBrowser();
  const bytes = await browser.memoryOfLog(log);
  const whole = percentile(await browser.firstPictures({ source: log, passes: "" }), 0.5);
  const part = percentile(await browser.firstPictures({ source: tenth, passes: "" }), 0.5);
  await browser.close();
  return [log.length / 1e6, bytes / log.length, whole, whole / part];
}

/**
 * @param {string} source
 * @param {string} passes
 * @returns {Promise<number[]>} The times of `opt-22`, and of phiscope's `opt`, `steps` and `render`.
 */
function measureCommands(source, passes) {
  writeFileSync(INPUT, source);
  const programs = [
    ["opt-22", "-S"],
    [PHISCOPE, "opt", "-S"],
    [PHISCOPE, "steps"],
    [PHISCOPE, "render"],
  ];
  return race(...programs.map((program) => () => timeProgram([...program, `-passes=${passes}`, INPUT, "-o", OUTPUT])));
}

mkdirSync("target/bench", { recursive: true });
heading("Input", "`clang-22`", "With its log", "Clang in the browser", "First picture", "Longest task");
for (const lines of [25, 1000]) {
  const name = `pipeline, ${lines} lines of C`;
  if (name.includes(wanted)) {
    row(name, ...(await measurePipeline(cProgram(lines))));
  }
}

heading(
  "Log",
  "MB",
  "Memory in Wasm ÷ size (aim 3)",
  "First picture",
  "÷ that of its first tenth (aim: no more than 1)",
);
for (const flag of ["-print-changed", "-print-after-all"].filter((flag) => `log, ${flag}`.includes(wanted))) {
  row(`\`${flag}\``, ...(await measureLog(flag)));
}

heading(
  "Input",
  "Edits",
  "`opt-22`",
  "`phiscope opt`",
  "Times as fast (aim 3)",
  "Wasm",
  "`opt-22`, MB",
  "phiscope, MB (aim 160)",
);
const engine = new Map();
for (const input of chosen) {
  const measured = await measureEngine(input);
  const { ours, peer, wasm, edits, memory } = measured;
  engine.set(input.name, measured);
  row(input.name, edits, peer, ours, peer / ours, wasm, memory[1], memory[0]);
}

heading("Ten times the input", "Edits", "Time (aim 15×)", "Memory");
for (const [name, small] of engine) {
  const large = engine.get(name.replace(/, \d+/, "$&0"));
  if (large && large !== small) {
    row(name, ...["edits", "ours", "bytes"].map((key) => `${figure(large[key] / small[key])}×`));
  }
}

const browser = await openBrowser();
heading("Shape: time (growth, aim 15×)", "`opt-22`", "`phiscope opt`", "`steps`", "`render`", "First picture");
for (const { name, passes, size, make } of SHAPES.filter(({ name }) => `shape, ${name}`.includes(wanted))) {
  const times = [];
  for (const source of [make(size), make(10 * size)]) {
    const commands = await measureCommands(source, passes);
    times.push([...commands, percentile(await browser.firstPictures({ source, passes }), 0.5)]);
  }
  const [small, large] = times;
  row(name, ...large.map((time, index) => `${figure(time)} (${figure(time / small[index])}×)`));
}

heading("Input", "Graphviz", "First picture", "Times as fast (aim 3)", "Step (aim 17 to 34)", "Jump (aim 100)");
for (const input of chosen.filter(({ blocks }) => blocks !== undefined)) {
  const first = percentile(await browser.firstPictures(input), 0.5);
  const { steps, jumps } = await browser.measureSteps();
  const peer = measureGraphviz(input);
  row(
    input.name,
    peer ?? `over ${figure(GRAPHVIZ_LIMIT_MS)}`,
    first,
    peer ? peer / first : "",
    percentile(steps, 0.95),
    percentile(jumps, 1),
  );
}

heading("Download before the first picture", "KB, gzipped (aim 600)");
for (const input of all.filter(({ name, blocks }) => blocks === 0 && `download, ${name}`.includes(wanted))) {
  const fresh = await openBrowser();
  await fresh.firstPictures(input);
  row(input.name, fresh.downloaded() / 1000);
  await fresh.close();
}
console.log();
console.log(`${cpus().length} cores of ${cpus()[0].model}; Node ${process.version}; Chromium ${browser.version}.`);
await browser.close();
