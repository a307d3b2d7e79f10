// Prints Markdown tables, a row at a time.

/**
 * @param {number} value
 * @returns {string}
 */
export function figure(value) {
  return value.toLocaleString("en", { maximumFractionDigits: value < 20 ? 1 : 0 });
}

/**
 * @param {(string | number)[]} cells
 * @returns {void}
 */
export function row(...cells) {
  const texts = cells.map((cell) => (typeof cell === "number" ? figure(cell) : cell));
  console.log(`| ${texts.join(" | ")} |`);
}

/**
 * @param {string} first
 * @param {string[]} others Their columns are aligned to the right.
 * @returns {void}
 */
export function heading(first, ...others) {
  console.log();
  row(first, ...others);
  console.log(`|---|${"--:|".repeat(others.length)}`);
}
