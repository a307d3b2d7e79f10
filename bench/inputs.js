// The benchmark's inputs: for each pass, functions of a given number of blocks and modules of a given number of lines.

/** @typedef {{ name: string, passes: string, source: string, proof?: string, blocks?: number }} Input */

const OPERATIONS = ["add", "xor", "mul", "sub", "or", "and"];
/** Of each function in a module. */
const SMALL_FUNCTION_BLOCKS = 24;

/**
 * @template T
 * @param {number} count
 * @param {(index: number) => T} make
 * @returns {T[]}
 */
export function times(count, make) {
  return Array.from({ length: count }, (_, index) => make(index));
}

/**
 * Blocks from `NAME.0` to `NAME.count`, with an if-then-else between each two. The last block is left open.
 * @param {string} name
 * @param {number} count
 * @param {(at: string, index: number) => string} work Lines that set `%AT.t`.
 * @param {string} [tested] The value that each diamond branches on.
 * @returns {string}
 */
function diamonds(name, count, work, tested = "%x") {
  let text = `${name}.0:\n`;
  for (let index = 0; index < count; index++) {
    const at = `${name}.${index}`;
    const next = `${name}.${index + 1}`;
    text += `  %${at}.c = icmp slt i32 ${tested}, ${index * 7}
  br i1 %${at}.c, label %${at}.then, label %${at}.else
${at}.then:
${work(at, index)}
  br label %${next}
${at}.else:
  br label %${next}
${next}:
  %${at}.v = phi i32 [ %${at}.t, %${at}.then ], [ %x, %${at}.else ]
  store i32 %${at}.v, ptr %out
`;
  }
  return text;
}

/**
 * @param {number} index
 * @param {number} blocks
 * @returns {string}
 */
function lexer(index, blocks) {
  // With more states, LLVM finds threading too costly.
  const states = Math.min(Math.round(Math.sqrt(blocks)), 20);
  const depth = Math.max(1, Math.round((blocks / states - 1) / 3));
  let bodies = "";
  for (let state = 0; state < states; state++) {
    const body = diamonds(`s${state}`, depth, (at, place) => `  %${at}.t = add i32 %x, ${place + 1}`);
    // The last test in a state decides whether the machine stays there.
    const test = `s${state}.${depth - 1}`;
    const choice = `  %next${state} = phi i32 [ ${state}, %${test}.then ], [ ${(state + 1) % states}, %${test}.else ]`;
    const lastLabel = `s${state}.${depth}:`;
    bodies += body.replace(lastLabel, `${lastLabel}\n${choice}`);
    bodies += "  br label %latch\n";
  }
  const cases = times(states - 1, (state) => `i32 ${state + 1}, label %s${state + 1}.0`);
  const nextStates = times(states, (state) => `[ %next${state}, %s${state}.${depth} ]`);
  return `define i32 @f${index}(ptr %in, ptr %out, i32 %n) {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ %next, %latch ]
  %i = phi i32 [ 0, %entry ], [ %inc, %latch ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %read, label %done
read:
  %at = getelementptr i32, ptr %in, i32 %i
  %x = load i32, ptr %at
  switch i32 %state, label %s0.0 [ ${cases.join(" ")} ]
${bodies}latch:
  %next = phi i32 ${nextStates.join(", ")}
  %inc = add i32 %i, 1
  br label %loop
done:
  ret i32 %i
}
`;
}

/**
 * A loop whose flag chooses between two sides. It leaves for the block before the next loop.
 * @param {number} number
 * @param {number} depth The diamonds on each side.
 * @returns {string}
 */
function flaggedLoop(number, depth) {
  const counter = `%i${number}`;
  let sides = "";
  for (const side of ["a", "b"]) {
    sides += diamonds(side + number, depth, (at) => `  %${at}.t = add i32 %x, ${counter}`, counter);
    sides += `  br label %latch${number}\n`;
  }
  return `pre${number}:
  br label %head${number}
head${number}:
  ${counter} = phi i32 [ 0, %pre${number} ], [ %inc${number}, %latch${number} ]
  br i1 %flag${number}, label %a${number}.0, label %b${number}.0
${sides}latch${number}:
  %inc${number} = add i32 ${counter}, 1
  %more${number} = icmp slt i32 %inc${number}, %n
  br i1 %more${number}, label %head${number}, label %pre${number + 1}
`;
}

/**
 * @param {number} index
 * @param {number} blocks
 * @returns {string}
 */
