// Gives seeded sittings on the WebAssembly module inside a page, for tests/src/tablet to compare with the host.
// `node sittings.js PAGE COUNT` prints each sitting's result code, and the questions that it showed.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { Engine } from "../../host/kiosk/page/scripts/engine.js";

const [page, count] = [readFileSync(process.argv[2], "utf8"), Number(process.argv[3])];
const embedded = (/** @type {string} */ id) => page.split(`id="${id}">`)[1].split("</script>")[0];
const engine = await Engine.compile(embedded("module"));
for (const [, piece] of page.matchAll(/class="bank">([^<]*)/g)) engine.addToBank(piece);
engine.load(JSON.parse(embedded("contents")));
engine.unlock("", { records: [] });

for (let seed = 0; seed < count; seed += 1) {
  const random = [...createHash("sha512").update(String(seed)).digest()];
  const start = { examinee: `s${seed}`, entropy: random.slice(0, 32), extraSeconds: 0, unixTime: 0 };
  engine.apply(0, { start });
  const shown = [];
  for (let screen = engine.screen(); screen.kind === "question"; screen = engine.screen()) {
    const options = screen.answer.lists[0].map(({ text }) => text);
    shown.push(screen.wording.text.join(""));
    // From never right to always right. The tests' wording puts the key last in the alphabet.
    const luck = random[screen.number % 64];
    const key = options.indexOf(options.toSorted().at(-1) ?? "");
    engine.apply(0, { choose: luck < (seed % 9) * 32 ? key : (key + 1 + (luck % 2)) % options.length });
  }
  console.log(JSON.stringify({ code: engine.resultCode(1), shown }));
  const [{ sitting, revision }] = engine.sittings().sittings;
  engine.apply(0, "dismiss");
  engine.apply(0, { confirmExport: { sitting, revision } });
  engine.apply(0, "erase");
  engine.takeChanges();
}
