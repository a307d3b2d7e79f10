// How the benchmark takes times.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";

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
 * @param {(() => number | Promise<number>)[]} tasks Each returns the time that it took.
 * @returns {Promise<number[]>}
 */
export async function race(...tasks) {
  const times = tasks.map(() => /** @type {number[]} */ ([]));
  const start = performance.now();
  const hasTimeLeft = () => performance.now() - start < BUDGET_MS;
  // Run -1 warms up.
  for (let run = -1; run < MIN_RUNS || (run < MAX_RUNS && hasTimeLeft()); run++) {
    for (const [index, task] of tasks.entries()) {
      times[index].push(await task());
    }
  }
  return times.map((own) => percentile(own.slice(1), 0.5));
}

/**
 * A shell takes the time, because Node needs longer to start a program than the fastest of them run.
 * @param {string[]} command
 * @returns {number}
 */
export function timeProgram(command) {
  const script = 'start=$EPOCHREALTIME; "$@" && echo "$start $EPOCHREALTIME"';
  const env = { ...process.env, LC_ALL: "C" };
  const output = execFileSync("bash", ["-c", script, "-", ...command], { encoding: "utf8", env });
  const [start, end] = output.split(" ");
  return 1000 * (Number(end) - Number(start));
}

/**
 * @param {string[]} command
 * @returns {number} The most memory that it held, in megabytes. GNU time measures that.
 */
export function peakMemory(command) {
  const { stderr, status } = spawnSync("time", ["--format=%M", ...command], { encoding: "utf8" });
  assert.equal(status, 0, `time ${command.join(" ")}: ${stderr}`);
  return Number(stderr.trim().split("\n").at(-1)) / 1000;
}
