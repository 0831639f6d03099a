// What the page knows. Every action goes to the module, then to the disk, and only then to the screen.

import { setDisplay } from "./display.js";
import { Refusal } from "./engine.js";

/** @import { About, Action, Draft, Engine, Person, Screen, Sitting } from "./engine.js" */
/** @import { DeviceCheck, Shelf } from "./storage.js" */
/**
 * The proctor's leave for one sitting to start.
 * @typedef {{ person?: Person, selfNamed: boolean, extraMinutes?: number, practising?: boolean }} Admission
 */

/** How far the calendar may jump ahead of the running clock before the device is taken to have slept. */
const SLEEP_MILLISECONDS = 5000;
/** A written answer is saved at the first tick after this long, which is all the typing that a power cut can cost. */
const SAVE_MILLISECONDS = 900;

/** A step that the module took and the disk did not. Only opening the page again brings them together. */
export class NotSaved extends Error {}

export class App {
  /** @type {"locked" | "deviceCheck" | "desk" | "examinee"} */
  view = "locked";
  /** @type {Screen} */
  screen = { kind: "idle" };
  /** @type {number | null} */
  secondsLeft = null;
  /** @type {Draft | undefined} What has been typed since the last save. */
  unsaved;
  /** @type {Sitting[]} */
  sittings = [];
  lostRecords = 0;
  /** @type {Person[] | null} */
  roster = null;
  /** @type {Admission | undefined} */
  admission;
  /** @type {{ name: string, sittings: Sitting[] } | undefined} The results file that awaits the proctor's word. */
  savedFile;
  /** @type {DeviceCheck | undefined} */
  check;
  checkWaived = false;
  /** The display settings at the last hand-over, which come back after the sitting. */
  proctorsDisplay = {};
  /** @type {{ bank: string, title: string }[]} */
  otherExams = [];
  /** @type {boolean | undefined} Whether a web app has been installed; undefined for a file. */
  installed;

  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #calendarLead = Date.now() - performance.now();
  #savedAt = 0;

  /**
   * @param {Engine} engine
   * @param {About} about
   * @param {Shelf} shelf
   * @param {() => void} draw
   */
  constructor(engine, about, shelf, draw) {
    this.engine = engine;
    this.about = about;
    this.shelf = shelf;
    this.draw = draw;
  }

  /** @param {App["view"]} view */
  show(view) {
    this.view = view;
    this.draw();
  }

  /** Whether the clock is running. */
  get isAsking() {
    return this.screen.kind === "question" || this.screen.kind === "writing";
  }

  /** The sitting on the screen. */
  get sitting() {
    return this.screen.kind === "idle" ? undefined : this.sittings[this.screen.sitting - 1];
  }

  /**
   * The roster's entry for an id, which a Japanese keyboard may have typed full-width.
   * @param {string} id
   */
  listed(id) {
    const folded = (/** @type {string} */ text) => text.normalize("NFKC").toLowerCase();
    const alike = this.roster?.filter((person) => folded(person.id) === folded(id)) ?? [];
    return alike.length === 1 ? alike[0] : alike.find((person) => person.id === id);
  }

  /** @param {string} id */
  hasSat(id) {
    return this.sittings.some((sitting) => sitting.examinee === id && !sitting.void);
  }

  /** @param {string} passphrase */
  async unlock(passphrase) {
    this.engine.unlock(passphrase, await this.shelf.journal());
    this.roster = this.engine.roster();
    await this.#inTurn(async () => {
      await this.#save();
      this.#read(true);
    });
  }

  async openDesk() {
    await this.#inTurn(() => this.#apply([], true));
    if (this.screen.kind === "done") setDisplay(this.proctorsDisplay);
    this.show("desk");
  }

  /** @param {Action[]} actions */
  act(...actions) {
    return this.#inTurn(() => this.#apply(actions));
  }

  /**
   * Drops an answer whose question has left the screen, so that it never lands on the next one.
   * @param {Screen} question
   * @param {Action} answer
   */
  answer(question, answer) {
    return this.#inTurn(() => this.#apply(this.screen === question ? [answer] : []));
  }

  /**
   * @param {Person} person
   * @param {number} extraMinutes
   */
  async start(person, extraMinutes) {
    await this.shelf.proveRoom().catch(({ message }) => Promise.reject(new Refusal({ cause: "journalFull", message })));
    const entropy = [...crypto.getRandomValues(new Uint8Array(32))];
    const unixTime = Math.min(Math.max(Math.floor(Date.now() / 1000), 0), 2 ** 32 - 1);
    this.unsaved = undefined;
    await this.act({ start: { examinee: person.id, entropy, extraSeconds: 60 * extraMinutes, unixTime } });
    this.admission = undefined;
  }

  /** Runs the clock, and says whether that paused the exam or ended a part of it. */
  tick() {
    const lead = Date.now() - performance.now();
    // Many devices stop the running clock while they sleep, which would be free thinking time.
    const slept = lead - this.#calendarLead > SLEEP_MILLISECONDS;
    this.#calendarLead = lead;
    return this.#inTurn(async () => {
      if (!this.isAsking) return false;
      // In the last seconds any tick may be the one that ends the exam.
      const isDue =
        slept || performance.now() - this.#savedAt > SAVE_MILLISECONDS || (this.secondsLeft ?? Infinity) <= 2;
      let clock = (isDue && this.#write()) || this.engine.apply(performance.now(), "tick");
      if (slept && clock.asking) clock = this.engine.apply(performance.now(), "pause");
      await this.#save();
      this.secondsLeft = clock.secondsLeft;
      const hasMoved = !clock.asking || clock.writing !== (this.screen.kind === "writing");
      if (hasMoved) this.#read(true);
      return hasMoved;
    });
  }

  /**
   * @template T
   * @param {() => Promise<T>} step
   */
  #inTurn(step) {
    const done = this.#queue.then(step);
    // After a failed write the queue stays rejected, so that nothing is ever stored after a gap.
    this.#queue = done.catch((error) => (error instanceof NotSaved ? Promise.reject(error) : undefined));
    return done;
  }

  /** @param {Action[]} actions */
  async #apply(actions, everything = this.view === "desk") {
    try {
      // The time may run out at the write, which leaves the actions with no sitting to act on.
      const isOver = this.#write()?.asking === false;
      for (const action of isOver ? [] : actions) this.engine.apply(performance.now(), action);
    } finally {
      await this.#save();
    }
    this.#read(everything);
  }

  /** Hands the module what has been typed, if anything has. */
  #write() {
    const write = this.unsaved;
    if (!write || this.screen.kind !== "writing") return undefined;
    const clock = this.engine.apply(performance.now(), { write });
    [this.unsaved, this.#savedAt] = [undefined, performance.now()];
    // The box is filled from this if the screen is drawn again.
    if (write.place === this.screen.place) this.screen.answer = write.text;
    return clock;
  }

  #save() {
    return this.shelf.save(this.engine.takeChanges()).catch((error) => Promise.reject(new NotSaved(error)));
  }

  /** @param {boolean} everything The list of sittings takes a pass over the whole journal. */
  #read(everything) {
    const before = this.screen.kind;
    this.screen = this.engine.screen();
    this.secondsLeft = "secondsLeft" in this.screen ? this.screen.secondsLeft : null;
    if (this.screen.kind === "done") this.unsaved = undefined;
    if (everything || this.screen.kind !== before) {
      ({ sittings: this.sittings, lostRecords: this.lostRecords } = this.engine.sittings());
    }
  }
}
