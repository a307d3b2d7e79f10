// Long inputs and large graphs, and the size of the download.

import assert from "node:assert/strict";
import { inputs } from "../../bench/inputs.js";
import { block, blocks, button, editorText, pageTest, paste, press, read, siteTest, step } from "./support.js";

const SMALL = read("www/examples/traffic-light.ll");
const [LEXER, MODULE] = ["threading, 1000 blocks", "threading, 100000 lines"].map(
  (wanted) => inputs(() => "").find(({ name }) => name === wanted).source,
);
const ELEMENT = `<phi-scope passes="dfa-jump-threading" src="examples/traffic-light.ll"></phi-scope>`;

const load = (page, source) =>
  page
    .locator("phi-scope")
    .evaluate((element, source) => Object.assign(element, { source }).ready.then(() => element.stepCount), source);
const stepsOf = (page, source) =>
  page.evaluate(
    async (source) => (await (await import("./pkg/phiscope.js")).trace(source, "dfa-jump-threading")).steps.length,
    source,
  );

function countWorkers(page) {
  const workers = [];
  page.on("worker", (worker) => workers.push(worker.url()));
  return workers;
}

pageTest("an element runs a long input in a worker, and a short one again without", { html: ELEMENT }, async (page) => {
  const workers = countWorkers(page);
  assert.equal(await load(page, LEXER), await stepsOf(page, LEXER));
  await page.getByLabel("Next step").click();
  assert.equal(await step(page), 1);
  assert.equal(await load(page, SMALL), await stepsOf(page, SMALL));
  assert.deepEqual([workers.length, await page.locator(".viewer").count(), (await blocks(page)).length], [1, 1, 8]);
  await assert.rejects(load(page, `${LEXER}define void @cut() {`), /ends inside/);
});

pageTest("an element's run can be cancelled", { html: ELEMENT }, async (page) => {
  const refused = assert.rejects(load(page, MODULE), /cancelled/);
  await page.getByText(/\d steps recorded/).waitFor();
  await button(page, "Cancel").click();
  await refused;
  assert((await load(page, SMALL)) > 0);
});

siteTest(
  "from another origin the worker starts from a blob, and where that is forbidden the page does the work",
  {},
  async ({ page, serve }) => {
    const home = await serve("dist", { headers: { "Access-Control-Allow-Origin": "*" } });
    const { origin } = new URL(home);
    const [pages, workers] = [
      {
        "index.html": `<script type="module" src="${home}pkg/phiscope.js"></script><phi-scope passes="dfa-jump-threading"></phi-scope>`,
      },
      countWorkers(page),
    ];
    const strict = `default-src 'none'; script-src ${origin} 'wasm-unsafe-eval'; connect-src ${origin}`;
    await page.goto(
      await serve("docs", { pages, headers: { "Content-Security-Policy": `${strict}; worker-src blob: ${origin}` } }),
    );
    const count = await load(page, LEXER);
    assert.deepEqual([count > 100, workers.map((url) => url.slice(0, 5))], [true, ["blob:"]]);

    // The browser reports the refusal on its console.
    page.context().removeAllListeners("console");
    await page.goto(await serve("docs", { pages, headers: { "Content-Security-Policy": strict } }));
    assert.equal(await load(page, LEXER), count);
  },
);

pageTest("the app keeps its settings for a long input, and reloads it at the same step", {}, async (page) => {
  await button(page, "Single").click();
  await paste(page, LEXER);
  await page.getByLabel("Function").getByText("@f0").waitFor({ state: "attached" });
  await press(page, "PageDown", 2);
  const reached = await step(page);
  assert.deepEqual([reached > 1, await page.locator(".viewer").count(), await blocks(page, "before")], [true, 1, []]);
  await page.waitForTimeout(400);
  await page.reload();
  await page.locator(`.viewer[data-step="${reached}"]`).waitFor();
  await page.goBack();
  await block(page, "while.body.jt0").waitFor();
});

pageTest("cancelling in the app keeps the text", {}, async (page) => {
  await paste(page, MODULE);
  await button(page, "Cancel").click();
  await page.getByText("The run was cancelled").waitFor();
  assert.match(await editorText(page), /^define i32 @f0/);
});

pageTest("a large graph is drawn in part, and its minimap moves the camera", { html: ELEMENT }, async (page) => {
  await load(page, LEXER);
  assert.deepEqual(
    [await blocks(page), await page.locator("[data-pane=after] .low-detail-blocks path").count()],
    [[], 1],
  );
  await page.locator("phi-scope").evaluate((element) => void (element.step = "Copy paths:40"));
  const [near, map] = [await blocks(page), page.locator(".minimap")];
  assert(near.length > 0 && near.length < 200, `${near.length} blocks`);
  assert((await page.locator(".contents button").count()) < 150);
  const view = () => page.locator("[data-pane=after] .graph").getAttribute("viewBox");
  const before = await view();
  await map.click({ position: { x: 3, y: 3 } });
  assert.notEqual(await view(), before);
});

pageTest(
  "a long log shows its start while the rest is read, and goes on from there",
  { html: ELEMENT },
  async (page) => {
    const dump = (number) =>
      `; *** IR Dump After InstCombinePass on f ***\ndefine i32 @f() {\nfirst:\n  ret i32 ${number}\n}\n`;
    const log = Array.from({ length: 8000 }, (_, number) => dump(number)).join("");
    let release;
    const released = new Promise((resolve) => (release = resolve));
    await page.context().route("**/worker.js", (route) => released.then(() => route.continue()));
    await page.evaluate((source) => {
      document.body.replaceChildren(Object.assign(document.createElement("phi-scope"), { source }));
    }, log);
    await block(page, "first").waitFor();
    assert(await page.locator(".counter").isHidden());
    await page.getByLabel("Next step").click();
    assert.equal(await step(page), 1);
    release();
    const place = await page
      .locator("phi-scope")
      .evaluate((element) => element.ready.then(() => [element.step, element.stepCount]));
    assert.deepEqual(place, [1, 7999]);
    assert(await page.locator(".counter").isVisible());
    assert.equal(await page.locator(".viewer").count(), 1);
  },
);
