// <phi-scope>: finds its input, hands it to the engine, and keeps attributes, properties and events in step.

import { engine, fetchText, viewerSheet } from "./engine.js";

const HOST_STYLE = `
  :host { display: block; height: 600px; }
  :host([hidden]) { display: none; }
  :host > div {
    all: initial; display: block; box-sizing: border-box; height: 100%; overflow: hidden; container-type: size;
    border: 1px solid light-dark(#e3e5ea, #2a2f3a); border-radius: 10px; color-scheme: light dark;
  }
  :host([theme="light"]) > div { color-scheme: light; }
  :host([theme="dark"]) > div { color-scheme: dark; }
`;

/** The engine counts steps in 32 bits. */
const LAST_STEP = 2 ** 31;

/**
 * @param {unknown} value
 * @returns {number}
 */
function stepNumber(value) {
  return value === "last" ? LAST_STEP : Math.min(Math.max(Math.trunc(Number(value)) || 0, 0), LAST_STEP);
}

/** A promise that is settled from outside, and may be left unobserved. */
class Deferred {
  isSettled = false;
  /** @type {(error?: Error) => void} */
  settle = () => {};
  /** @type {Promise<void>} */
  promise = new Promise((resolve, reject) => {
    this.settle = (error) => {
      this.isSettled = true;
      return error ? reject(error) : resolve();
    };
  });

  constructor() {
    this.promise.catch(() => {});
  }
}

