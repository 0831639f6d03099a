// Calls the WebAssembly module, which holds all of the exam's logic. host/kiosk/src is the other end.

/**
 * @typedef {{ bank: string, title: string, language: string, sealed: boolean, seconds: number, longest: number,
 *   mayStopEarly: boolean, unreachedAreWrong: boolean, written: number, writtenSeconds: number,
 *   journalBytes: number, isFree: boolean, isPractice: boolean }} About
 * @typedef {{ records: string[], clock?: string }} Journal
 * @typedef {{ kind: "append" | "clock", bytes: string } | { kind: "erase" }} Change
 * @typedef {{ id: string, name: string, extraMinutes: number }} Person
 * @typedef {"finished" | "timeUp" | "unfinished"} Ending
 * @typedef {[tag: string, attributes: Record<string, string>, ...children: (string | TreeElement)[]]} TreeElement
 * @typedef {(string | TreeElement)[]} Tree Content, as JsonML.
 * @typedef {{ passage: Tree | null, passageId: number | null, text: Tree,
 *   image: { file: number, alt: string } | null }} Wording
 * @typedef {{ content: Tree, text: string }} Option
 * @typedef {{ prompt: Tree, input: "options" | "number" | "text", list: number, most: number }} Part
 * @typedef {{ arrangement: "single" | "match" | "order" | "gaps", lists: Option[][], parts: Part[] }} Parts
 * @typedef {{ verdict: "right" | "partlyRight" | "wrong", key: Tree | null, remarks: Tree[] }} Feedback
 * @typedef {{ item: number } | { written: number }} Place
 * @typedef {{ place: Place, completion: "blank" | "incomplete" | "answered", isFlagged: boolean,
 *   isShown: boolean, verdict: Feedback["verdict"] | null }} Listed A question of a free form.
 * @typedef {{ wording: Wording, answer: Parts, isChoice: boolean, entry: Entry | null, isFinal?: boolean,
 *   feedback?: Feedback | null }} Question
 * @typedef {Question & { kind: "question", sitting: number, number: number, marks: number | null,
 *   list: Listed[], secondsLeft: number | null }} Asking
 * @typedef {{ kind: "writing", sitting: number, place: number, wording: Wording, isEssay: boolean,
 *   marks: number | null, limit: number, entry: string, blank: number[], list: Listed[],
 *   secondsLeft: number | null }} Writing
 * @typedef {number | string} Entry An option's place on the screen, or a line for each part: typed text, or letters.
 * @typedef {{ asking: boolean, writing: boolean, secondsLeft: number | null }} Clock
 * @typedef {{ kind: "held", sitting: number, interrupted: boolean, secondsLeft: number | null }} Held
 * @typedef {{ kind: "done", sitting: number, ending: Ending,
 *   marks: { score: string | null, outOf: number | null, grade: string | null, below: string | null } | null }} Done
 * @typedef {{ kind: "idle" } | Asking | Writing | Held | Done} Screen
 * @typedef {{ sitting: number, id: string, examinee: string, unixTime: number, answered: number,
 *   ending: Ending | null, open: boolean, void: boolean, exported: boolean, interruptions: number,
 *   hasLeft: boolean, revision: number, scoredEnding: Ending | null, hasEntry: boolean,
 *   entitledSeconds: number }} Sitting
 * @typedef {{ examinee: string, entropy: number[], extraSeconds: number, unixTime: number }} Start
 * @typedef {{ choose: number } | { type: string }} Answer
 * @typedef {"tick" | "dismiss" | "pause" | "resume" | "end" | "erase" | Answer | { start: Start }
 *   | { addTime: number } | { correctId: { sitting: number, examinee: string } } | { void: { sitting: number } }
 *   | { confirmExport: { sitting: number, revision: number } } | { retractExport: { sitting: number } }
 *   | { enter: { number: number, entry: Entry } } | { write: { place: number, text: string } } | { turn: number }
 *   | "handIn" | "linger" | { entitle: number } | { play: number } | { visit: Place } | "check"
 *   | { flag: { place: Place, isOn: boolean } }} Action
 * @typedef {"wrongSecret" | "notANumber" | "badText" | "journalFull" | "notExported" | "tooManyActions"
 *   | "alreadyOver" | "tooManyTicked" | "wrongPin" | "pinBlocked" | "badPin" | "notAHandover"} Cause
 * @typedef {{ digits: string, misses: number }} Pin
 * @typedef {{ size: number, path: string }} Qr
 * @typedef {"keep" | "nobody" | { wants: string }} Claim
 * @typedef {{ phase: "gathering" | "running" | "paused" | "ended", hasWork: boolean,
 *   seat: "open" | "asked" | "unlisted" | { granted: string } }} Standing What the hub last told an admitted tablet.
 * @typedef {{ memory: WebAssembly.Memory, kiosk_request(length: number): number, kiosk_call(): number,
 *   kiosk_length(): number }} Exports
 */

/** The module's way of saying no. Nothing has changed, and the exam goes on. */
export class Refusal extends Error {
  /** @param {{ cause: Cause | null, message: string }} refusal */
  constructor({ cause, message }) {
    super(message);
    this.cause = cause;
  }
}

export class Engine {
  #exports;
  /** @type {Change[]} */
  #changes = [];

  /** @param {WebAssembly.Instance} instance */
  constructor(instance) {
    this.#exports = /** @type {Exports} */ (instance.exports);
  }

