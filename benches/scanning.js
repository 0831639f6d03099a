// How long the office takes to read a result from a tablet's QR code. `benches/run scanning` runs it.

import { test } from "node:test";
import { film, withCamera } from "../tests/browser/film.js";
import { Office } from "../tests/browser/office.js";
import { Tablet, newDevice } from "../tests/browser/tablet.js";
import { LAPTOP, serve, Teacher } from "../tests/browser/teacher.js";

const CHOICES = 30;
/** The code's width in a picture of 1,280: at 60, 50 and 33 cm for one of 10 cm. */
const SIDES = [170, 200, 300];

test("a result by camera", async (t) => {
  const office = new Office();
  const sums = Array.from({ length: CHOICES }, (_, n) => ({
    question: `Twice ${n}?`,
    option_a: 2 * n,
    option_b: "none",
    key: "A",
  }));
  const url = office.form("exam", [...sums, { question: "Why?", type: "essay", limit: 4000 }]);
  console.log(`| essay, characters | frames | ${SIDES.map((side) => `${side} pixels, s`).join(" | ")} |`);
  for (const length of [0, 500]) {
    const tablet = await Tablet.open(await newDevice(t), url);
    await tablet.proctor();
    await tablet.seat(`pupil-${length}`);
    for (let done = 0; done < CHOICES; done += 1) await tablet.answer();
    await tablet.page.locator("textarea").fill("word ".repeat(length / 5));
    await tablet.confirm("Hand in");
    await tablet.proctor();
    await tablet.press("QR code");
    const cells = [length, (await tablet.page.getByText(/^Frame/).innerText()).split(" ").at(-1)];
    for (const side of SIDES) {
      office.write("camera.y4m", await film(tablet, side));
      const browser = await withCamera(t, office.path("camera.y4m"));
      // An office remembers the frames that it has seen, so each trial starts one.
      const own = (await serve(t, office)).address;
      const teacher = await Teacher.open(await browser.newContext(LAPTOP), `${own}collect?exam=.`);
      await teacher.press("Use the camera");
      const start = performance.now();
      const seconds = () => ((performance.now() - start) / 1000).toFixed(1);
      cells.push(
        await teacher.page
          .getByText("✓")
          .waitFor({ timeout: 30_000 })
          .then(seconds, () => "over 30"),
      );
      await browser.close();
    }
    console.log(`| ${cells.join(" | ")} |`);
    await tablet.page.close();
  }
});
