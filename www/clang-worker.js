// Compiles C to IR with clang, which `cargo xtask dist` puts into `clang/` with its large files gzipped.

const OPTIONS = ["-S", "-emit-llvm", "-fno-discard-value-names", "-gline-tables-only", "-fno-caret-diagnostics", "-fno-ident", "-w"];
/** Costs are modelled for x86-64. The only C headers at hand are WASI's. */
const TARGET = ["--target=x86_64-unknown-linux-gnu", "-isystem", "/usr/include/wasm32-wasip1", "-D__wasi__"];
const download = fetch;
/** For the progress bar: the files are fetched one after another, so their sum is not known. */
const EXPECTED_BYTES = 27e6;
let received = 0;
let cacheName = "";

/**
 * Files of this size are too large for the browser's own cache.
 * @param {URL | RequestInfo} url
 * @returns {Promise<Response>}
 */
async function fetchUnpacked(url) {
  const [file, cache] = [`${url}.bin`, await globalThis.caches?.open(cacheName).catch(() => undefined)];
  const kept = await cache?.match(file);
  const response = kept ?? (await download(file));
  if (!response.ok || !response.body) {
    throw new Error(`${file} could not be loaded`);
  }
  if (!kept) {
    cache?.put(file, response.clone()).catch(() => {});
  }
  const counter = new TransformStream({
    transform(chunk, stream) {
      received += chunk.length;
      postMessage({ progress: Math.min(received / EXPECTED_BYTES, 1) });
      stream.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip")), { headers: { "content-type": "application/wasm" } });
}

globalThis.fetch = fetchUnpacked;
// The package would log each chunk that it loads.
console.log = () => {};

addEventListener("message", async (/** @type {MessageEvent<string>} */ { data }) => {
  const decoder = new TextDecoder();
  let errors = "";
  const stderr = (/** @type {Uint8Array | null} */ bytes) => void (errors += bytes ? decoder.decode(bytes, { stream: true }) : "");
  try {
    /** @type {typeof import("@yowasp/clang") & { version: string }} */
    const { commands, version } = await import(new URL("clang/bundle.js", import.meta.url).href).catch(() => {
      throw new Error("This site was built without clang. Compile with the command above, and paste the IR.");
    });
    cacheName = `phiscope-clang-${version}`;
    const files = await commands.clang([...OPTIONS, ...TARGET, "input.c", "-o", "input.ll"], { "input.c": data }, { stderr });
    postMessage({ ir: files?.["input.ll"] });
  } catch (error) {
    postMessage({ errors: errors || /** @type {Error} */ (error).message });
  }
});
