// `thetabox hub` with its teacher, and a network between it and the tablets that a test can cut and listen to.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { BINARY, Office, PASSPHRASE } from "./office.js";
import { newDevice, Tablet } from "./tablet.js";
import { LAPTOP, Teacher } from "./teacher.js";

/** @import { ChildProcess } from "node:child_process" */
/** @import { AddressInfo, Socket } from "node:net" */
/** @import { TestContext } from "node:test" */

export class Network {
  isUp = true;
  /** @type {Buffer[]} All that has crossed it, either way. */
  capture = [];
  /** @type {Set<Socket>} */
  #sockets = new Set();
  address = "";

  /**
   * @param {TestContext} test
   * @param {string} name The hub's, on this network.
   * @param {() => number} port
   */
  static async open(test, name, port) {
    const network = new Network();
    const server = createServer((near) => {
      if (!network.isUp) return near.destroy();
      const far = connect(port(), "127.0.0.1");
      for (const [from, to] of [
        [near, far],
        [far, near],
      ]) {
        network.#sockets.add(from);
        from.on("data", (bytes) => network.capture.push(Buffer.from(bytes))).on("error", () => to.destroy());
        from.pipe(to);
      }
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    test.after(() => server.close() && network.cut());
    network.address = `http://${name}.test:${/** @type {AddressInfo} */ (server.address()).port}/`;
    return network;
  }

  cut() {
    this.isUp = false;
    for (const socket of this.#sockets) socket.destroy();
  }
}

export class Classroom {
  office = new Office();
  port = 0;
  /** @type {ChildProcess} */
  hub = /** @type {never} */ (undefined);
  /** @type {Teacher} */
  teacher = /** @type {never} */ (undefined);
  /** @type {Network} */
  network = /** @type {never} */ (undefined);

  /** @param {TestContext} test */
  constructor(test) {
    this.test = test;
  }

  /**
   * An adaptive exam of four sums in ten minutes, for Annabel, Bobby and Cyrus, whose ids are 1, 2 and 3.
   * @param {TestContext} test
   */
  static async open(test) {
    const room = new Classroom(test);
    room.office.sums("sums", { sealed: true });
    room.office.write("class.csv", "id,name,extra_minutes\n1,Annabel,\n2,Bobby,5\n3,Cyrus,\n");
    await room.start();
    room.network = await Network.open(test, "hub", () => room.port);
    return room;
  }

  /** Starts the hub, and opens the teacher's screen. */
  async start() {
    const free = createServer().listen(this.port);
    await once(free, "listening");
    this.port = /** @type {AddressInfo} */ (free.address()).port;
    await once(free.close(), "close");
    const command = `hub sums.bank --roster class.csv --no-open --port ${this.port}`.split(" ");
    const env = { ...process.env, THETABOX_PASSPHRASE: PASSPHRASE };
    // With this signal ignored, a limit on the size of files fails a write as a full disk does.
    const shell = ["-c", 'trap "" XFSZ; exec "$0" "$@"', BINARY, ...command];
    const hub = spawn("sh", shell, { cwd: this.office.folder, env, stdio: ["ignore", "pipe", "ignore"] });
    this.test.after(() => hub.kill());
    const [lines] = await once(hub.stdout, "data");
    this.hub = hub;
    this.teacher = await Teacher.open(await newDevice(this.test, LAPTOP), String(lines).split("\n")[0]);
    this.teacher.page.on("dialog", (dialog) => dialog.accept());
  }

  async kill() {
    this.hub.kill("SIGKILL");
    await once(this.hub, "exit");
  }

  /** A new tablet, on which a pupil has asked to join. */
  async join(id = "", network = this.network) {
    const tablet = await Tablet.open(await newDevice(this.test, { offline: false }), network.address);
    await tablet.type("Examinee ID", id);
    await tablet.press("Join");
    return tablet;
  }

  /** One that is at its first question. The first of them also starts the room. */
  async seat(id = "1", network = this.network) {
    const tablet = await this.join(id, network);
    await this.teacher.press("Admit this tablet");
    const start = this.teacher.page.getByRole("button", { name: "Start the exam" });
    if (await start.isVisible()) await start.click();
    await tablet.press("Begin the exam");
    await tablet.page.locator(".question").waitFor();
    return tablet;
  }

  /** @type {(name: string, text: string) => Promise<void>} Waits for a pupil's row on the teacher's screen. */
  rowShows = (name, text) => this.teacher.page.locator("tr", { hasText: name }).filter({ hasText: text }).waitFor();

  /** The id, the number of answers and the flags of each sitting that `collect` finds. */
  results() {
    return this.office.table("collect sums.bank results").map((row) => `${row.id} ${row.answered} ${row.flags}`.trim());
  }
}

/** @type {(tablet: Tablet, count: number) => Promise<void>} */
export async function answer(tablet, count) {
  for (let done = 0; done < count; done += 1) await tablet.answer();
}
