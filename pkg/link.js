// Links. All that they hold is in the fragment, which a browser sends to no server.

/**
 * @typedef {object} Visit
 * @property {string} source
 * @property {string} [c] The C that the source was compiled from.
 * @property {string} passes
 * @property {string} options
 * @property {string} [example] The file of the example that the source came from.
 * @property {string} [function]
 * @property {string} [step] A phase and a place in it.
 */

const VERSION = 1;
/** Browsers refuse addresses of about 2 MB. */
const MAX_PACKED = 1_000_000;
const MAX_UNPACKED = 64 << 20;
const DAMAGED = "This link is damaged: part of it is missing or was changed. Ask for it again, and copy all of it.";

/**
 * @param {Uint8Array} bytes
 * @returns {string}
 */
export function toBase64(bytes) {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/**
 * The zlib format has a checksum, which is how a damaged link is known.
 * @param {BlobPart} content
 * @returns {Promise<Uint8Array>}
 */
export async function deflated(content) {
  return new Uint8Array(await new Response(new Blob([content]).stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer());
}

/**
 * @param {string} source
 * @returns {Promise<string>}
 */
export async function pack(source) {
  const packed = toBase64(await deflated(source)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  if (packed.length > MAX_PACKED || source.length > MAX_UNPACKED / 4) {
    throw new RangeError("This IR is too large for a link. Share it as one HTML file instead.");
  }
  return packed;
}

/**
 * @param {string} packed
 * @returns {Promise<string>}
 */
function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (character) => character.charCodeAt(0));
  let size = 0;
  /** @type {TransformStream<Uint8Array, Uint8Array>} */
  const limit = new TransformStream({
    transform: (chunk, stream) => ((size += chunk.length) > MAX_UNPACKED ? stream.error() : stream.enqueue(chunk)),
  });
  const text = new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit)).text();
  return text.catch((cause) => Promise.reject(size > MAX_UNPACKED ? new RangeError(`This link holds more than ${MAX_UNPACKED >> 20} MiB of IR, which is past the limit.`) : cause));
}

/**
 * The IR comes last, so that a link that is cut off anywhere fails its checksum.
 * @param {Omit<Visit, "source">} visit
 * @param {string} packed The source, from {@link pack}.
 * @param {string} [c] The C, likewise.
 * @returns {string}
 */
export function fragmentOf({ example, passes, options, function: shown, step }, packed, c) {
  const fields = Object.entries({ v: VERSION, example, passes, options, function: shown, step, c, ir: packed });
  return `#${new URLSearchParams(fields.filter(([, value]) => value).map(([name, value]) => [name, String(value)]))}`;
}

/**
 * Rejects with a message for the user.
 * @param {string} fragment
 * @returns {Promise<Visit>}
 */
export async function visitOf(fragment) {
  const fields = new URLSearchParams(fragment.slice(1));
  const [version, packed, passes = "", options = "", example, shown, step] = ["v", "ir", "passes", "options", "example", "function", "step"].map(
    (name) => fields.get(name) ?? undefined,
  );
  if (Number(version) > VERSION) {
    throw new Error(`This link was made by a newer phiscope (link version ${version}). Open it in a current one.`);
  }
  try {
    if (version !== String(VERSION) || !packed) {
      throw new SyntaxError("a field is missing");
    }
    const c = fields.get("c");
    return { source: await unpack(packed), c: c ? await unpack(c) : "", passes, options, example, function: shown, step };
  } catch (cause) {
    throw cause instanceof RangeError ? cause : new Error(DAMAGED, { cause });
  }
}
