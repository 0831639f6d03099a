// What a class with a hub survives.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { answer, Classroom, Network } from "./classroom.js";
import { PASSPHRASE } from "./office.js";
import { Tablet } from "./tablet.js";

const DELIVERED = "The teacher has the result";

test("the hub is killed and restarted, and then the network goes for the rest of the exam", async (t) => {
  const room = await Classroom.open(t);
  const tablet = await room.seat();
  await tablet.answer();
  await room.teacher.press("Add time: Annabel");
  await room.rowShows("Annabel", "15");
  await room.kill();
  await room.teacher.shows("This class is not running.");
  await tablet.answer();
  await room.start();
  await room.rowShows("Annabel", "2 / 4");
  assert.equal(Math.round((await tablet.secondsLeft()) / 60), 15, "the time is added once");

  room.network.cut();
  await answer(tablet, 2);
  await tablet.shows("The result has not reached the teacher yet.");
  await room.rowShows("Annabel", "Out of touch");
  await room.teacher.press("End: Annabel");
  await room.rowShows("Annabel", "Ended, on the answers that arrived");
  await room.teacher.press("Close the class");
  await room.teacher.shows("The class is closed");
  assert.match(room.results().join(), /^1 2 unfinished[^,]*$/);
  await room.start();
  await room.teacher.shows("Under way");
  room.network.isUp = true;
  await tablet.shows(DELIVERED);
  assert.deepEqual(room.results(), ["1 4 extra-time"]);
});

test("a tablet is reloaded, with the hub there and with it away, and a second tab is refused", async (t) => {
  const room = await Classroom.open(t);
  const tablet = await room.seat();
  await tablet.answer();
  const question = await tablet.question();
  await (await Tablet.open(tablet.page.context(), room.network.address)).shows("This exam is open in another tab");
  await tablet.page.reload();
  await room.rowShows("Annabel", "Page was closed");
  await room.teacher.press("Resume: Annabel");
  await tablet.page.locator(".question").waitFor();
  assert.deepEqual(await tablet.question(), question);

  room.network.cut();
  await tablet.answer();
  await assert.rejects(tablet.page.reload(), "the browser shows its own error page");
  await tablet.page.waitForTimeout(300);
  await tablet.page.goBack();
  await tablet.shows("Your answers are saved on this tablet.");
  await tablet.press("Proctor");
  await tablet.type("Proctor’s passphrase", PASSPHRASE);
  await tablet.press("Unlock");
  await tablet.press("Resume the exam");
  await tablet.shows("Question 3");
  await answer(tablet, 2);
  room.network.isUp = true;
  await tablet.shows(DELIVERED);
  assert.deepEqual(room.results(), ["1 4 interrupted"]);
});

test("the laptop's address changes", async (t) => {
  const room = await Classroom.open(t);
  const tablet = await room.seat();
  room.network.cut();
  await answer(tablet, 3);
  const other = await Network.open(t, "elsewhere", () => room.port);
  await tablet.press("No link");
  await tablet.type("New address", new URL(other.address).host);
  await tablet.press("Continue");
  await room.rowShows("Annabel", "3 / 4");
  await tablet.answer();
  await tablet.shows(DELIVERED);
  assert.deepEqual(room.results(), ["1 4"]);
});

test("the hub's disk fills in the middle of a record, and no result is marked as exported", async (t) => {
  const room = await Classroom.open(t);
  const limit = (/** @type {string} */ bytes) =>
    execFileSync("prlimit", [`--pid=${room.hub.pid}`, `--fsize=${bytes}:`]);
  const tablet = await room.seat();
  await room.rowShows("Annabel", "Answering");
  limit("180");
  await answer(tablet, 4);
  await room.teacher.shows("Answers cannot be saved on this computer");
  await room.rowShows("Annabel", "Result on its way");
  await tablet.shows("The result has not reached the teacher yet.");
  assert.deepEqual(
    readdirSync(room.office.path("results")).filter((name) => !name.startsWith(".")),
    [],
  );
  limit("unlimited");
  await tablet.shows(DELIVERED);
  assert.deepEqual(room.results(), ["1 4"]);
});

test("two tablets have one id; the first dies, the pupil moves, and the old tablet comes back", async (t) => {
  const room = await Classroom.open(t);
  const corner = await Network.open(t, "corner", () => room.port);
  const old = await room.seat("1", corner);
  await answer(old, 2);
  const question = await old.question();
  const spare = await room.join("1");
  await room.teacher.press("Admit this tablet");
  await spare.shows("The teacher has to allow this ID here.");
  await room.teacher.shows("That tablet is still in use.");
  await room.teacher.check("class-asking");
  await room.rowShows("Annabel", "2 / 4");

  corner.cut();
  await old.answer({ rightly: false });
  // The move rests on the hub's disk alone.
  await room.kill();
  await room.start();
  await room.teacher.press("Move here: Annabel");
  await spare.page.locator(".question").waitFor();
  assert.deepEqual(await spare.question(), question);
  await spare.answer();
  corner.isUp = true;
  await old.shows("Moved to another tablet");
  await spare.answer();
  await spare.shows(DELIVERED);
  await old.page.getByRole("button", { name: "Next examinee" }).waitFor();
  assert.deepEqual(room.results(), ["1 4 moved"]);
  const [{ theta }] = room.office.table("collect sums.bank results");
  assert.ok(Number(theta) > 1, "the wrong answer on the old tablet does not count");
});

test("requests come again, late and out of order, and answers are lost on their way back", async (t) => {
  const room = await Classroom.open(t);
  const tablet = await room.seat();
  /** @type {string[]} */
  const bodies = [];
  // The tablet still polls once the test has stopped the hub, so a request may find nobody.
  const send = (/** @type {string} */ body) =>
    fetch(`http://127.0.0.1:${room.port}/link`, { method: "POST", body }).catch(() => undefined);
  await tablet.page.route("**/link", async (route) => {
    const count = bodies.unshift(route.request().postData() ?? "");
    // One in four is held back, and one in four arrives but is not answered.
    if (count % 4 === 1) await send(bodies[0]);
    await (count % 4 < 2 ? route.abort() : route.continue());
    for (const body of bodies.slice(1, 6)) await send(body);
  });
  await room.teacher.press("Add time: Annabel");
  await answer(tablet, 3);
  await room.rowShows("Annabel", "3 / 4");
  await room.rowShows("Annabel", "15");
  await tablet.answer();
  await tablet.shows(DELIVERED);
  await room.rowShows("Annabel", "Result is in");
  const [file, ...others] = readdirSync(room.office.path("results")).filter((name) => !name.startsWith("."));
  assert.deepEqual([room.results(), others], [["1 4 extra-time"], []]);
  assert.equal(JSON.parse(room.office.run(`inspect results/${file} --bank sums.bank --json`)).extra_seconds, 300);
});
