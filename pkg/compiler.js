// Has C compiled by a worker, which starts when it is first needed.

const NO_COMPILER = "This page has no C compiler. Compile with the command above, and paste the IR.";

export class Compiler {
  /** @type {Worker | undefined} */
  #worker;
  #script;

  /** @param {string} [script] The worker's address. */
  constructor(script) {
    this.#script = script;
  }

  /**
   * Gives the IR, or rejects with clang's messages.
   * @param {string} source
   * @param {(fraction: number) => void} onProgress
   * @returns {Promise<string>}
   */
  compile(source, onProgress) {
    return new Promise((resolve, reject) => {
      if (!this.#script) {
        return reject(NO_COMPILER);
      }
      const worker = (this.#worker ??= new Worker(this.#script, { type: "module" }));
      worker.onerror = () => reject(NO_COMPILER);
      worker.onmessage = ({ data }) => ("progress" in data ? onProgress(data.progress) : data.errors ? reject(data.errors) : resolve(data.ir));
      worker.postMessage(source);
    });
  }

  /**
   * The compilation under way never settles.
   * @returns {void}
   */
  cancel() {
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}