function flaggedLoops(index, blocks) {
  const count = Math.min(Math.ceil(blocks / 40), 8);
  const depth = Math.max(1, Math.round((blocks / count - 5) / 6));
  const flags = times(count, (number) => `i1 noundef %flag${number}`);
  const loops = times(count, (number) => flaggedLoop(number, depth));
  return `define void @f${index}(ptr %out, i32 %x, i32 %n, ${flags.join(", ")}) {
${loops.join("")}pre${count}:
  ret void
}
`;
}

/**
 * A chain of operations that sets `%AT.t`. No region can hold an `alloca`, so one stands at each end.
 * @param {string} at
 * @param {number} kind Chains of one kind have the same type and the same operations.
 * @returns {string}
 */
function arithmetic(at, kind) {
  const LENGTH = 16;
  const type = `i${33 + kind}`;
  const lines = [`  %${at}.m = alloca i8`, `  %${at}.0w = zext i32 %x to ${type}`];
  let seed = kind * 7919 + 1;
  for (let step = 0; step < LENGTH; step++) {
    // Park and Miller's generator.
    seed = (seed * 48271) % 0x7fffffff;
    const operation = OPERATIONS[seed % OPERATIONS.length];
    lines.push(`  %${at}.${step + 1}w = ${operation} ${type} %${at}.${step}w, %${at}.0w`);
  }
  lines.push(`  %${at}.t = trunc ${type} %${at}.${LENGTH}w to i32`, `  %${at}.n = alloca i8`);
  return lines.join("\n");
}

/**
 * Each chain of arithmetic comes four times in a row, and then gives way to another.
 * @param {number} index
 * @param {number} blocks
 * @returns {string}
 */
function repeats(index, blocks) {
  const count = Math.round(blocks / 3);
  const body = diamonds("d", count, (at, place) => arithmetic(at, Math.floor((index * count + place) / 4)));
  // An `alloca` after each store keeps the diamonds themselves from matching.
  const separated = body.replace(/ {2}store i32 %(\S+)\.v, ptr %out\n/g, "$&  %$1.o = alloca i8\n");
  return `define void @f${index}(ptr %out, i32 %x) {\n${separated}  ret void\n}\n`;
}

/**
 * @param {(index: number, blocks: number) => string} make
 * @param {number} lines
 * @returns {string}
 */
function moduleOf(make, lines) {
  const linesEach = make(0, SMALL_FUNCTION_BLOCKS).split("\n").length;
  const functions = times(Math.round(lines / linesEach), (index) => make(index, SMALL_FUNCTION_BLOCKS));
  return functions.join("\n");
}

/**
 * @param {number} index
 * @param {number} blocks
 * @returns {string}
 */
function choices(index, blocks) {
  const body = diamonds("d", Math.round(blocks / 3), (at, place) => `  %${at}.t = add i32 %x, ${place + 1}`);
  return `define void @f${index}(ptr %out, i32 %x) {\n${body}  ret void\n}\n`;
}

/**
 * Pairs of tests, of which the first sets a flag and the second tests it.
 * @param {number} index
 * @param {number} blocks
 * @returns {string}
 */
function flagTests(index, blocks) {
  const count = Math.round(blocks / 4);
  const pair = (/** @type {number} */ at) => `check${at}:
  %x${at} = load volatile i32, ptr %in
  %bad${at} = icmp slt i32 %x${at}, ${at}
  br i1 %bad${at}, label %fail${at}, label %join${at}
fail${at}:
  store i32 ${at}, ptr %out
  br label %join${at}
join${at}:
  %error${at} = phi i32 [ 1, %fail${at} ], [ %x${at}, %check${at} ]
  %sum${at} = add i32 %x${at}, %error${at}
  %failed${at} = icmp eq i32 %error${at}, 1
  br i1 %failed${at}, label %report${at}, label %check${at + 1}
report${at}:
  store i32 %sum${at}, ptr %in
  br label %check${at + 1}
`;
  return `define void @f${index}(ptr %in, ptr %out) {\n${times(count, pair).join("")}check${count}:\n  ret void\n}\n`;
}

/**
 * Loops in a row that test at their top, or with `isRotated` at their bottom. Each runs up to `limit`, and fills
 * an array or, with `isSumming`, adds to one cell.
 * @param {number} index
 * @param {number} blocks
 * @param {{ isRotated: boolean, limit: string, isSumming?: boolean }} shape
 * @returns {string}
 */
