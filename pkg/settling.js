// Promises and their failures, as the element needs them.

import { CRASHED } from "./engine.js";

/**
 * @param {unknown} thrown
 * @returns {Error}
 */
export function errorOf(thrown) {
  if (thrown instanceof WebAssembly.RuntimeError) {
    return new Error(CRASHED);
  }
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}

/**
 * Yew draws, and takes away, in a microtask.
 * @returns {Promise<void>}
 */
export function drawn() {
  return new Promise((resolve) => setTimeout(resolve));
}

/** A promise that is settled from outside, and may be left unobserved. */
export class Deferred {
  isSettled = false;
  /** @type {(error?: Error) => void} */
  settle = () => {};
  /** @type {Promise<void>} */
  promise = new Promise((resolve, reject) => {
    this.settle = (error) => {
      this.isSettled = true;
      if (error) {
        reject(error);
      } else {
        resolve();
      }
    };
  });

  constructor() {
    this.promise.catch(() => {});
  }
}

/**
 * @template T
 * @param {PromiseSettledResult<T>} result
 * @returns {T}
 */
export function valueOf(result) {
  if (result.status === "rejected") {
    throw result.reason;
  }
  return result.value;
}
