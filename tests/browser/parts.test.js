// The element's WebAssembly comes in parts, each when it is first needed.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { engine } from "../../pkg/element-engine.js";
import { bareExportsOf } from "../../pkg/engine.js";
import { PARTS } from "../../pkg/generated/element-parts.js";
import { CHECKOUT, button, pageTest, read, siteTest } from "./support.js";

/** In bytes, gzipped, with the largest pass. Lower it when the download shrinks. */
const DOWNLOAD_BUDGET = 820_000;
const ELEMENT = `<phi-scope src="examples/traffic-light.ll"></phi-scope>`;
const gzipped = (bytes) => gzipSync(bytes, { level: 9 }).length;

const partsFetchedBy = (page) =>
  page.evaluate(() =>
    performance.getEntriesByType("resource").flatMap(({ name }) => name.match(/parts\/(.*)\.wasm/)?.[1] ?? []),
  );
const change = (page, name, value) =>
  page.locator("phi-scope").evaluate(
    (element, [name, value]) => {
      element.setAttribute(name, value);
      return element.ready;
    },
    [name, value],
  );

async function instanceWith(names) {
  const exports = await engine.instance();
  for (const name of names) {
    await WebAssembly.instantiate(readFileSync(PARTS[name]()), { core: bareExportsOf(exports) });
  }
  return exports;
}

siteTest("an element's download keeps to its budget, whatever its pass", {}, async ({ page, serve }) => {
  const sizeOf = (name) => gzipped(readFileSync(PARTS[name]()));
  const names = Object.keys(PARTS).filter((name) => name !== "all");
  assert.equal(names.sort((a, b) => sizeOf(b) - sizeOf(a))[0], "simplifycfg");

  const element = `<phi-scope src="examples/hex-number.ll" passes="simplifycfg"></phi-scope>`;
  const site = await serve("dist", {
    pages: { "page.html": `<script type="module" src="pkg/phiscope.js"></script>${element}` },
  });
  const bodies = [];
  page.on("request", (request) => {
    if (request.url().includes("/pkg/")) {
      bodies.push(fetch(request.url()).then((response) => response.arrayBuffer()));
    }
  });
  await page.goto(`${site}page.html`);
  await page.locator("[data-pane=after] [data-block]").first().waitFor();
  const size = (await Promise.all(bodies)).reduce((sum, body) => sum + gzipped(body), 0);
  assert(size > DOWNLOAD_BUDGET / 2 && size <= DOWNLOAD_BUDGET, `${size} bytes`);
});

test("each input gives the same trace with only its own parts as with all", async () => {
  const files = ["www/examples/", "www/lessons/", "tests/cases/"].flatMap((folder) =>
    readdirSync(CHECKOUT + folder, { recursive: true }).map((file) => folder + file),
  );
  const sources = files.filter((file) => /\.(ll|log)$/.test(file)).map(read);
  const runs = sources.filter((source) => /^; RUN:|IR Dump/.test(source)).map((source) => [source, undefined, ""]);
  runs.push([read("www/examples/cube.ll"), "loop(loop-unroll-full)", ""]);
  const whole = await instanceWith(["all"]);
  const used = new Set();
  for (const run of runs) {
    const names = whole.partsFor(...run);
    assert.deepEqual((await instanceWith(names)).trace(...run), whole.trace(...run));
    for (const name of names) {
      used.add(name);
    }
  }
  // Step inside takes all parts, and Run it has its own test.
  assert.deepEqual(
    Object.keys(PARTS).filter((name) => !used.has(name)),
    ["all", "inside", "runner"],
  );
  const bare = await instanceWith([]);
  assert.throws(() => bare.trace(read("www/examples/traffic-light.ll"), undefined, ""), WebAssembly.RuntimeError);
});

pageTest("a pass and Run it are fetched when they are first needed, and once", { html: ELEMENT }, async (page) => {
  await page.locator("phi-scope").evaluate((element) => element.ready);
  assert.deepEqual(await partsFetchedBy(page), ["dfa-jump-threading"]);
  await change(page, "passes", "dfa-jump-threading,adce");
  assert.deepEqual(await partsFetchedBy(page), ["dfa-jump-threading", "adce"]);
  await button(page, "Tools").click();
  await button(page, "Run it").click();
  await page.getByText("Same result").waitFor();
  assert.deepEqual(await partsFetchedBy(page), ["dfa-jump-threading", "adce", "runner"]);
});

pageTest("a part that cannot be loaded is named, and is tried again", { html: ELEMENT }, async (page) => {
  await page.route("**/adce.wasm", (route) => route.fulfill({ status: 404 }), { times: 1 });
  await assert.rejects(change(page, "passes", "adce"), /adce.wasm could not be loaded/);
  await page.getByRole("alert").getByText("adce.wasm").waitFor();
  await change(page, "passes", "sccp,adce");
  await page.locator("[data-pane=after] [data-block]").first().waitFor();
});