function countedLoops(index, blocks, { isRotated, limit, isSumming }) {
  const count = Math.round(blocks / 3);
  const loop = (/** @type {number} */ at) => {
    const test = (/** @type {string} */ counter, /** @type {string} */ next) =>
      `  %more${at} = icmp slt i32 %${counter}${at}, ${limit}\n  br i1 %more${at}, label %${next}${at}, label %pre${at + 1}`;
    const fill = `  %place${at} = getelementptr i32, ptr %out, i32 %i${at}\n  store i32 %value${at}, ptr %place${at}`;
    const sum = `  %old${at} = load i32, ptr %out\n  %new${at} = add i32 %old${at}, %value${at}\n  store i32 %new${at}, ptr %out`;
    return `pre${at}:
  br label %head${at}
head${at}:
  %i${at} = phi i32 [ 0, %pre${at} ], [ %inc${at}, %body${at} ]
${isRotated ? `  br label %body${at}` : test("i", "body")}
body${at}:
  %scale${at} = mul i32 %x, ${at + 3}
  %value${at} = xor i32 %scale${at}, %i${at}
${isSumming ? sum : fill}
  %inc${at} = add nsw i32 %i${at}, 1
${isRotated ? test("inc", "head") : `  br label %head${at}`}
`;
  };
  return `define void @f${index}(ptr %out, i32 %x, i32 %n) {\n${times(count, loop).join("")}pre${count}:\n  ret void\n}\n`;
}

/** @type {(index: number, blocks: number) => string} */
const whileLoops = (index, blocks) => countedLoops(index, blocks, { isRotated: false, limit: "%n" });
/** @type {(index: number, blocks: number) => string} */
const summingLoops = (index, blocks) => countedLoops(index, blocks, { isRotated: true, limit: "%n", isSumming: true });
/** @type {(index: number, blocks: number) => string} */
const shortLoops = (index, blocks) => countedLoops(index, blocks, { isRotated: true, limit: "4" });

/**
 * A function that calls a small one again and again. The blocks are those that it has afterwards.
 * @param {number} index
 * @param {number} blocks
 * @returns {string}
 */
function calls(index, blocks) {
  const body = diamonds("d", 1, (at) => `  %${at}.t = add i32 %x, ${index + 1}`);
  const call = (/** @type {number} */ at) =>
    `  %x${at} = load i32, ptr %out\n  call void @g${index}(ptr %out, i32 %x${at})\n`;
  return `define void @f${index}(ptr %out) {\nentry:\n${times(Math.round(blocks / 3), call).join("")}  ret void\n}
define void @g${index}(ptr %out, i32 %x) {\n${body}  ret void\n}\n`;
}

/**
 * A function with many ways out, each of which calls it again.
 * @param {number} index
 * @param {number} blocks
 * @returns {string}
 */
function recursion(index, blocks) {
  const count = Math.round(blocks / 2);
  const way = (/** @type {number} */ at) => `test${at}:
  %is${at} = icmp eq i32 %x, ${at}
  br i1 %is${at}, label %again${at}, label %test${at + 1}
again${at}:
  %next${at} = load i32, ptr %in
  %result${at} = call i32 @f${index}(ptr %in, i32 %next${at})
  ret i32 %result${at}
`;
  return `define i32 @f${index}(ptr %in, i32 %x) {\n${times(count, way).join("")}test${count}:\n  ret i32 %x\n}\n`;
}

/**
 * A local variable that one arm of each diamond changes.
 * @param {number} index
 * @param {number} blocks
 * @returns {string}
 */
function locals(index, blocks) {
  const add = (/** @type {string} */ at) =>
    `  %${at}.old = load i32, ptr %sum\n  %${at}.t = add i32 %${at}.old, %x\n  store i32 %${at}.t, ptr %sum`;
  return `define i32 @f${index}(ptr %out, i32 %x) {
entry:
  %sum = alloca i32
  store i32 %x, ptr %sum
  br label %d.0
${diamonds("d", Math.round(blocks / 3), add)}  %result = load i32, ptr %sum
  ret i32 %result
}
`;
}

/**
 * Each diamond tests a value that is constant, which shows only once the diamond before it is settled.
 * @param {number} index
 * @param {number} blocks
 * @returns {string}
 */
function settledTests(index, blocks) {
  const count = Math.round(blocks / 3);
  const diamond = (/** @type {number} */ at) => `  %c${at} = icmp sgt i32 %v${at}, 0
  br i1 %c${at}, label %then${at}, label %else${at}
then${at}:
  %t${at} = add i32 %v${at}, 1
  br label %join${at}
else${at}:
  store i32 %x, ptr %out
  br label %join${at}
join${at}:
  %v${at + 1} = phi i32 [ %t${at}, %then${at} ], [ %x, %else${at} ]
`;
  return `define i32 @f${index}(ptr %out, i32 %x) {
entry:
  %v0 = add i32 1, 1
${times(count, diamond).join("")}  ret i32 %v${count}
}
`;
}