/** @returns {void} */
export function defineElement() {
  const hostSheet = new CSSStyleSheet();
  hostSheet.replaceSync(HOST_STYLE);

  class PhiScope extends HTMLElement {
    static observedAttributes = ["src", "passes", "options", "function", "range", "step", "view"];

    #shadow = this.attachShadow({ mode: "open" });
    #root = document.createElement("div");
    /** @type {import("./generated/phiscope.js").Scope | undefined} */
    #scope;
    /** @type {string | undefined} The `source` property, if it was set. */
    #source;
    /** @type {string | undefined} The text of the present input, once it is known. */
    #text;
    #ready = new Deferred();
    /** Counts changes of the input, so that a load can tell that it has been overtaken. */
    #generation = 0;
    #step = 0;
    #stepCount = 0;

    constructor() {
      super();
      this.#shadow.adoptedStyleSheets = [hostSheet];
      this.#shadow.append(this.#root);
    }

    /** @returns {Promise<void>} */
    get ready() {
      return this.#ready.promise;
    }

    /** @returns {number} */
    get stepCount() {
      return this.#stepCount;
    }

    /** @returns {number} */
    get step() {
      return this.#step;
    }

    /** @param {number | string | null} step */
    set step(step) {
      if (this.#ready.isSettled) {
        this.#scope?.goTo(stepNumber(step));
      } else {
        this.#step = stepNumber(step);
      }
    }

    /** @returns {string} */
    get source() {
      return this.#source ?? this.#text ?? "";
    }

    /** @param {string} source */
    set source(source) {
      this.#source = String(source);
      this.#startOver();
    }

    /** @returns {void} */
    connectedCallback() {
      // A property that was set before the element was defined hides its accessor.
      for (const name of ["source", "step"]) {
        const early = Object.getOwnPropertyDescriptor(this, name);
        if (early && Reflect.deleteProperty(this, name)) {
          Reflect.set(this, name, early.value);
        }
      }
      if (!this.#scope) {
        this.#reload();
      }
    }

    /**
     * @param {string} name
     * @param {string | null} old
     * @param {string | null} value
     * @returns {void}
     */
    attributeChangedCallback(name, old, value) {
      if (name === "step") {
        this.step = value;
      } else if (name === "view") {
        this.#scope?.setSplit(value !== "single");
      } else if (old !== value && name === "src") {
        this.#source = this.#text = undefined;
        this.#startOver();
      } else if (old !== value && (name === "passes" || name === "options")) {
        this.#startOver();
      } else if (old !== value) {
        this.#reload();
      }
    }

    /**
     * Steps of another trace mean other things, so the position goes back to the `step` attribute.
     * @returns {void}
     */
    #startOver() {
      if (this.#ready.isSettled) {
        this.#step = stepNumber(this.getAttribute("step"));
      }
      this.#reload();
    }

    /** @returns {void} */
    #reload() {
      if (this.#ready.isSettled) {
        this.#ready = new Deferred();
      }
      const generation = ++this.#generation;
      // Changes made together cause one load.
      queueMicrotask(() => this.isConnected && generation === this.#generation && this.#load(generation));
    }

    /** @returns {Promise<string>} */
    async #input() {
      const src = this.getAttribute("src");
      if (this.#source !== undefined || src) {
        return this.#source ?? this.#text ?? fetchText(src ?? "");
      }
      if (document.readyState === "loading") {
        await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve, { once: true }));
      }
      return this.querySelector('script[type="text/llvm"], pre')?.textContent ?? "";
    }

    /** @returns {Promise<import("./generated/phiscope.js").Scope>} */
    async #mount() {
      const { Scope, runLine } = await engine();
      this.#shadow.adoptedStyleSheets = [hostSheet, viewerSheet()];
      const onStep = (/** @type {number} */ step) => {
        this.#step = step;
        this.#emit("phiscope-step", { step, stepCount: this.#stepCount });
      };
      const prepend = (/** @type {string} */ pass) => {
        const stated = this.getAttribute("passes");
        const [passes, options] = stated ? [stated, ""] : runLine(this.source);
        this.setAttribute("options", `${options} ${this.getAttribute("options") ?? ""}`.trim());
        this.setAttribute("passes", `${pass},${passes}`);
      };
      this.#scope ??= new Scope(this.#root, onStep, prepend);
      this.#scope.setSplit(this.getAttribute("view") !== "single");
      return this.#scope;
    }

    /**
     * @param {number} generation
     * @returns {Promise<void>}
     */
    async #load(generation) {
      const [mounted, input] = await Promise.allSettled([this.#mount(), this.#input()]);
      if (generation !== this.#generation) {
        return;
      }
      /** @type {import("./phiscope.js").InputError | undefined} */
      let failure;
      try {
        this.#show(valueOf(mounted), valueOf(input));
      } catch (error) {
        failure = error instanceof Error ? error : new Error(String(error));
        this.#showFailure(failure.message);
      }
      // Yew draws in a microtask, and `ready` promises that the picture is there.
      await new Promise((resolve) => setTimeout(resolve));
      if (generation === this.#generation) {
        this.#ready.settle(failure);
        this.step = this.#step;
        if (failure) {
          this.#emit("phiscope-error", { message: failure.message, line: failure.line, column: failure.column });
        }
      }
    }

    /**
     * @param {import("./generated/phiscope.js").Scope} scope
     * @param {string} text
     * @returns {void}
     */
    #show(scope, text) {
      const [passes, options, shown, range] = ["passes", "options", "function", "range"].map(
        (name) => this.getAttribute(name) || undefined,
      );
      this.#text = text;
      this.#stepCount = scope.load(text, passes, options ?? "", shown, range, this.#step);
      this.#step = scope.step();
    }

    /**
     * @param {string} message
     * @returns {void}
     */
    #showFailure(message) {
      this.#step = this.#stepCount = 0;
      if (this.#scope) {
        this.#scope.fail(message);
      } else {
        this.#root.textContent = `phiscope could not start: ${message}`;
      }
    }

    /**
     * @param {string} name
     * @param {object} detail
     * @returns {void}
     */
    #emit(name, detail) {
      this.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true }));
    }
  }

  customElements.define("phi-scope", PhiScope);
}

/**
 * @template T
 * @param {PromiseSettledResult<T>} result
 * @returns {T}
 */
function valueOf(result) {
  if (result.status === "rejected") {
    throw result.reason;
  }
  return result.value;
}
