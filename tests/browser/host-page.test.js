// The element among what real pages do.

import assert from "node:assert/strict";
import { blocks, pageTest, press, siteTest, step } from "./support.js";

const ELEMENT = '<phi-scope src="examples/traffic-light.ll"></phi-scope>';
const [LIGHT, DARK] = ["rgb(247, 248, 250)", "rgb(17, 19, 24)"];

function ready(page) {
  return page.locator("phi-scope").evaluate((element) => element.ready);
}

async function untilCanvasIs(page, colour) {
  const stage = await page.locator(".stage").elementHandle();
  await page.waitForFunction(([stage, colour]) => getComputedStyle(stage).backgroundColor === colour, [stage, colour]);
}

const thirty = `${ELEMENT.repeat(14)}<phi-scope><pre>define oops</pre></phi-scope>${ELEMENT.repeat(15)}`;

pageTest(
  "thirty elements share one download, start as they come into view, and fail alone",
  { html: thirty },
  async (page) => {
    assert((await page.locator(".viewer").count()) <= 2);
    for (const element of await page.locator("phi-scope").all()) {
      await element.scrollIntoViewIfNeeded();
      await element.locator("[data-pane=after] [data-block], [role=alert]").first().waitFor();
    }
    assert.deepEqual(
      [await page.locator(".viewer:has([data-block])").count(), await page.getByRole("alert").count()],
      [29, 1],
    );
    const downloads = await page.evaluate(
      () => performance.getEntriesByType("resource").filter(({ name }) => name.endsWith("element_bg.wasm")).length,
    );
    assert.equal(downloads, 1);
    await page.locator(".caption").last().click();
    await press(page, "ArrowRight");
    assert.deepEqual(await page.locator("phi-scope").evaluateAll((all) => all.map((element) => element.step)), [
      ...Array(29).fill(0),
      1,
    ]);
  },
);

const HOSTILE = `
  body.hostile, .hostile * { font: italic 40px/3 serif !important; color: #b00 !important; letter-spacing: 9px !important; direction: rtl;
    text-transform: uppercase !important; white-space: pre !important; fill: lime; stroke: lime; --hue: lime; --tint: lime; --stroke: lime; --ink: lime }
  .hostile :is(div, p, svg, button, code, rect, .viewer) { display: none !important }
  html { font-size: 3px }  phi-scope { position: absolute; inset: 0 auto auto 0; width: 1100px }`;

pageTest(
  "a page's styles do not leak in, nor the element's out",
  { html: `${ELEMENT}<p class="caption">Text</p>`, style: HOSTILE },
  async (page) => {
    await page
      .locator("phi-scope")
      .evaluate(async (element) => Object.assign(await element.ready.then(() => element), { step: 16 }));
    assert.equal(await page.locator("body > p").evaluate((outside) => getComputedStyle(outside).display), "block");
    const looks = () =>
      page.locator(".viewer *").evaluateAll((all) =>
        all.map((part) => {
          const { font, color, fill, stroke, display, direction, letterSpacing, textTransform, whiteSpace } =
            getComputedStyle(part);
          return [
            JSON.stringify(part.getBoundingClientRect()),
            font,
            color,
            fill,
            stroke,
            display,
            direction,
            letterSpacing,
            textTransform,
            whiteSpace,
          ].join();
        }),
      );
    await page.locator(".viewer[data-step='16']").waitFor();
    const calm = await looks();
    await page.evaluate(() => document.body.classList.add("hostile"));
    assert.deepEqual(await looks(), calm);
  },
);

const THEMES =
  "body.night { color: oklch(0.9 0.01 260); background: #123 } body.brand { --phiscope-canvas: rgb(1, 2, 3) }";

pageTest(
  "it follows the page's theme, not the system's, and takes custom properties",
  { html: ELEMENT, style: THEMES, colorScheme: "dark" },
  async (page) => {
    for (const [className, canvas] of [
      ["", LIGHT],
      ["night", DARK],
      ["", LIGHT],
      ["brand", "rgb(1, 2, 3)"],
    ]) {
      await page.evaluate((className) => Object.assign(document.body, { className }) && undefined, className);
      await untilCanvasIs(page, canvas);
    }
  },
);

pageTest(
  "it works in a tab that was hidden",
  { html: `<phi-scope></phi-scope><div hidden>${ELEMENT}</div>` },
  async (page) => {
    await page.evaluate(() => document.querySelector("phi-scope").remove());
    await ready(page);
    await page.evaluate(() => Object.assign(document.querySelector("div"), { hidden: false }) && undefined);
    await page.waitForFunction(() => {
      const root = document.querySelector("phi-scope").shadowRoot;
      return root.querySelector("[data-pane=after] svg.graph").clientWidth > 490;
    });
    const [pane, block] = await Promise.all(
      ["[data-pane=after]", "[data-pane=after] [data-block=entry]"].map((part) => page.locator(part).boundingBox()),
    );
    assert(block.width > 30 && block.x > pane.x && block.x + block.width < pane.x + pane.width);
  },
);

