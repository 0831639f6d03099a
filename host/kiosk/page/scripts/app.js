// What the page knows. Every action goes to the module, then to the disk, and only then to the screen.

import { display } from "./display.js";
import { randomBytes, Refusal } from "./engine.js";
import { downloadResults } from "./files.js";

/** @import { About, Action, Asking, Change, Clock, Engine, Person, Screen, Sitting, Writing } from "./engine.js" */
/** @import { Link } from "./link.js" */
/** @import { DeviceCheck, Shelf } from "./storage.js" */
/**
 * The proctor's permission, or the hub's, for one sitting to start.
 * @typedef {{ person?: Person, selfNamed: boolean, typedMinutes: number, practising?: boolean,
 *   isByHub?: boolean }} Admission
 */

/** How far the calendar may jump ahead of the running clock before the device is taken to have slept. */
const SLEEP_MILLISECONDS = 5000;
/** A written answer is saved at the first tick after this long, which is all the typing that a power cut can cost. */
const SAVE_MILLISECONDS = 900;

/** The module applied a command that the browser then failed to store. The page must reload to match the store. */
export class NotSaved extends Error {}

export class App {
  /** @type {"joining" | "locked" | "deviceCheck" | "desk" | "examinee"} */
  view = "locked";
  /** @type {Screen} */
  screen = { kind: "idle" };
  /** @type {number | null} */
  secondsLeft = null;
  /** @type {Change[]} What the proctor has done that a full device could not store. */
  unstored = [];
  hasRecords = false;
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
  deviceName = "";
  /** The extra time that the proctor typed for the open sitting, which the roster's may be hiding. */
  typedMinutes = 0;
  /** @type {{ bank: string, title: string }[]} */
  otherExams = [];
  /** @type {Link | undefined} Only a page from a hub has one. */
  link;
  isUnlocked = false;

  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #lastTick = { steady: performance.now(), calendar: Date.now() };
  /** @type {Asking | Writing | undefined} The question whose entry has changed since the last save. */
  #unsaved;
  #savedAt = 0;
  #isLingering = false;
  #firstDisplay = { ...display };
  #proctorsDisplay = { ...display };
  #examineesDisplay = { ...display };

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

  /** The display settings of whoever the screen is for. */
  get display() {
    const isSeated = this.view === "examinee" && (this.admission ?? this.sitting);
    return isSeated ? this.#examineesDisplay : this.#proctorsDisplay;
  }

