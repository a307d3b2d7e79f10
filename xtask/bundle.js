// Prepares what the app takes from npm: `node xtask/bundle.js editor`, or `clang FOLDER`.

import { copyFileSync, existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const CLANG = "node_modules/@yowasp/clang";
const [what, folder] = process.argv.slice(2);

if (what === "editor") {
  const banner = { js: "// Holds CodeMirror, by Marijn Haverbeke and others, under the MIT licence." };
  await build({ entryPoints: ["editor/editor.js"], outfile: "pkg/generated/editor.js", bundle: true, minify: true, format: "esm", banner });
} else if (existsSync(CLANG)) {
  // Static hosts seldom compress files of this size. It takes a while, so the result is kept.
  const kept = `target/clang-${JSON.parse(readFileSync(`${CLANG}/package.json`, "utf8")).version}`;
  [kept, folder].forEach((path) => mkdirSync(path, { recursive: true }));
  for (const name of readdirSync(`${CLANG}/gen`).filter((name) => name !== "bundle.js")) {
    if (!existsSync(`${kept}/${name}.bin`)) {
      writeFileSync(`${kept}/${name}.bin`, gzipSync(readFileSync(`${CLANG}/gen/${name}`)));
    }
    copyFileSync(`${kept}/${name}.bin`, `${folder}/${name}.bin`);
  }
  ["gen/bundle.js", "README.md"].forEach((file) => copyFileSync(`${CLANG}/${file}`, `${folder}/${file.replace("gen/", "")}`));
}