pageTest(
  "it survives being moved, and frees its memory when it is removed",
  { html: `${ELEMENT}<div></div>` },
  async (page) => {
    const sizes = await page.evaluate(async () => {
      const { memory } = await (await (await import("./pkg/element-engine.js")).engine.shared()).default();
      const [element, sizes] = [document.querySelector("phi-scope"), []];
      await element.ready;
      element.step = 7;
      document.querySelector("div").append(element);
      for (let round = 0; round < 40; round++) {
        const other = Object.assign(document.createElement("phi-scope"), {
          source: element.source + ";".repeat(25_000),
        });
        document.body.append(other);
        await other.ready;
        other.remove();
        await new Promise((resolve) => setTimeout(resolve, 5));
        sizes.push(memory.buffer.byteLength);
      }
      element.remove();
      await new Promise((resolve) => setTimeout(resolve, 5));
      sizes.push(element.shadowRoot.querySelectorAll(".viewer").length);
      document.body.append(element);
      await element.ready;
      return sizes;
    });
    // Kept inputs would take 750 KB. The allocator may take a page or two.
    assert.deepEqual(
      [sizes[39] - sizes[9] < 300_000, sizes[40], await step(page), (await blocks(page)).length],
      [true, 0, 7, 9],
    );
  },
);

siteTest("it works from another origin under the strict policy", {}, async ({ page, serve }) => {
  const home = await serve("dist", { headers: { "Access-Control-Allow-Origin": "*" } });
  const { origin } = new URL(home);
  const policy = `default-src 'none'; script-src ${origin} 'wasm-unsafe-eval'; connect-src ${origin}`;
  const html = `<!DOCTYPE html><script type="module" src="${home}pkg/phiscope.js"></script><phi-scope src="${home}examples/flag.ll"></phi-scope>`;
  await page.goto(
    await serve("docs", { pages: { "index.html": html }, headers: { "Content-Security-Policy": policy } }),
  );
  await page.getByLabel("Next step").click();
  assert.deepEqual([await step(page), (await blocks(page)).length], [1, 7]);
  await untilCanvasIs(page, LIGHT);
});

const TALL = "body { margin: 0; height: 3000px }";

pageTest("the wheel scrolls the page", { html: ELEMENT, style: TALL }, async (page) => {
  await ready(page);
  await page.locator("[data-pane=after]").hover();
  await page.mouse.wheel(0, 100);
  await page.waitForFunction(() => scrollY === 100);
});

const PHONE = { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true };

pageTest(
  "on a phone everything fits, a tap steps, and two fingers zoom",
  { html: ELEMENT, style: TALL, ...PHONE },
  async (page) => {
    await page.getByLabel("Next step").tap();
    assert.deepEqual([await step(page), await blocks(page, "before")], [1, []]);
    const edges = await page
      .locator("button:visible, select:visible, .caption")
      .evaluateAll((all) => all.map((part) => part.getBoundingClientRect().right));
    assert(Math.max(...edges) <= 360);
    const width = async () => Number((await page.locator("svg.graph").getAttribute("viewBox")).split(" ")[2]);
    const [before, touch] = [await width(), await page.context().newCDPSession(page)];
    for (const [type, reach] of [
      ["touchStart", 20],
      ["touchMove", 50],
      ["touchMove", 100],
    ]) {
      await touch.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: [-reach, reach].map((offset, id) => ({ x: 180 + offset, y: 250, id })),
      });
    }
    await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    assert((await width()) < before / 1.5);
  },
);

const PHASES = '<phi-scope src="examples/traffic-light.ll" range="Copy paths" step="Copy paths:3"></phi-scope>';

pageTest(
  "it takes phases for steps, goes full screen, and opens its step in the app",
  { html: PHASES },
  async (page) => {
    await ready(page);
    const [shown, sentence] = [await step(page), await page.locator(".what").innerText()];
    assert.match(await page.locator(".counter").innerText(), /^Step 2 of/);
    await page.getByLabel("Full screen").click();
    await page.locator("phi-scope:fullscreen").waitFor();
    await page.getByLabel("Full screen").click();
    const [app] = await Promise.all([page.context().waitForEvent("page"), page.getByLabel("Open in the app").click()]);
    await app.locator("[data-pane=after] [data-block]").first().waitFor();
    assert.deepEqual([await step(app), await app.locator(".what").innerText()], [shown, sentence]);
  },
);