  /** @param {Partial<typeof display>} changes */
  async changeDisplay(changes) {
    Object.assign(this.display, changes);
    if (!this.sitting?.open) return;
    const kept = { sitting: this.sitting.id, settings: this.#examineesDisplay, typedMinutes: this.typedMinutes };
    // A display setting that cannot be saved must not stop the exam.
    await this.shelf.keep(`display ${this.about.bank}`, kept).catch(() => undefined);
  }

  /** @param {string} [passphrase] With none, the hub has sent the key. */
  async unlock(passphrase) {
    const [journal, kept] = await Promise.all([this.shelf.journal(), this.shelf.recall(`display ${this.about.bank}`)]);
    const pin = this.link && (await this.shelf.recall(`pin ${this.about.bank}`));
    // The hub may have been quicker than the proctor.
    if (this.isUnlocked) return passphrase === undefined ? undefined : this.engine.verify(passphrase);
    this.engine.unlock(passphrase, journal);
    this.isUnlocked = true;
    if (pin) this.engine.restorePin(passphrase === undefined ? pin : { ...pin, misses: 0 });
    this.roster = this.engine.roster();
    await this.inTurn(() => this.#apply([], true));
    const own = kept?.sitting === this.sitting?.id ? kept : undefined;
    [this.#examineesDisplay, this.typedMinutes] = [own?.settings ?? this.#freshDisplay(), own?.typedMinutes ?? 0];
    // The power may have failed between the end of a sitting and the download of its result.
    const last = this.sittings.at(-1);
    if (last && !last.open && !last.exported) this.#sendOff(last);
  }

  /** @param {Sitting} sitting Its result goes among the downloads, unless a hub is about to have it. */
  #sendOff(sitting) {
    if (!this.link?.isUp) downloadResults(this, [sitting], `no${sitting.sitting}`);
  }

  /** Only the proctor's language passes on: a pupil may have enlarged the lock screen for themselves. */
  #freshDisplay() {
    return { ...this.#firstDisplay, language: this.#proctorsDisplay.language };
  }

  async openDesk() {
    await this.inTurn(() => this.#apply([], true));
    this.show("desk");
  }

  /** A proctor who was called away while deciding on more time can still give it. */
  async leaveDesk() {
    if (this.#isLingering && this.isAsking) await this.act("pause");
    this.show("examinee");
  }

  /** @param {Admission} admission */
  async admit(admission) {
    if (this.screen.kind === "done") await this.act("dismiss");
    [this.admission, this.typedMinutes] = [admission, admission.typedMinutes];
    this.#examineesDisplay = this.#freshDisplay();
    this.show("examinee");
  }

  /** @param {Action[]} actions */
  act(...actions) {
    return this.inTurn(() => this.#apply(actions));
  }

  /**
   * Lets the module change a sitting in a way of its own. A question that stays on the screen is not drawn again.
   * @param {(steady: number, unixTime: number) => Clock} step
   */
  change(step) {
    return this.inTurn(async () => {
      const [steady, count] = [performance.now(), this.sittings.length];
      let clock;
      try {
        this.#saveEntry(steady);
        clock = step(steady, unixTimeOf(Date.now()));
      } finally {
        await this.#save();
      }
      this.secondsLeft = clock.secondsLeft;
      if (this.isAsking && !this.#hasMoved(clock)) return;
      this.#read(true);
      if (this.sittings.length > count) [this.admission, this.#examineesDisplay] = [undefined, this.#freshDisplay()];
      this.draw();
    });
  }

  /**
   * Takes what the examinee has ticked or typed, for a question of any kind. A screen that is drawn again shows it.
   * @template {Asking | Writing} Question
   * @param {Question} question
   * @param {Question["entry"]} entry
   */
  enter(question, entry) {
    question.entry = entry;
    this.#unsaved = question;
    if (question.kind === "question") void this.tick();
  }

  /**
   * Drops an answer whose question has left the screen, so that it never lands on the next one.
   * @param {Screen} question
   * @param {Action} answer
   */
  answer(question, answer) {
    return this.inTurn(() => this.#apply(this.screen === question ? [answer] : []));
  }

  /**
   * Saves what is on the screen, and takes a step that leaves the question there. None is taken if it has left.
   * @template T
   * @param {Screen} question
   * @param {(apply: (action: Action) => void) => T} step
   */
  within(question, step) {
    return this.inTurn(async () => {
      if (this.screen !== question) return undefined;
      const steady = performance.now();
      try {
        this.#saveEntry(steady);
        if (this.#hasMoved(this.engine.apply(steady, "tick"))) return undefined;
        return step((action) => this.engine.apply(steady, action));
      } finally {
        await this.#save();
      }
    });
  }

  /**
   * @param {Person} person
   * @param {number} extraMinutes
   */
  async start(person, extraMinutes) {
    await this.proveRoom();
    // A hub may have taken it back meanwhile.
    if (!this.admission) return;
    const [entropy, unixTime] = [randomBytes(), unixTimeOf(Date.now())];
    await this.act({ start: { examinee: person.id, entropy, extraSeconds: 60 * extraMinutes, unixTime } });
    const [first] = "list" in this.screen ? this.screen.list : [];
    if (first && !first.isShown) await this.act({ visit: first.place });
    this.admission = undefined;
    await this.changeDisplay({});
  }

  proveRoom() {
    return this.shelf
      .proveRoom()
      .catch(({ message }) => Promise.reject(new Refusal({ cause: "journalFull", message })));
  }

  /**
   * Keeps the clock from running out while the proctor decides on more time.
   * @param {() => Promise<unknown>} decide
   */
  async lingering(decide) {
    this.#isLingering = true;
    await decide().finally(() => (this.#isLingering = false));
  }

  /** Runs the clock, and draws the screen again if that paused the exam or ended a part of it. */
  tick() {
    const [last, now] = [this.#lastTick, { steady: performance.now(), calendar: Date.now() }];
    this.#lastTick = now;
    // Many devices stop the running clock while they sleep, which would be free thinking time.
    const slept = now.calendar - last.calendar - (now.steady - last.steady) > SLEEP_MILLISECONDS;
    return this.inTurn(async () => {
      if (!this.isAsking) return;
      const steady = performance.now();
      // In the last seconds any tick may be the one that ends the exam.
      const isDue = slept || steady - this.#savedAt > SAVE_MILLISECONDS || (this.secondsLeft ?? Infinity) <= 2;
      if (isDue || this.screen.kind === "question") this.#saveEntry(steady);
      let clock = this.engine.apply(steady, this.#isLingering ? "linger" : "tick");
      if (slept && clock.asking) clock = this.engine.apply(steady, "pause", unixTimeOf(last.calendar));
      await this.#save();
      this.secondsLeft = clock.secondsLeft;
      if (!this.#hasMoved(clock)) return;
      this.#read(true);
      this.draw();
    });
  }

  /** @param {Clock} clock */
  #hasMoved({ asking, writing }) {
    return !asking || writing !== (this.screen.kind === "writing");
  }

  /**
   * @template T
   * @param {() => Promise<T>} step
   */
  inTurn(step) {
    const done = this.#queue.then(step);
    // After a failed write the queue stays rejected, so that nothing is ever stored after a gap.
    this.#queue = done.catch((error) => (error instanceof NotSaved ? Promise.reject(error) : undefined));
    return done;
  }

  /** @param {Action[]} actions */
  async #apply(actions, everything = this.view === "desk") {
    const steady = performance.now();
    try {
      const clock = this.#saveEntry(steady);
      if (this.#isLingering) this.engine.apply(steady, "linger");
      // The time may run out at the save, which leaves the actions with no question to act on.
      for (const action of clock && this.#hasMoved(clock) ? [] : actions) {
        this.engine.apply(steady, action, unixTimeOf(Date.now()));
      }
    } finally {
      await this.#save();
    }
    this.#read(everything);
  }

  /**
   * Hands the module what has been ticked or typed, if anything has.
   * @param {number} steady
   */
  #saveEntry(steady) {
    const question = this.#unsaved;
    this.#unsaved = undefined;
    if (!question || !this.isAsking) return undefined;
    this.#savedAt = steady;
    // Half of a surrogate pair is no character, and the module would refuse all of the text for it.
    const text = String(question.entry).replace(/\p{Surrogate}/gu, "\ufffd");
    if (question.kind === "writing") return this.engine.apply(steady, { write: { place: question.place, text } });
    const entry = typeof question.entry === "number" ? question.entry : text;
    return this.engine.apply(steady, { enter: { number: question.number, entry } });
  }

  async #save() {
    const changes = this.engine.takeChanges();
    if (changes.length === 0) return;
    this.unstored.push(...changes);
    try {
      await this.shelf.save(this.unstored);
      this.unstored = [];
      this.link?.hurry();
    } catch (error) {
      // The proctor of a full device must get as far as erasing. No question is shown until all of this is stored.
      const isAsking = ["question", "writing"].includes(this.engine.screen().kind);
      if (isAsking || this.view === "examinee") throw new NotSaved(String(error), { cause: error });
    }
  }

  /** @param {boolean} everything The list of sittings takes a pass over the whole journal. */
  #read(everything) {
    const [{ kind }, before] = [this.screen, this.sittings];
    this.screen = this.engine.screen();
    this.secondsLeft = "secondsLeft" in this.screen ? this.screen.secondsLeft : null;
    if (!everything && this.screen.kind === kind) return;
    ({ sittings: this.sittings, lostRecords: this.lostRecords } = this.engine.sittings());
    this.hasRecords = this.sittings.length > 0;
    // A browser may clear its store, or keep one for each copy of the page, so a new or amended result leaves at once.
    for (const [place, sitting] of this.sittings.entries()) {
      const hasChanged = place < before.length && before[place].revision !== sitting.revision;
      if (hasChanged && !sitting.open) this.#sendOff(sitting);
    }
  }
}

/** @param {number} milliseconds Since 1970. */
function unixTimeOf(milliseconds) {
  return Math.min(Math.max(Math.floor(milliseconds / 1000), 0), 2 ** 32 - 1);
}
