// For site builders that can add only classic scripts.

import(new URL("phiscope.js", /** @type {HTMLScriptElement} */ (document.currentScript).src).href);
