// Files for the user to keep: as they are, as a PNG, or as a page that plays from disk.

import { fetchText } from "./engine.js";
import { deflated, toBase64 } from "./link.js";

const PNG_SCALE = 2;
/** The least of the browsers' limits on a canvas. */
const MAX_PIXELS = 16_000_000;
const MAX_SIDE = 16_000;

/** Runs in the offline page. Its data is JSON, so the user's text is never part of a script. */
const OFFLINE_SCRIPT = `
  import { engine } from "phiscope/element-engine.js";
  const { wasm, source } = JSON.parse(document.getElementById("data").textContent);
  const packed = await fetch("data:application/octet-stream;base64," + wasm);
  await engine.module(await new Response(packed.body.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer());
  const element = document.querySelector("phi-scope");
  element.source = source;
  await import("phiscope/phiscope.js");
  await element.ready;
  element.focus();`;

/**
 * @param {string} name
 * @param {BlobPart} content
 * @returns {void}
 */
export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} svg
 * @returns {Promise<Blob>}
 */
export async function pngOf(svg) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const { width, height } = image;
  const scale = Math.min(PNG_SCALE, Math.sqrt(MAX_PIXELS / (width * height)), MAX_SIDE / Math.max(width, height));
  const canvas = new OffscreenCanvas(width * scale, height * scale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

/**
 * The package's modules as an import map, in which `./x.js` has become `phiscope/x.js`.
 * @returns {Promise<Record<string, string>>}
 */
async function inlineModules() {
  const relativeImport = /(?<=^(?:import|export) .* from ")\.\/([^"]+)/gm;
  const [names, imports] = [new Set(["phiscope.js"]), /** @type {Record<string, string>} */ ({})];
  for (const name of names) {
    const text = await fetchText(new URL(name, import.meta.url));
    [...text.matchAll(relativeImport)].forEach((match) => names.add(match[1]));
    imports[`phiscope/${name}`] = `data:text/javascript,${encodeURIComponent(text.replace(relativeImport, "phiscope/$1"))}`;
  }
  return imports;
}

/**
 * @param {import("./link.js").Visit} visit
 * @returns {Promise<string>}
 */
export async function offlinePage({ source, passes, options, function: shown }) {
  const module = await fetch(new URL("generated/element_bg.wasm", import.meta.url));
  const json = (/** @type {object} */ value) => JSON.stringify(value).replaceAll("<", "\\u003c");
  const element = new DOMParser().parseFromString("<phi-scope></phi-scope>", "text/html").body.children[0];
  Object.entries({ passes: passes || "verify", options, function: shown }).forEach(([name, value]) => value && element.setAttribute(name, value));
  return `<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>phiscope</title>
<style>:root { color-scheme: light dark } body { margin: 0 } phi-scope { height: 100dvh }</style>
<script type="importmap">${json({ imports: await inlineModules() })}</script>
<script type="application/json" id="data">${json({ source, wasm: toBase64(await deflated(await module.blob())) })}</script>
<script type="module">${OFFLINE_SCRIPT}</script>
${element.outerHTML}
</html>
`;
}
