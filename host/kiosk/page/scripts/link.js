// Keeps in touch with the hub. The module writes and reads each message, and the exam never waits for one.

import { randomBytes, Refusal } from "./engine.js";
import { CONTENTS, fetchEdition } from "./hub.js";
import { listed } from "./people.js";

/** @import { App } from "./app.js" */
/** @import { Claim, Standing } from "./engine.js" */

const ASK_MILLISECONDS = 1000;
const PATIENCE_MILLISECONDS = 5000;
/** One request that fails is no reason to worry a pupil. */
const MISSES_SHOWN = 2;

export class Link {
  /** Whether the last request was answered. */
  isUp = false;
  /** Whether the pupil has asked to be admitted. */
  hasJoined = false;
  /** @type {Standing | null} */
  standing = null;
  #misses = 0;
  /** The hub's address, and then any earlier one. */
  #addresses = [location.origin];
  #isHurried = false;
  #wake = () => {};
  #app;

  /**
   * @param {App} app
   * @param {string} code By which the teacher knows this tablet.
   */
  constructor(app, code) {
    this.#app = app;
    this.code = code;
  }

  /**
   * @param {App} app
   * @param {number[]} hub Its key.
   */
  static async open(app, hub) {
    const known = await app.shelf.recall("secret");
    const secret = known ?? randomBytes();
    if (!known) await app.shelf.keep("secret", secret);
    const link = new Link(app, app.engine.connect(secret, hub));
    // Its results should reach the teacher with no pupil to ask.
    if (app.hasRecords) link.claim("keep");
    return link;
  }

  get isDown() {
    return this.#misses >= MISSES_SHOWN;
  }

  /** @param {Claim} claim */
  claim(claim) {
    this.#app.engine.claim(claim);
    [this.hasJoined, this.standing] = [true, this.#app.engine.standing()];
    this.hurry();
  }

  /** @param {string} address Where the hub may now be. Only the same hub can answer there. */
  redirect(address) {
    this.#addresses = [...new Set([address, ...this.#addresses, location.origin])].slice(0, 3);
    this.hurry();
  }

  /** Asks again as soon as the last request is over. */
  hurry() {
    this.#isHurried = true;
    this.#wake();
  }

  /** @param {() => boolean} isStopped */
  async run(isStopped) {
    while (!isStopped()) {
      this.#isHurried = false;
      const heard = await this.#exchange().catch(unlessRefused);
      if (heard === "leaving") return;
      this.isUp = heard === "more" || heard === "enough";
      this.#misses = this.isUp ? 0 : this.#misses + 1;
      if (!this.isUp) this.#addresses.push(...this.#addresses.splice(0, 1));
      else if (!isStopped()) await this.#follow().catch(unlessRefused);
      if (heard === "more" || (this.#isHurried && this.isUp)) continue;
      await new Promise((resolve) => {
        this.#wake = () => resolve(undefined);
        setTimeout(resolve, ASK_MILLISECONDS);
      });
    }
  }

  async #exchange() {
    const [app, [address]] = [this.#app, this.#addresses];
    // In its turn, so that the hub is sent nothing that this device is still storing.
    const body = await app.inTurn(async () => app.engine.report());
    const request = { method: "POST", body, signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) };
    // eslint-disable-next-line no-restricted-globals -- only a hub's page has a link, and a policy that allows it
    const answer = await fetch(`${address}/link`, request)
      .then(async (response) => ({ edition: response.headers.get("thetabox-edition"), text: await response.text() }))
      .catch(() => undefined);
    const isOutdated = answer?.edition && answer.edition !== CONTENTS.hub?.edition;
    if (isOutdated && this.#mayLeave() && fetchEdition(address, String(answer.edition))) return "leaving";
    return answer ? app.engine.hear(answer.text) : "noise";
  }

  /** Whether another page can take this one's place with nothing lost. At another address it could not read the store. */
  #mayLeave() {
    const { isUnlocked, hasRecords, screen, view, sittings } = this.#app;
    if (!isUnlocked) return !hasRecords || this.#addresses[0] === location.origin;
    return screen.kind === "idle" && view === "examinee" && sittings.every((sitting) => sitting.exported);
  }

  async #follow() {
    const [app, before] = [this.#app, this.standing];
    const standing = (this.standing = app.engine.standing());
    if (standing && !app.isUnlocked) {
      await app.unlock();
      app.show("examinee");
      return this.hurry();
    }
    if (standing?.hasWork) await app.change(app.engine.obey);
    if (!app.isUnlocked || app.screen.kind !== "idle" || app.view !== "examinee") return;
    const { phase, seat } = app.engine.standing() ?? {};
    const id = phase === "running" && typeof seat === "object" && seat.granted;
    if (id && !app.admission) {
      const person = listed(app, id) ?? { id, name: "", extraMinutes: 0 };
      await app.admit({ person, selfNamed: false, typedMinutes: 0, isByHub: true });
    } else if (app.admission?.isByHub && app.admission.person?.id !== id) {
      app.admission = undefined;
      app.draw();
    } else if (!app.admission && shownOf(before) !== shownOf(standing)) app.draw();
  }
}

/** @param {Standing | null} standing A change of phase alone must not wipe an id that is being typed. */
function shownOf(standing) {
  return JSON.stringify([standing?.seat, typeof standing?.seat === "object" && standing.phase]);
}

/** @param {unknown} error What the module refuses now, it may do after the next answer. */
function unlessRefused(error) {
  if (!(error instanceof Refusal)) throw error;
}
