// Measures an element of 1280×720 in Chromium, with its animations on.

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";

/** @typedef {{ firstPicture: number[], steps: number[], jumps: number[] }} Times */

const PAGE = `<!DOCTYPE html><body style="margin: 0"><script type="module" src="pkg/phiscope.js"></script>`;
/** @type {Record<string, string>} */
const TYPES = { ".js": "text/javascript", ".wasm": "application/wasm" };

/**
 * Runs in the page.
 * @param {import("./inputs.js").Input} input
 * @returns {Promise<Times>}
 */
async function measureInPage({ source, passes }) {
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
  const times = { firstPicture: [], steps: [], jumps: [] };
  let element = document.createElement("phi-scope");
  for (let run = 0; run < 5; run++) {
    element = Object.assign(document.createElement("phi-scope"), { source });
    element.setAttribute("passes", passes);
    element.style.height = "720px";
    const start = performance.now();
    document.body.replaceChildren(element);
    await element.ready;
    await painted();
    times.firstPicture.push(performance.now() - start);
  }
  const viewer = /** @type {HTMLElement} */ (element.shadowRoot?.querySelector(".viewer"));
    /** The command comes to a picture at rest as a frame begins, so no time is spent waiting for the display. */
  const time = async (/** @type {() => void} */ command) => {
        // Setting the step that is shown ends its animation.
    Object.assign(element, { step: element.step });
    await frame().then(frame).then(frame).then(frame);
    const start = performance.now();
    command();
    await afterThisFrame();
    while (Number(viewer.dataset.step) !== element.step) {
      await painted();
    }
    return performance.now() - start;
  };
  const press = (/** @type {string} */ key) => () => viewer.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const PLACES = 20;
  for (let place = 0; place < PLACES; place++) {
    times.jumps.push(await time(() => (element.step = Math.floor((((place * 7) % PLACES) / PLACES) * (element.stepCount - 4)) + 1)));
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

/** @returns {Promise<{ version: string, measure: (input: import("./inputs.js").Input) => Promise<Times>, downloaded: () => number, close: () => Promise<void> }>} */
export async function openBrowser() {
  let downloaded = 0;
  const server = createServer(({ url = "" }, response) => {
    const body = url.startsWith("/pkg/") && existsSync(`dist${url}`) ? readFileSync(`dist${url}`) : undefined;
    response.writeHead(200, { "Content-Type": TYPES[extname(url)] ?? "text/html", "Cache-Control": "max-age=3600" }).end(body ?? PAGE);
    downloaded += body ? gzipSync(body, { level: 9 }).length : 0;
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(0)));
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking"] });
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.goto(`http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`);
  return {
    version: browser.version(),
    measure: (input) => page.evaluate(measureInPage, input),
    downloaded: () => downloaded,
    close: () => browser.close().then(() => void server.close()),
  };
}
