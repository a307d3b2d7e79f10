// A long log's first picture need not wait for the rest of it.

const BANNER = "*** IR Dump ";
/** A shorter log is read about as soon as a worker starts. */
const LONG_LOG = 512 << 10;
/** The start holds a few functions, and must be read without a pause that shows. */
const MIN_START = 16 << 10;
const MAX_START = 256 << 10;

/**
 * The first dump alone may be a whole module, so the start ends with a function, and not with a dump.
 * @param {string} text
 * @returns {string | undefined} What a long log begins with.
 */
export function startOfLog(text) {
  const head = text.slice(0, MAX_START);
  const firstBanner = head.indexOf(BANNER);
  if (text.length < LONG_LOG || firstBanner < 0) {
    return undefined;
  }
  const functionEnd = "\n}";
  const end = head.indexOf(functionEnd, firstBanner + MIN_START);
  return end < 0 ? undefined : head.slice(0, end + functionEnd.length);
}
