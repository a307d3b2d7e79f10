// Code blocks marked `phiscope` become elements, as documentation tools write them.

const MARKED = ":is(code, pre, div):is(.phiscope, .language-phiscope, .highlight-phiscope)";
const SETTINGS = /^\s*;\s*phiscope:(.*)$/m;
const SETTING = /(?<![\w-])(passes|options|function|step|range|view|theme)=(?:"([^"]*)"|(\S+))/g;

/**
 * The block stays inside the element: it is the input, and what is shown until the element starts.
 * @param {Element} marked
 * @returns {void}
 */
function upgrade(marked) {
  const block = marked.closest("pre") ?? marked;
  const code = block.matches("pre") ? block : block.querySelector("pre");
  if (code && !block.closest("phi-scope") && !block.querySelector("phi-scope")) {
    const element = document.createElement("phi-scope");
    for (const [, name, quoted, bare] of (code.textContent?.match(SETTINGS)?.[1] ?? "").matchAll(SETTING)) {
      element.setAttribute(name, quoted ?? bare);
    }
    block.replaceWith(element);
    element.append(block);
  }
}

/**
 * Upgrades the page's blocks now, and those that scripts add later.
 * @returns {void}
 */
export function watchFences() {
  const upgradeAll = () => document.querySelectorAll(MARKED).forEach(upgrade);
  const holdsBlock = (/** @type {Node} */ node) => node instanceof Element && (node.matches(MARKED) || node.querySelector(MARKED));
  const start = () => {
    upgradeAll();
    const observer = new MutationObserver((changes) => changes.some((change) => [...change.addedNodes].some(holdsBlock)) && upgradeAll());
    observer.observe(document, { childList: true, subtree: true });
  };
  // A block that is still being parsed would lack its last lines.
  if (document.readyState === "loading") {
    document.addEventListener("DOMContentLoaded", start, { once: true });
  } else {
    start();
  }
}
