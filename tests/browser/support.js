// Serves dist/ under a sub-path with a strict Content-Security-Policy, and opens it in Chromium.

import assert from "node:assert/strict";
import { accessSync, constants, readFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
const BASE = "/any/path/";
const POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'; style-src 'self'; img-src 'self'";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };

export function read(file) {
  return readFileSync(path.join(CHECKOUT, file), "utf8");
}

function isOnPath(name) {
  return process.env.PATH.split(path.delimiter)
    .map((folder) => path.join(folder, name))
    .find((file) => {
      try {
        accessSync(file, constants.X_OK);
        return true;
      } catch {
        return false;
      }
    });
}

/** A reason to skip, if a program is missing. */
export function missing(...programs) {
  const absent = programs.find((name) => !isOnPath(name));
  assert(!(absent && process.env.PHISCOPE_REQUIRE_TOOLS), `${absent} is not on PATH`);
  return absent ? `${absent} is not on PATH` : false;
}

const executablePath = process.env.CHROMIUM ?? ["chromium", "chromium-browser", "google-chrome"].map(isOnPath).find(Boolean);
const noBrowser = executablePath ? false : missing("chromium");
let browser;
let embedding = "";

const server = createServer((request, response) => {
  const file = new URL(request.url, "http://localhost").pathname.slice(BASE.length) || "index.html";
  try {
    const body = file === "embedding.html" ? embedding : readFileSync(path.join(CHECKOUT, "dist", file));
    response.writeHead(200, { "Content-Type": TYPES[path.extname(file)] ?? "text/plain", "Content-Security-Policy": POLICY });
    response.end(body);
  } catch {
    response.writeHead(404).end();
  }
});

before(async () => {
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const args = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
  browser = noBrowser ? undefined : await chromium.launch({ executablePath, args });
});

after(async () => {
  await browser?.close();
  server.close();
});

/**
 * A test on the app or, with `html`, on a page that embeds the element.
 * It also fails on a script error, a blocked resource, or a request that leaves the site.
 */
export function pageTest(name, { html, skip, ...context }, body) {
  test(name, { skip: noBrowser || skip }, async () => {
    const site = `http://127.0.0.1:${server.address().port}${BASE}`;
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, reducedMotion: "reduce", ...context });
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (entry) => entry.type() === "error" && !/status of 404/.test(entry.text()) && problems.push(entry.text()));
    page.on("request", (request) => !request.url().startsWith(site) && problems.push(request.url()));
    try {
      embedding = `<!DOCTYPE html><meta charset="utf-8"><link rel="icon" href="icon.svg">
        <script type="module" src="pkg/phiscope.js"></script>${html}`;
      await page.goto(html ? `${site}embedding.html` : site);
      await page.locator(".viewer").first().waitFor();
      await (html ? undefined : page.locator("[data-block]").first().waitFor());
      await body(page);
      assert.deepEqual(problems, []);
    } finally {
      await page.close();
    }
  });
}

export function blocks(page, pane = "after") {
  return page.locator(`[data-pane=${pane}] [data-block]`).evaluateAll((all) => all.map((block) => block.dataset.block).sort());
}

export async function step(page) {
  return Number(await page.locator(".viewer").getAttribute("data-step"));
}

export async function press(page, key, times = 1) {
  for (let count = 0; count < times; count++) {
    await page.keyboard.press(key);
  }
}
