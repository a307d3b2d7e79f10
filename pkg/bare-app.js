// The app without examples, to which an element's "Open" button leads.

import { startApp } from "./app.js";

await startApp([]);
