// Measures in Chromium: the engine alone, and an element of 1280×720 with its animations on.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";
import { measurePipeline } from "./pipeline.js";

/** @typedef {import("./inputs.js").Input} Input */
/** @typedef {Pick<Input, "source" | "passes">} Run */
/** @typedef {{ steps: number[], jumps: number[] }} Times */

const PAGE = `<!DOCTYPE html><body style="margin: 0"><script type="module" src="pkg/phiscope.js"></script>`;
/** @type {Record<string, string>} */
const TYPES = { ".js": "text/javascript", ".wasm": "application/wasm", ".css": "text/css" };

/**
 * Runs in the page, and leaves an element there.
 * @param {Run} run
 * @returns {Promise<number[]>}
 */
async function firstPicturesInPage({ source, passes }) {
  const times = [];
  for (let count = 0; count < 5; count++) {
    const element = Object.assign(document.createElement("phi-scope"), { source });
    element.setAttribute("passes", passes);
    element.style.height = "720px";
    const start = performance.now();
    document.body.replaceChildren(element);
    // A long log has a picture before it is ready.
    let isReady = false;
    const ready = element.ready.finally(() => (isReady = true));
    do {
      await new Promise(requestAnimationFrame);
    } while (!isReady && !element.shadowRoot?.querySelector("[data-block]"));
    // A task that is asked for during a frame runs when that has been painted.
    await new Promise((resolve) => setTimeout(resolve));
    times.push(performance.now() - start);
    await ready;
  }
  return times;
}

/**
 * Runs in the page, on the element that is there.
 * @returns {Promise<Times>}
 */
async function stepsInPage() {
  const frame = () => new Promise(requestAnimationFrame);
  // A message posted during a frame arrives when that has been painted.
  const painted = () => frame().then(afterThisFrame);
  const afterThisFrame = () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = resolve;
      port2.postMessage(0);
    });
  /** @type {Times} */
  const times = { steps: [], jumps: [] };
  const element = document.getElementsByTagName("phi-scope")[0];
  const viewer = /** @type {HTMLElement} */ (element.shadowRoot?.querySelector(".viewer"));
  /** The command comes to a picture at rest as a frame begins, so no time is spent waiting for the display. */
  const time = async (/** @type {() => void} */ command) => {
    // Setting the step that is shown ends its animation.
    Object.assign(element, { step: element.step });
    for (let count = 0; count < 4; count++) {
      await frame();
    }
    const start = performance.now();
    command();
    await afterThisFrame();
    while (Number(viewer.dataset.step) !== element.step) {
      await painted();
    }
    return performance.now() - start;
  };
  const press = (/** @type {string} */ key) => () =>
    viewer.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const PLACES = 20;
  /** It has no factor in common with PLACES, so each place is visited once, and out of order. */
  const STRIDE = 7;
  /** The keys below need some steps ahead. */
  const lastTarget = element.stepCount - 4;
  for (let place = 0; place < PLACES; place++) {
    const share = ((place * STRIDE) % PLACES) / PLACES;
    const jump = () => {
      element.step = Math.floor(share * lastTarget) + 1;
    };
    times.jumps.push(await time(jump));
    for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft", "ArrowLeft"]) {
      const before = element.step;
      times.steps.push(await time(press(key)));
      if (element.step === before) {
        throw new Error(`${key} took no step`);
      }
    }
  }
  return times;
}

/** @typedef {() => { time: number, edits: number, bytes: number }} TimedRun */

/**
 * Runs in the page. Promises a function that runs an input in an instance of its own.
 * @param {Input} input
 * @returns {Promise<TimedRun>}
 */
async function engineInPage({ source, passes }) {
  /** @type {typeof import("../pkg/generated/app.js")} */
  const { glue } = await import(new URL("/pkg/generated/app.js", location.href).href);
  const exports = glue();
  const { memory } = await exports.default({ module_or_path: "/pkg/generated/app_bg.wasm" });
  return () => {
    const start = performance.now();
    const edits = exports.opt(source, passes);
    return { edits, time: performance.now() - start, bytes: memory.buffer.byteLength };
  };
}

/**
 * Runs in the page.
 * @param {string} log
 * @returns {Promise<number>} The bytes by which an instance grows until it has the first picture of the log.
 */
async function memoryOfLogInPage(log) {
  /** @type {typeof import("../pkg/element-engine.js")} */
  const { engine } = await import(new URL("/pkg/element-engine.js", location.href).href);
  /** @type {typeof import("../pkg/parts.js")} */
  const { install, partModules } = await import(new URL("/pkg/parts.js", location.href).href);
  const exports = await engine.instance();
  await install(exports, await partModules(["log"]));
  const { memory } = await exports.default({ module_or_path: await engine.module() });
  const before = memory.buffer.byteLength;
  exports.runAhead(log, undefined, "", false);
  return memory.buffer.byteLength - before;
}

/**
 * @typedef {object} Browser
 * @property {string} version
 * @property {(run: Run) => Promise<number[]>} firstPictures
 * @property {() => Promise<Times>} measureSteps
 * @property {(log: string) => Promise<number>} memoryOfLog
 * @property {(input: Input) => Promise<import("playwright-core").JSHandle<TimedRun>>} engineFor
 * @property {(c: string) => Promise<import("./pipeline.js").PipelineTimes>} measurePipeline
 * @property {() => number} downloaded The bytes of the package that have been served, gzipped.
 * @property {() => Promise<void>} close
 */

/** @returns {Promise<Browser>} */
export async function openBrowser() {
  let downloaded = 0;
  const server = createServer(({ url = "" }, response) => {
    const body = extname(url) && existsSync(`dist${url}`) ? readFileSync(`dist${url}`) : undefined;
    response
      .writeHead(200, { "Content-Type": TYPES[extname(url)] ?? "text/html", "Cache-Control": "max-age=3600" })
      .end(body ?? PAGE);
    if (body && url.startsWith("/pkg/")) {
      downloaded += gzipSync(body, { level: 9 }).length;
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(0)));
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking"] });
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  const site = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;
  await page.goto(site);
  return {
    version: browser.version(),
    firstPictures: (run) => page.evaluate(firstPicturesInPage, run),
    measureSteps: () => page.evaluate(stepsInPage),
    memoryOfLog: (log) => page.evaluate(memoryOfLogInPage, log),
    engineFor: (input) => page.evaluateHandle(engineInPage, input),
    measurePipeline: async (c) => {
      await page.goto(`${site}index.html#example=flag.ll`);
      return measurePipeline(page, c);
    },
    downloaded: () => downloaded,
    close: async () => {
      await browser.close();
      server.close();
    },
  };
}
