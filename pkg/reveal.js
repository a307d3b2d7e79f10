// A plugin for reveal.js: a clicker steps the element on the slide, and at its end goes on to the next slide.

import "./phiscope.js";

/**
 * @typedef {object} Deck
 * @property {() => HTMLElement | undefined} getCurrentSlide
 * @property {() => boolean} isOverview
 * @property {() => boolean} isPaused
 * @property {() => void} next
 * @property {() => void} prev
 */

/** @type {Record<string, boolean>} */
const GOES_FORWARD = { ArrowRight: true, PageDown: true, " ": true, ArrowLeft: false, PageUp: false };

export default {
  id: "phiscope",

  /**
   * @param {Deck} deck
   * @returns {void}
   */
  init(deck) {
    const onKey = (/** @type {KeyboardEvent} */ event) => {
      const [forward, elements] = [GOES_FORWARD[event.key], [...(deck.getCurrentSlide()?.querySelectorAll("phi-scope") ?? [])]];
      const isTyping = event.composedPath().some((node) => node instanceof Element && node.matches("input, textarea, select"));
      const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
      if (forward === undefined || !elements.length || isTyping || isModified || deck.isOverview() || deck.isPaused()) {
        return;
      }
      event.preventDefault();
      event.stopPropagation();
      if (forward ? !elements.some((element) => element.next()) : !elements.findLast((element) => element.previous())) {
        deck[forward ? "next" : "prev"]();
      }
    };
    addEventListener("keydown", onKey, { capture: true });
  },
};
