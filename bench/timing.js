// How the benchmark takes times.

import { execFileSync } from "node:child_process";

const MIN_RUNS = 5;
const MAX_RUNS = 41;
const BUDGET_MS = 2000;

/**
 * @param {number[]} values
 * @param {number} share
 * @returns {number}
 */
export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}

/**
 * The median time of each task in milliseconds, after one run to warm up. They take turns, so noise hits them alike.
 * @param {(() => number)[]} tasks Each returns the time that it took.
 * @returns {number[]}
 */
export function race(...tasks) {
  tasks.forEach((task) => task());
  const [times, start] = [tasks.map(() => /** @type {number[]} */ ([])), performance.now()];
  for (let run = 0; run < MIN_RUNS || (run < MAX_RUNS && performance.now() - start < BUDGET_MS); run++) {
    tasks.forEach((task, index) => {
      times[index].push(task());
    });
  }
  return times.map((own) => percentile(own, 0.5));
}

/**
 * A shell takes the time, because Node needs longer to start a program than the fastest of them run.
 * @param {string[]} command
 * @returns {number}
 */
export function timeProgram(command) {
  const script = 'start=$EPOCHREALTIME; "$@" && echo "$start $EPOCHREALTIME"';
  const [start, end] = execFileSync("bash", ["-c", script, "-", ...command], { encoding: "utf8", env: { ...process.env, LC_ALL: "C" } }).split(" ");
  return 1000 * (Number(end) - Number(start));
}

/**
 * @param {() => unknown} call
 * @returns {number}
 */
export function timeCall(call) {
  const start = performance.now();
  call();
  return performance.now() - start;
}