/**
 * One arm of each diamond computes again what the entry has.
 * @param {number} index
 * @param {number} blocks
 * @returns {string}
 */
function repeatedProducts(index, blocks) {
  const again = (/** @type {string} */ at) => `  %${at}.p = mul i32 %x, %x\n  %${at}.t = add i32 %${at}.p, 1`;
  return `define i32 @f${index}(ptr %out, i32 %x) {
entry:
  %square = mul i32 %x, %x
  br label %d.0
${diamonds("d", Math.round(blocks / 3), again)}  ret i32 %square
}
`;
}

/**
 * Every second diamond computes a value that nothing reads.
 * @param {number} index
 * @param {number} blocks
 * @returns {string}
 */
function idleChoices(index, blocks) {
  return choices(index, blocks).replace(/ {2}store i32 %d\.\d*[02468]\.v, ptr %out\n/g, "");
}

const PASSES = [
  { pass: "threading", passes: "dfa-jump-threading", make: lexer, proof: ".jt1", lesson: "traffic-light" },
  {
    pass: "unswitching",
    passes: "loop-mssa(simple-loop-unswitch<nontrivial>)",
    make: flaggedLoops,
    proof: ".us",
    lesson: "flag",
  },
  { pass: "outlining", passes: "iroutliner", make: repeats, proof: "@outlined_ir_func_0", lesson: "constants" },
  { pass: "SimplifyCFG", passes: "simplifycfg", make: choices, proof: "= select i1", lesson: "hex-number" },
  { pass: "jump threading", passes: "jump-threading", make: flagTests, proof: ".thread", lesson: "two-limits" },
  { pass: "rotation", passes: "loop(loop-rotate)", make: whileLoops, proof: ".lr.ph", lesson: "while-sum" },
  { pass: "LICM", passes: "loop-mssa(licm)", make: summingLoops, proof: ".promoted", lesson: "running-total" },
  { pass: "unrolling", passes: "loop-unroll", make: shortLoops, proof: ".2 = ", lesson: "cube" },
  { pass: "inlining", passes: "cgscc(inline)", make: calls, proof: ".i:", lesson: "two-returns" },
  { pass: "tail calls", passes: "tailcallelim", make: recursion, proof: "tailrecurse", lesson: "gcd" },
  { pass: "mem2reg", passes: "mem2reg", make: locals, proof: ".0 = phi", lesson: "../lessons/larger" },
  { pass: "SCCP", passes: "sccp", make: settledTests, lesson: "still-one" },
  { pass: "EarlyCSE", passes: "early-cse", make: repeatedProducts, lesson: "same-sum" },
  { pass: "ADCE", passes: "adce", make: idleChoices, lesson: "idle-count" },
];

/**
 * A result that lacks an input's `proof` was not transformed. A pass that only erases has none, and must leave fewer values.
 * @param {(name: string) => string} example
 * @returns {Input[]}
 */
export function inputs(example) {
  const all = [];
  for (const { pass, passes, make, proof, lesson } of PASSES) {
    all.push({ name: `${pass}, lesson`, passes, proof, source: example(lesson), blocks: 0 });
    for (const blocks of [100, 300, 1000]) {
      all.push({ name: `${pass}, ${blocks} blocks`, passes, proof, source: make(0, blocks), blocks });
    }
    for (const lines of [10_000, 100_000]) {
      all.push({ name: `${pass}, ${lines} lines`, passes, proof, source: moduleOf(make, lines) });
    }
  }
  return all;
}

/**
 * A loop, a switch and calls for LLVM's pipeline to work on.
 * @param {number} index
 * @returns {string}
 */
function cFunctions(index) {
  return `static int clamp${index}(int x) {
  if (x > ${index + 100})
    return ${index + 100};
  return x;
}

int scan${index}(const int *in, int *out, int n, int flag) {
  int state = 0;
  int sum = 0;
  for (int i = 0; i < n; i++) {
    switch (state) {
    case 0:
      state = in[i] > ${index} ? 1 : 0;
      break;
    case 1:
      sum += clamp${index}(in[i]);
      state = 2;
      break;
    default:
      state = 0;
    }
    if (flag) out[i] = sum;
  }
  return sum;
}
`;
}

/**
 * @param {number} lines
 * @returns {string}
 */
export function cProgram(lines) {
  const linesEach = cFunctions(0).split("\n").length - 1;
  return times(Math.ceil(lines / linesEach), cFunctions).join("");
}
