// A long log's first picture need not wait for the rest of it.

const BANNER = "*** IR Dump ";
/** A shorter log is read about as soon as a worker starts. */
const LONG_LOG = 512 << 10;
/** The start holds a few dumps, and must be read without a pause that shows. */
const MIN_START = 16 << 10;
const MAX_START = 256 << 10;

/**
 * @param {string} text
 * @returns {string | undefined} The whole dumps that a long log begins with.
 */
export function startOfLog(text) {
  if (text.length < LONG_LOG) {
    return undefined;
  }
  const head = text.slice(0, MAX_START);
  const nextBanner = head.indexOf(BANNER, Math.max(MIN_START, head.indexOf(BANNER) + 1));
  return nextBanner < 0 ? undefined : head.slice(0, head.lastIndexOf("\n", nextBanner) + 1);
}
