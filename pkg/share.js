// What the user takes away: text on the clipboard, a file as it is, a PNG, or a page that plays from disk.

import { fetchOrFail, fetchText } from "./engine.js";
import { PARTS } from "./generated/element-parts.js";
import { deflated, fragmentOfLink, toBase64 } from "./link.js";

const PNG_SCALE = 2;
/** The least of the browsers' limits on a canvas. */
const MAX_PIXELS = 16_000_000;
const MAX_SIDE = 16_000;
/** How long a browser has to begin saving a file. */
const SAVING_MS = 60_000;

/** Runs in the offline page. Its data is JSON, so the user's text is never part of a script. */
const OFFLINE_SCRIPT = `
  import { engine } from "phiscope/element-engine.js";
  import { provideAll } from "phiscope/parts.js";
  const { core, parts, source } = JSON.parse(document.getElementById("data").textContent);
  async function unpack(base64) {
    const packed = await fetch("data:application/octet-stream;base64," + base64);
    return new Response(packed.body.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
  }
  await engine.module(await unpack(core));
  if (parts) {
    provideAll(await unpack(parts));
  }
  const element = document.querySelector("phi-scope");
  element.source = source;
  await import("phiscope/phiscope.js");
  await element.ready;
  element.focus();`;

/**
 * @param {import("./workbench.js").ExportJob["export"]} kind
 * @param {import("./workbench.js").Product} product
 * @returns {Promise<import("./workbench.js").Report>}
 */
export async function deliver(kind, { name, content, text, link }) {
  if (name && content) {
    save(name, kind === "png" ? await pngOf(await content.text()) : content);
    return { sentence: `Saved ${name}.` };
  }
  if (!link) {
    return copy(text ?? "");
  }
  if (kind === "link") {
    return copy(new URL(fragmentOfLink(link), location.href).href);
  }
  const frame = new URL(fragmentOfLink(link), new URL("embed.html", import.meta.url)).href;
  return copy(
    `<iframe src="${escaped(frame)}" title="phiscope" width="100%" height="600" allow="fullscreen"></iframe>`,
  );
}

/**
 * @param {string} text
 * @returns {Promise<import("./workbench.js").Report>}
 */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return { sentence: "Copied." };
  } catch {
    // A site on plain http has no `clipboard`, but may still use the older way.
    const isCopied = copyByCommand(text);
    return isCopied ? { sentence: "Copied." } : { sentence: "Copy the text above.", toCopy: text };
  }
}

/**
 * @param {string} text
 * @returns {boolean}
 */
function copyByCommand(text) {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  const field = Object.assign(document.createElement("textarea"), { value: text });
  // Nothing outside a modal dialog can be selected.
  (document.querySelector("dialog[open]") ?? document.body).append(field);
  field.select();
  const isCopied = document.execCommand("copy");
  field.remove();
  focused?.focus();
  return isCopied;
}

/**
 * @param {string} text
 * @returns {string} For the value of an attribute.
 */
function escaped(text) {
  return text.replaceAll("&", "&amp;").replaceAll('"', "&quot;").replaceAll("<", "&lt;");
}

/**
 * @param {string} name
 * @param {BlobPart} content
 * @returns {void}
 */
export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
}

/**
 * @param {string} svg
 * @returns {Promise<HTMLImageElement>}
 */
async function imageOf(svg) {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  return image;
}

/**
 * @param {string} svg
 * @param {number} width
 * @returns {Promise<ImageBitmap>}
 */
export async function bitmapOf(svg, width) {
  const image = await imageOf(svg);
  const canvas = new OffscreenCanvas(width, Math.round((width * image.height) / image.width));
  // The pixels are going to be read, so they had better not be on the graphics card.
  canvas.getContext("2d", { willReadFrequently: true })?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.transferToImageBitmap();
}

/**
 * @param {string} svg
 * @returns {Promise<Blob>}
 */
export async function pngOf(svg) {
  const image = await imageOf(svg);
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
  // The loop also visits the names that it adds.
  const names = new Set(["phiscope.js"]);
  /** @type {Record<string, string>} */
  const imports = {};
  for (const name of names) {
    const text = await fetchText(new URL(name, import.meta.url));
    for (const [, imported] of text.matchAll(relativeImport)) {
      names.add(imported);
    }
    const rewritten = text.replace(relativeImport, "phiscope/$1");
    imports[`phiscope/${name}`] = `data:text/javascript,${encodeURIComponent(rewritten)}`;
  }
  return imports;
}

/**
 * @param {URL} url
 * @returns {Promise<string>}
 */
async function packedFile(url) {
  const response = await fetchOrFail(url);
  return toBase64(await deflated(await response.blob()));
}

/**
 * @param {import("./link.js").Visit} visit
 * @returns {Promise<string>}
 */
export async function offlinePage({ source, passes, options, function: shown, step, compare, detail }) {
  const core = await packedFile(new URL("generated/element_bg.wasm", import.meta.url));
  const parts = PARTS.all ? await packedFile(PARTS.all()) : undefined;
  const json = (/** @type {object} */ value) => JSON.stringify(value).replaceAll("<", "\\u003c");
  const values = { passes: passes || "verify", options, function: shown, step, compare, detail };
  let attributes = "";
  for (const [name, value] of Object.entries(values)) {
    if (value) {
      attributes += ` ${name}="${escaped(value)}"`;
    }
  }
  return `<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>phiscope</title>
<style>:root { color-scheme: light dark } body { margin: 0 } phi-scope { height: 100dvh }</style>
<script type="importmap">${json({ imports: await inlineModules() })}</script>
<script type="application/json" id="data">${json({ source, core, parts })}</script>
<script type="module">${OFFLINE_SCRIPT}</script>
<phi-scope${attributes}></phi-scope>
</html>
`;
}