  /** @param {string} base64 */
  static async compile(base64) {
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    return new Engine((await WebAssembly.instantiate(bytes)).instance);
  }

  /**
   * The reply is a view of the module's memory, which the next request overwrites.
   * @param {Uint8Array} bytes
   */
  #send(bytes) {
    const { memory, kiosk_request, kiosk_call, kiosk_length } = this.#exports;
    // Either call may grow the memory, which replaces its buffer.
    const input = kiosk_request(bytes.length) >>> 0;
    new Uint8Array(memory.buffer).set(bytes, input);
    const output = kiosk_call() >>> 0;
    return new Uint8Array(memory.buffer, output, kiosk_length());
  }

  /** @param {unknown} request */
  #call(request) {
    const reply = JSON.parse(new TextDecoder().decode(this.#send(new TextEncoder().encode(JSON.stringify(request)))));
    this.#changes.push(...reply.changes);
    if (reply.refusal) throw new Refusal(reply.refusal);
    return reply.value;
  }

  /** What must be stored before anything more is shown. */
  takeChanges() {
    return this.#changes.splice(0);
  }

  /**
   * Takes the next piece of the bank, before `load`.
   * @param {string} base64
   */
  addToBank(base64) {
    // Joining the two as strings would take longer than decoding the piece does.
    const request = new Uint8Array(1 + base64.length).fill("+".charCodeAt(0), 0, 1);
    new TextEncoder().encodeInto(base64, request.subarray(1));
    this.#send(request);
  }

  /** @type {(position: number) => Uint8Array<ArrayBuffer>} A picture or recording, valid until the next call. */
  file = (position) => this.#send(new TextEncoder().encode(`#${position}`));

  /** @type {(sound: number) => number} How often the open sitting has played it. */
  plays = (sound) => this.#call({ plays: { sound } });

  /** @type {(contents: unknown) => About} */
  load = (contents) => this.#call({ load: contents });

  /** @type {(passphrase: string | undefined, journal: Journal) => void} With none, the hub has sent the key. */
  unlock = (passphrase, journal) => this.#call({ unlock: { passphrase: passphrase?.normalize("NFKC"), journal } });

  /** @type {(secret: string, digits?: string) => void} The passphrase, or once unlocked the PIN, as `digits`. */
  verify = (secret, digits = "") => this.#call({ verify: { passphrase: secret.normalize("NFKC"), digits } });

  /** @type {() => Pin} */
  pin = () => this.#call("pin");

  /** @type {(pin: Pin) => void} */
  restorePin = (pin) => this.#call({ restorePin: pin });

  /** @type {(digits: string) => void} */
  changePin = (digits) => this.#call({ changePin: { digits } });

  /** @type {(milliseconds: number, action: Action, unixTime?: number) => Clock} */
  apply = (milliseconds, action, unixTime) =>
    this.#call({ apply: { milliseconds: Math.floor(milliseconds), action, unixTime } });

  /** @type {() => Screen} */
  screen = () => this.#call("screen");

  /** @type {() => void} Refuses what is typed on the screen, if it could not be marked. */
  checkEntry = () => this.#call("checkEntry");

  /** @type {() => { sittings: Sitting[], lostRecords: number }} */
  sittings = () => this.#call("sittings");

  /** @type {() => Person[] | null} */
  roster = () => this.#call("roster");

  /** @type {(examinee: string) => string} */
  checkId = (examinee) => this.#call({ checkId: { examinee } });

  /** @type {(sitting: number) => string} */
  resultCode = (sitting) => this.#call({ export: { sitting } });

  /** @type {(code: string, frame?: number) => { count: number, qr: Qr | null }} With no frame, all of it in one. */
  qr = (code, frame) => this.#call({ qr: { code, frame } });

  /**
   * How far the code in a camera's picture has come, if there is one.
   * @param {Uint8Array} brightness
   * @param {number} width
   * @returns {{ seen: number, count: number, code: string | null } | null}
   */
  scan(brightness, width) {
    const request = new Uint8Array(3 + brightness.length);
    request.set(["*".charCodeAt(0), width & 255, width >> 8]);
    request.set(brightness, 3);
    return JSON.parse(new TextDecoder().decode(this.#send(request)));
  }

  /** @type {(sitting: number) => string} */
  handover = (sitting) => this.#call({ handover: { sitting } });

  /** @type {() => Clock} */
  leave = () => this.#call("leave");

  /** @type {(code: string) => Clock} */
  takeOver = (code) => this.#call({ takeOver: { code, entropy: randomBytes() } });

  /** @type {(secret: number[], hub: number[]) => string} Returns the code by which the teacher knows this tablet. */
  connect = (secret, hub) => this.#call({ connect: { secret, hub } });

  /** @type {(claim: Claim) => void} */
  claim = (claim) => this.#call({ claim });

  /** @type {() => string} */
  report = () => this.#call({ report: { entropy: randomBytes() } });

  /** @type {(body: string) => "noise" | "more" | "enough"} */
  hear = (body) => this.#call({ hear: { body } });

  /** @type {() => Standing | null} */
  standing = () => this.#call("standing");

  /** @type {(milliseconds: number, unixTime: number) => Clock} */
  obey = (milliseconds, unixTime) => this.#call({ obey: { milliseconds: Math.floor(milliseconds), unixTime } });
}

export function randomBytes() {
  return [...crypto.getRandomValues(new Uint8Array(32))];
}
