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

test("after one visit the app needs no server, and a new exam waits for the old one's results", async (t) => {
  const office = new Office();
  office.sums("Monday");
  office.sums("Tuesday");
  office.run("kiosk Monday.bank -o site --web-app");
  let reachable = true;
  const server = createServer(async ({ url = "", socket }, response) => {
    const name = url.endsWith("/") ? "index.html" : basename(url);
    const bytes = reachable && (await readFile(office.path(`site/${name}`)).catch(() => undefined));
    if (bytes)
      response.writeHead(200, { "content-type": TYPES[extname(name)], "cache-control": "no-store" }).end(bytes);
    else socket.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/exam/`;

  const device = await newDevice(t, { offline: false });
  let tablet = await Tablet.open(device, url);
  const reopen = async () => {
    await tablet.page.close();
    tablet = await Tablet.open(device, url);
  };
  await tablet.shows("works without a network");
  const { errors, data } = await (await device.newCDPSession(tablet.page)).send("Page.getAppManifest");
  assert.deepEqual([errors, JSON.parse(data ?? "").name], [[], "Monday"]);

  reachable = false;
  await reopen();
  await tablet.proctor();
  await tablet.seat("s1");
  await tablet.answer();
  await tablet.proctor();
  await tablet.confirm("End now");

  office.run("kiosk Tuesday.bank -o site --web-app");
  reachable = true;
  const [update] = await Promise.all([
    device.waitForEvent("serviceworker"),
    tablet.page.evaluate(async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      await new Promise((resolve) => installing?.addEventListener("statechange", resolve));
    }),
  ]);
  await tablet.page.close();
  const state = () => update.evaluate(() => Reflect.get(self, "serviceWorker").state);
  while ((await state()) !== "activated") await new Promise((resolve) => setTimeout(resolve, 20));
  reachable = false;
  await reopen();
  assert.equal(await tablet.page.title(), "Monday");
  await tablet.proctor();
  await tablet.saveResults(office.path("results.txt"));
  await tablet.press("Mark as exported");
  await tablet.confirm("Erase results");
  await reopen();
  assert.equal(await tablet.page.title(), "Tuesday");
  assert.equal(office.table("collect Monday.bank results.txt")[0].id, "s1");
});
