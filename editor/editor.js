// The app's code editor. `xtask/bundle.js` packs it with CodeMirror into `pkg/generated/editor.js`.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorView, highlightActiveLineGutter, keymap, lineNumbers } from "@codemirror/view";
import { HIGHLIGHTING, LANGUAGES } from "./languages.js";

/** @typedef {{ line: number, column: number, message: string }} Fault */

const THEME = EditorView.theme({
  "&": { height: "100%", color: "var(--ink)" },
  ".cm-scroller": { font: "13px/20px var(--mono)", fontVariantLigatures: "none" },
  ".cm-content": { caretColor: "var(--ink)" },
  ".cm-gutters": { border: "0", background: "var(--canvas)", color: "var(--muted)" },
  ".cm-activeLineGutter": { background: "none", color: "var(--ink)" },
  ".cm-tooltip": { background: "var(--surface)" },
  ".faulty": { background: "var(--alarm-tint)" },
});

/**
 * In a shadow root CodeMirror adopts its styles, which a strict Content-Security-Policy allows.
 * @param {HTMLElement} holder
 * @param {"C" | "LLVM IR"} language
 * @param {(text: string) => void} onChange
 * @returns {{ show: (text: string, faults: Fault[]) => void, destroy: () => void }}
 */
export function mount(holder, language, onChange) {
  let [known, marked] = ["", ""];
  const view = new EditorView({
    parent: holder.shadowRoot ?? holder.attachShadow({ mode: "open" }),
    extensions: [
      [THEME, lineNumbers(), highlightActiveLineGutter(), history(), bracketMatching(), LANGUAGES[language], syntaxHighlighting(HIGHLIGHTING)],
      // Ctrl+Enter runs the text.
      keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": language, tabindex: "0" }),
      EditorView.updateListener.of(({ state, transactions }) => transactions.some((change) => change.docChanged && !change.isUserEvent("show")) && onChange((known = state.doc.toString()))),
    ],
  });
  view.focus();
  return {
    show(text, faults) {
      if (text !== known) {
        known = text;
        view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text }, userEvent: "show" });
      }
      if (marked !== JSON.stringify(faults)) {
        marked = JSON.stringify(faults);
        const diagnostics = faults.map(({ line, column, message }) => {
          const { from, to, text: code } = view.state.doc.line(Math.min(line, view.state.doc.lines));
          const start = from + [...code].slice(0, column - 1).join("").length;
          return { from: start < to ? start : from, to, message, markClass: "faulty", severity: /** @type {const} */ ("error") };
        });
        view.dispatch(setDiagnostics(view.state, diagnostics));
        diagnostics.slice(0, 1).forEach(({ from }) => view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) }));
        view.focus();
      }
    },
    destroy: () => view.destroy(),
  };
}
