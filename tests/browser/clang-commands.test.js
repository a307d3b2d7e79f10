// The commands for clang, against a stand-in for it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { optimise } from "../../www/clang-commands.js";

test("a log that passes its limit stops the compiler there", async () => {
  const megabyte = new TextEncoder().encode(" ".repeat(1 << 20));
  let longest = 0;
  const clang = {
    Exit: class extends Error {},
    async runLLVM(command, files, { stderr }) {
      for (let count = 1; command.includes("-print-changed") && count <= 100; count++) {
        longest = Math.max(longest, count);
        stderr(megabyte);
      }
    },
  };
  const request = { text: "define void @f() {\n  ret void\n}", language: "ir", build: { level: "O2" } };
  const { errors } = await optimise(clang, request, () => {});
  assert.match(errors, /longer than 64 MiB/);
  assert.equal(longest, 65);
});
