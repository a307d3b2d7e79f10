// <phi-scope>: finds its input, hands it to the engine, and keeps attributes, properties and events in step.

import { Aside } from "./aside.js";
import { engine } from "./element-engine.js";
import { fetchText, viewerSheet } from "./engine.js";
import { codeIn } from "./fences.js";
import { Frame } from "./frame.js";
import { fragmentOf, pack } from "./link.js";
import { startOfLog } from "./log-start.js";
import { install, partModules } from "./parts.js";
import { Deferred, drawn, errorOf, valueOf } from "./settling.js";

/** @typedef {import("./generated/element.js").Scope} Scope */
/** @typedef {typeof import("./generated/element.js")} Exports */

const RUN_ATTRIBUTES = ["src", "passes", "options", "function", "range", "step", "view", "compare", "detail"];
const EXERCISE_ATTRIBUTES = ["exercise", "seed", "size", "about", "lesson"];
/** The engine counts steps in 32 bits. */
const LAST_STEP = 2 ** 31;
/** In a narrower element two panes would be too small to read. */
const MIN_SPLIT_WIDTH = 760;
/** How near the screen an element starts. */
const START_MARGIN = "300px";

/**
 * @param {unknown} step A number, `last`, or a phase and a place in it.
 * @returns {string}
 */
function addressOf(step) {
  const number = Math.trunc(Number(step ?? 0));
  return Number.isNaN(number) ? String(step) : String(Math.min(Math.max(number, 0), LAST_STEP));
}

