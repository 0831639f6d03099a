// The installable web app, from a server on localhost.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname } from "node:path";
import { test } from "node:test";
import { Office } from "./office.js";
import { newDevice, Tablet } from "./tablet.js";

/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".json": "application/json", ".png": "image/png" };
const office = new Office();
office.sums("Monday");
office.sums("Tuesday");
let sites = 0;

/**
 * A server of the office's folder `site`, on which Monday's exam starts out, and a device that has installed that.
 * @param {import("node:test").TestContext} t
 */
async function installed(t) {
  const folder = `site-${(sites += 1)}`;
  const publish = (/** @type {string} */ what) => office.run(`kiosk ${what} -o ${folder} --web-app`);
  publish("Monday.bank");
  const network = { reachable: true };
  const server = createServer(async ({ url = "", socket }, response) => {
    const name = /\/(\?.*)?$/.test(url) ? "index.html" : basename(url);
    const bytes = network.reachable && (await readFile(office.path(`${folder}/${name}`)).catch(() => undefined));
    if (bytes)
      response.writeHead(200, { "content-type": TYPES[extname(name)], "cache-control": "no-store" }).end(bytes);
    else socket.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/exam/`;
  const device = await newDevice(t, { offline: false });
  const open = async (/** @type {Tablet | undefined} */ closing = undefined) => {
    await closing?.page.close();
    return Tablet.open(device, url);
  };
  const tablet = await open();
  await tablet.shows("up to date, and works without a network");
  return { tablet, open, publish, network };
}

/**
 * Waits until the tab shows the newest edition, which only that says is up to date or could be.
 * @param {Tablet} tablet
 * @param {string} title
 */
async function arrivesAt(tablet, title) {
  await tablet.page.getByRole("heading", { name: title }).waitFor();
  await tablet.shows(/is up to date|could not look/);
}

test("after one visit the app needs no server, and says why a new exam waits for the old one's results", async (t) => {
  const { open, publish, network, tablet: first } = await installed(t);
  const { errors, data } = await (await first.page.context().newCDPSession(first.page)).send("Page.getAppManifest");
  assert.deepEqual([errors, JSON.parse(data ?? "").name], [[], "Monday"]);

  network.reachable = false;
  let tablet = await open(first);
  await tablet.shows("could not look for a newer version");
  await tablet.proctor();
  await tablet.seat("s1");
  await tablet.answer();
  await tablet.proctor();
  await tablet.confirm("End now");

  publish("Tuesday.bank");
  network.reachable = true;
  tablet = await open(tablet);
  await tablet.shows(
    "a newer exam at this address: Tuesday. This is still the earlier one, with the earlier passphrase",
  );
  assert.doesNotMatch(await tablet.text(), /up to date/);
  network.reachable = false;
  await tablet.press("Open the newer one");
  await arrivesAt(tablet, "Tuesday");
  await tablet.proctor();
  await tablet.press("Open Monday");
  await tablet.shows("still the earlier one");
  await tablet.proctor();
  await tablet.saveResults(office.path("results.txt"));
  await tablet.press("Mark as exported");
  await tablet.confirm("Erase results");
  await tablet.shows("This page is out of date");
  tablet = await open(tablet);
  assert.equal(await tablet.page.title(), "Tuesday");
  assert.equal(office.table("collect Monday.bank results.txt")[0].id, "s1");
});

test("a corrected roster or exam is there at the first opening, even one that was there before", async (t) => {
  const { open, publish, tablet: first } = await installed(t);
  office.write("roster.csv", "id,name\ns1,Late Entrant\n");
  publish("Monday.bank --roster roster.csv");
  let tablet = await open(first);
  await arrivesAt(tablet, "Monday");
  await tablet.proctor();
  await tablet.handOver("s1");
  await tablet.shows("Late Entrant");
  for (const title of ["Tuesday", "Monday"]) {
    publish(`${title}.bank`);
    tablet = await open(tablet);
    await arrivesAt(tablet, title);
  }
});

test("a page that is open during an update can still export what is sat on it", async (t) => {
  const { open, publish, network, tablet: first } = await installed(t);
  await first.proctor();
  publish("Tuesday.bank");
  await first.page.evaluate(() => dispatchEvent(new Event("online")));
  await first.shows("This page is out of date");
  const second = await open();
  await second.shows("up to date");
  assert.equal(await second.page.title(), "Tuesday");
  await first.seat("s1");
  await first.proctor();
  await first.confirm("End now");
  await second.page.close();

  network.reachable = false;
  const tablet = await open(first);
  await tablet.proctor();
  await tablet.saveResults(office.path("results.txt"));
  assert.equal(office.table("collect Monday.bank results.txt")[0].id, "s1");
});