/** @returns {void} */
export function defineElement() {
  class PhiScope extends HTMLElement {
    static observedAttributes = [...RUN_ATTRIBUTES, ...EXERCISE_ATTRIBUTES];

    #frame = new Frame(this);
    /** @type {Scope | undefined} */
    #scope;
    /** @type {Exports | undefined} */
    #exportsOfScope;
    /** @type {import("./exercises.js").Exercises | undefined} */
    #exercises;
    /** @type {Aside | undefined} */
    #aside;
    /** @type {string | undefined} The `source` property, if it was set. */
    #source;
    /** @type {string | undefined} The text of the present input, once it is known. */
    #text;
    #ready = new Deferred();
    /** Counts changes of the input, so that a load can tell that it has been overtaken. */
    #generation = 0;
    /** Whether the element has come into view, or a script has asked for it. */
    #isWanted = false;
    /** The step that is shown, or that will be. */
    #step = "0";
    #stepCount = 0;
    #isWide = true;
    #sight = new IntersectionObserver((entries) => this.#noteSight(entries), { rootMargin: START_MARGIN });
    #size = new ResizeObserver(() => this.#fit());

    /** @returns {Promise<void>} */
    get ready() {
      this.#want();
      return this.#ready.promise;
    }

    /** @returns {number} */
    get stepCount() {
      return this.#stepCount;
    }

    /** @returns {number} */
    get step() {
      return Number(this.#step) || 0;
    }

    /** @param {number | string | null} step */
    set step(step) {
      if (!this.#ready.isSettled || !this.#scope) {
        this.#step = addressOf(step);
      } else if (this.#stepCount > 0) {
        this.#scope.goTo(addressOf(step));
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

    /** @returns {boolean} */
    next() {
      return this.#scope?.advance(true) ?? false;
    }

    /** @returns {boolean} */
    forward() {
      return this.#scope?.forward() ?? false;
    }

    /** @returns {boolean} */
    previous() {
      return this.#scope?.advance(false) ?? false;
    }

    /**
     * @param {FocusOptions} [options]
     * @returns {void}
     */
    focus(options) {
      this.#frame.focus(options);
    }

    /** @returns {void} */
    connectedCallback() {
      // A property that was set before the element was defined hides its accessor.
      for (const name of ["source", "step"]) {
        const early = Object.getOwnPropertyDescriptor(this, name);
        if (early?.configurable) {
          Reflect.deleteProperty(this, name);
          Reflect.set(this, name, early.value);
        }
      }
      this.#sight.observe(this);
      this.#size.observe(this);
      if (!this.#scope && !this.#exercises) {
        this.#reload();
      }
    }

    /** @returns {void} */
    disconnectedCallback() {
      this.#sight.disconnect();
      this.#size.disconnect();
      // An element that is only moved is back by then.
      setTimeout(() => {
        if (!this.isConnected) {
          this.#generation++;
          this.#aside?.cancel();
          this.#unmount();
        }
      });
    }

    /**
     * @param {string} name
     * @param {string | null} old
     * @param {string | null} value
     * @returns {void}
     */
    attributeChangedCallback(name, old, value) {
      if (name === "step" && this.#stepCount > 0) {
        this.step = value;
      } else if (name === "view") {
        this.#chooseView();
      } else if (old !== value && name === "src") {
        this.#source = undefined;
        this.#text = undefined;
        this.#startOver();
      } else if (name === "step") {
        this.#step = addressOf(value);
        this.#reload();
      } else if (old !== value && (name === "passes" || name === "options")) {
        this.#startOver();
      } else if (old !== value) {
        this.#reload();
      }
    }

    /**
     * @param {IntersectionObserverEntry[]} entries
     * @returns {void}
     */
    #noteSight(entries) {
      if (entries.some((entry) => entry.isIntersecting)) {
        this.#want();
      }
    }

    /** @returns {void} */
    #want() {
      this.#frame.followTheme();
      if (!this.#isWanted) {
        this.#isWanted = true;
        this.#reload();
      }
    }

    /**
     * An element without a width is in a tab that is hidden.
     * @returns {void}
     */
    #fit() {
      const isWide = this.offsetWidth >= MIN_SPLIT_WIDTH;
      if (this.offsetWidth > 0 && isWide !== this.#isWide) {
        this.#isWide = isWide;
        this.#chooseView();
      }
    }

    /** @returns {void} */
    #chooseView() {
      const view = this.getAttribute("view");
      this.#scope?.setSplit(view ? view !== "single" : this.#isWide);
    }

    /**
     * Steps of another trace mean other things, so the position goes back to the `step` attribute.
     * @returns {void}
     */
    #startOver() {
      if (this.#ready.isSettled) {
        this.#step = addressOf(this.getAttribute("step"));
      }
      this.#reload();
    }

    /** @returns {void} */
    #reload() {
      if (this.#ready.isSettled) {
        this.#ready = new Deferred();
      }
      this.#generation += 1;
      const generation = this.#generation;
      this.#aside?.cancel();
      // Changes made together cause one load.
      queueMicrotask(() => {
        if (!this.isConnected || !this.#isWanted || generation !== this.#generation) {
          return;
        }
        this.#frame.takeMessageAway();
        if (this.getAttribute("exercise") || this.getAttribute("lesson")) {
          this.#loadExercises(generation);
        } else {
          this.#load(generation);
        }
      });
    }

    /** @returns {Promise<string>} */
    async #input() {
      const src = this.getAttribute("src");
      if (this.#source !== undefined) {
        return this.#source;
      }
      if (src) {
        return this.#text ?? fetchText(src);
      }
      if (document.readyState === "loading") {
        await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve, { once: true }));
      }
      return codeIn(this);
    }

    /**
     * The passes and options in force, whether attributes or the RUN line give them.
     * @returns {Promise<{ passes: string, options: string }>}
     */
    async #pipeline() {
      const stated = this.getAttribute("passes");
      if (stated) {
        return { passes: stated, options: (this.getAttribute("options") ?? "").trim() };
      }
      const exports = await engine.shared();
      const [passes, options] = exports.runLine(this.source);
      return { passes, options: `${options} ${this.getAttribute("options") ?? ""}`.trim() };
    }

    /** @returns {string | undefined} */
    get #appAddress() {
      // In an offline page the modules are data, and there is no app beside them.
      const isOffline = import.meta.url.startsWith("data:");
      const ownApp = isOffline ? undefined : new URL("app.html", import.meta.url).href;
      return this.getAttribute("app") ?? ownApp;
    }

    /**
     * @param {string} name
     * @param {number} value
     * @returns {void}
     */
    #setOption(name, value) {
      const others = (this.getAttribute("options") ?? "").split(" ").filter((word) => !word.startsWith(`-${name}=`));
      this.setAttribute("options", [...others, `-${name}=${value}`].join(" ").trim());
    }

    /**
     * Where the way back from Step inside leads.
     * @type {{ step: string, attributes: Map<string, string> } | undefined}
     */
    #placeInLog;

    /**
     * @param {number} line Of the pass's banner.
     * @returns {void}
     */
    #stepInside(line) {
      const place = this.#scope?.place();
      if (place?.function) {
        // The reader may have chosen it, and a new run would forget that.
        this.setAttribute("function", place.function);
      }
      // These name steps of the log, which the pass does not have.
      const attributes = new Map();
      for (const name of ["range", "compare"]) {
        if (this.hasAttribute(name)) {
          attributes.set(name, this.getAttribute(name));
          this.removeAttribute(name);
        }
      }
      this.#placeInLog = { step: addressOf(place?.step), attributes };
      this.#setOption("inside", line);
      this.#step = "0";
    }

    /** @returns {void} */
    #returnToLog() {
      for (const [name, value] of this.#placeInLog?.attributes ?? []) {
        this.setAttribute(name, value);
      }
      this.#setOption("inside", 0);
      this.#step = this.#placeInLog?.step ?? "0";
      this.#placeInLog = undefined;
    }

    /** What the viewer may ask of the element. */
    #host = {
      moved: (/** @type {number} */ step) => {
        this.#step = String(step);
        this.#emit("phiscope-step", { step, stepCount: this.#stepCount });
      },
      prepend: async (/** @type {string} */ pass) => {
        const { passes, options } = await this.#pipeline();
        this.setAttribute("options", options);
        this.setAttribute("passes", `${pass},${passes}`);
      },
      setOption: (/** @type {string} */ name, /** @type {number} */ value) => {
        if (name === "inside" && value > 0) {
          this.#stepInside(value);
        } else if (name === "inside") {
          this.#returnToLog();
        } else {
          const place = this.#scope?.address();
          this.#setOption(name, value);
          this.#step = addressOf(place);
        }
      },
      chooseDump: (/** @type {number} */ dump, /** @type {string | undefined} */ passes) => {
        this.#setOption("dump", dump);
        this.setAttribute("passes", passes ?? this.getAttribute("passes") ?? "");
        this.#step = "0";
      },
      toggleFullScreen: () => {
        if (this.matches(":fullscreen")) {
          document.exitFullscreen();
        } else if (document.fullscreenEnabled) {
          this.requestFullscreen();
        }
      },
      openInApp: () => this.#openInApp(),
      fetchRunner: () => this.#fetchRunner(),
    };

    /** @returns {Promise<void>} */
    async #fetchRunner() {
      const scope = this.#scope;
      const exports = this.#exportsOfScope;
      if (!scope || !exports) {
        return;
      }
      try {
        await install(exports, await partModules(["runner"]));
      } catch (error) {
        if (scope === this.#scope) {
          scope.stopRunning();
          alert(errorOf(error).message);
        }
        return;
      }
      if (scope === this.#scope) {
        scope.noteRunner();
      }
    }

    /** @returns {Promise<void>} */
    async #openInApp() {
      const app = new URL(this.#appAddress ?? "", document.baseURI);
      // Safari blocks a tab that opens more than a second after the click, so it opens before the link is ready.
      const tab = app.protocol.startsWith("http") ? open("", "_blank") : null;
      if (!tab) {
        return;
      }
      tab.opener = null;
      try {
        const visit = { ...(await this.#pipeline()), ...this.#scope?.place() };
        tab.location.replace(new URL(fragmentOf(visit, await pack(this.source)), app));
      } catch (error) {
        tab.close();
        alert(errorOf(error).message);
      }
    }

    /**
     * @param {number} generation
     * @returns {Promise<void>}
     */
    async #load(generation) {
      const [shared, input] = await Promise.allSettled([engine.shared(), this.#input()]);
      if (generation !== this.#generation) {
        return;
      }
      const [own] = await Promise.allSettled([this.#instanceFor(shared, input, generation)]);
      if (generation !== this.#generation) {
        return;
      }
      this.#frame.root.classList.remove("previewing");
      /** @type {import("./phiscope.js").InputError | undefined} */
      let failure;
      try {
        if (own.status === "rejected") {
          // The viewer shows the failure, if there is an engine to draw one.
          this.#mount(valueOf(shared));
          throw own.reason;
        }
        this.#show(this.#mount(own.value), valueOf(input));
      } catch (error) {
        failure = errorOf(error);
        this.#showFailure(failure);
      }
      const shown = this.#step;
      // `ready` promises that the picture is there.
      await drawn();
      if (generation === this.#generation) {
        this.#ready.settle(failure);
        if (failure) {
          this.#emit("phiscope-error", { message: failure.message, line: failure.line, column: failure.column });
        } else if (this.#step !== shown) {
          this.step = this.#step;
        }
      }
    }

    /**
     * @param {number} generation
     * @returns {Promise<void>}
     */
    async #loadExercises(generation) {
      this.#unmount();
      this.#stepCount = 0;
      /** @type {Error | undefined} */
      let failure;
      try {
        const { engine, exerciseSheet, mount, statedBy } = await import("./exercises.js");
        const [exports, sheet, stated] = await Promise.all([
          engine.shared(),
          exerciseSheet(),
          statedBy(this, () => this.#input()),
        ]);
        await drawn();
        if (generation !== this.#generation) {
          return;
        }
        this.#frame.adopt(sheet);
        this.#frame.followTheme();
        this.#exercises = mount(exports, this.#frame.root, stated);
      } catch (error) {
        failure = errorOf(error);
      }
      await drawn();
      if (generation !== this.#generation) {
        return;
      }
      this.#ready.settle(failure);
      if (failure) {
        this.#frame.say(failure.message);
        this.#emit("phiscope-error", { message: failure.message });
      }
    }

    /**
     * It has the parts that the input needs. A long input gets an instance of its own, which has run it in a worker.
     * @param {PromiseSettledResult<Exports>} shared
     * @param {PromiseSettledResult<string>} input
     * @param {number} generation
     * @returns {Promise<Exports>}
     */
    async #instanceFor(shared, input, generation) {
      let exports = valueOf(shared);
      const job = {
        source: valueOf(input),
        passes: this.getAttribute("passes") || undefined,
        options: this.getAttribute("options") ?? "",
        epilogue: false,
      };
      const parts = await partModules(exports.partsFor(job.source, job.passes, job.options));
      await install(exports, parts);
      if (generation !== this.#generation) {
        return exports;
      }
      if (exports.isLong(job.source)) {
        this.#frame.adopt(viewerSheet(exports));
        this.#preview(exports, job.source);
        this.#aside = new Aside();
        const show = (/** @type {HTMLDialogElement} */ panel) =>
          this.#frame.root.append(Object.assign(panel, { open: true }));
        exports = await this.#aside.run(engine, job, show, parts);
      }
      if (generation !== this.#generation) {
        return exports;
      }
      if (this.#exercises || (this.#scope && !(this.#scope instanceof exports.Scope))) {
        this.#unmount();
        await drawn();
      }
      return exports;
    }

    /**
     * Shows how a long log begins, if that is where it is going to open.
     * @param {Exports} exports
     * @param {string} text
     * @returns {void}
     */
    #preview(exports, text) {
      const start = startOfLog(text);
      const choices = ["passes", "options", "function", "range", "compare", "detail"];
      if (
        !start ||
        this.#scope ||
        this.#exercises ||
        this.#step !== "0" ||
        choices.some((name) => this.getAttribute(name))
      ) {
        return;
      }
      try {
        this.#mount(exports).load(start, { step: "0" });
        this.#frame.root.classList.add("previewing");
      } catch {
        // The whole log has the last word on what is wrong.
        this.#unmount();
      }
    }

    /** @returns {void} */
    #unmount() {
      this.#scope?.destroy();
      this.#scope = undefined;
      this.#exportsOfScope = undefined;
      this.#frame.root.classList.remove("previewing");
      this.#exercises?.destroy();
      this.#exercises = undefined;
    }

    /**
     * @param {Exports} exports
     * @returns {Scope}
     */
    #mount(exports) {
      if (!this.#scope) {
        this.#frame.adopt(viewerSheet(exports));
        this.#scope = new exports.Scope(this.#frame.root, this.#host, this.#appAddress !== undefined);
        this.#exportsOfScope = exports;
        this.#fit();
        this.#chooseView();
      }
      this.#frame.followTheme();
      return this.#scope;
    }

    /**
     * @param {Scope} scope
     * @param {string} text
     * @returns {void}
     */
    #show(scope, text) {
      /** @type {Record<string, string | undefined>} */
      const attributes = { step: this.#step };
      for (const name of ["passes", "options", "function", "range", "compare", "detail"]) {
        attributes[name] = this.getAttribute(name) || undefined;
      }
      this.#text = text;
      this.#stepCount = scope.load(text, attributes);
      this.#step = String(scope.step());
    }

    /**
     * If even the engine could not be loaded, the author's code block or picture stays.
     * @param {Error & { isDrawn?: boolean }} failure
     * @returns {void}
     */
    #showFailure({ message, isDrawn }) {
      this.#step = "0";
      this.#stepCount = 0;
      if (this.#scope && !isDrawn) {
        this.#scope.fail(message);
      } else if (!this.#scope && !this.querySelector(":not(script)")) {
        this.#frame.root.textContent = `phiscope could not start: ${message}`;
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
