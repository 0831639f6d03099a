// Keeps the journal in IndexedDB. Every write is strict: it is on the disk by the time that it is acknowledged.

/** @import { About, Change, Journal } from "./engine.js" */
/** @typedef {{ token: string, written: number, passed?: number, again?: boolean }} DeviceCheck */
/**
 * What a device remembers beside its journals.
 * @typedef {{ check: DeviceCheck, name: string, secret: number[],
 *   [pin: `pin ${string}`]: import("./engine.js").Pin,
 *   [display: `display ${string}`]: { sitting: string, typedMinutes: number,
 *     settings: typeof import("./display.js").display } }} Kept
 */
/** @typedef {{ records: IDBObjectStore, clocks: IDBObjectStore, exams: IDBObjectStore, device: IDBObjectStore }} Stores */

/** More than the journal of the longest exam takes, in bytes, unless it has written questions. */
const LEAST_ROOM = 512 * 1024;
/** A stored record takes several times its own bytes. */
const OVERHEAD = 4;
const PIECE = 32768;
const ASKING_MILLISECONDS = 300;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Takes the exam for this tab until the tab closes. False if another tab has it.
 * @param {string} bank
 * @returns {Promise<boolean>}
 */
export function claim(bank) {
  if (!navigator.locks) return claimByAsking(bank);
  return new Promise((resolve, reject) => {
    const hold = () => new Promise(() => resolve(true));
    // After a reload, the page that went before may take a moment to let go.
    navigator.locks
      .request(`thetabox ${bank}`, { signal: AbortSignal.timeout(1000) }, hold)
      .catch((error) => (["TimeoutError", "AbortError"].includes(error.name) ? resolve(false) : reject(error)));
  });
}

/**
 * A hub's page has no locks, so it asks the other tabs. One that is asleep is stopped by `Shelf.save` when it wakes.
 * @param {string} bank
 * @returns {Promise<boolean>}
 */
function claimByAsking(bank) {
  const tabs = new BroadcastChannel(`thetabox ${bank}`);
  tabs.postMessage("anyone?");
  return new Promise((resolve) => {
    const waiting = setTimeout(() => {
      tabs.onmessage = () => tabs.postMessage("here");
      resolve(true);
    }, ASKING_MILLISECONDS);
    tabs.onmessage = () => {
      clearTimeout(waiting);
      tabs.close();
      resolve(false);
    };
  });
}

/** Another tab has added to the journal since this one read it. */
export class Overtaken extends Error {}

/** One exam's part of the database that all exams on the device share. */
export class Shelf {
  #database;
  #exam;
  #room;
  /** The number of records that this tab knows of. */
  #count = 0;

  /**
   * @param {IDBDatabase} database
   * @param {About} exam
   */
  constructor(database, { bank, title, journalBytes }) {
    this.#database = database;
    this.#exam = { bank, title };
    this.#room = Math.max(LEAST_ROOM, OVERHEAD * journalBytes);
  }

  /** @param {About} exam */
  static async open(exam) {
    const opening = indexedDB.open("thetabox", 1);
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore("records", { autoIncrement: true }).createIndex("bank", "bank");
      for (const name of ["clocks", "exams", "device"]) opening.result.createObjectStore(name);
    };
    return new Shelf(await resultOf(opening), exam);
  }

  /** @param {IDBTransactionMode} mode */
  #begin(mode) {
    const names = ["records", "clocks", "exams", "device"];
    const transaction = this.#database.transaction(names, mode, { durability: "strict" });
    const stores = Object.fromEntries(names.map((name) => [name, transaction.objectStore(name)]));
    return { transaction, stores: /** @type {Stores} */ (stores) };
  }

  /** @param {(stores: Stores) => unknown} change */
  async #write(change) {
    const { transaction, stores } = this.#begin("readwrite");
    const committed = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    const changing = async () => change(stores);
    // Half of a change must not be committed.
    await Promise.all([committed, changing().catch((error) => (transaction.abort(), Promise.reject(error)))]);
  }

  /** @returns {Promise<Journal>} */
  async journal() {
    const { records, clocks } = this.#begin("readonly").stores;
    const requests = [records.index("bank").getAll(this.#exam.bank), clocks.get(this.#exam.bank)];
    const [rows, clock] = await Promise.all(requests.map(resultOf));
    this.#count = rows.length;
    return { records: rows.map((/** @type {{ bytes: string }} */ row) => row.bytes), clock };
  }

  /** @param {Change[]} changes */
  async save(changes) {
    const { bank } = this.#exam;
    const erasure = changes.findLastIndex(({ kind }) => kind === "erase");
    // An erasure writes nothing, not even the changes before it, so that it works on a full device.
    await this.#write(async ({ records, clocks, exams }) => {
      if (!navigator.locks && (await resultOf(records.index("bank").count(bank))) !== this.#count)
        throw new Overtaken();
      if (erasure >= 0) {
        for (const key of await resultOf(records.index("bank").getAllKeys(bank))) records.delete(key);
        clocks.delete(bank);
        exams.delete(bank);
      }
      if (erasure + 1 < changes.length) exams.put(this.#exam, bank);
      for (const change of changes.slice(erasure + 1)) {
        if (change.kind === "append") records.add({ bank, bytes: change.bytes });
        else if (change.kind === "clock") clocks.put(change.bytes, bank);
      }
    });
    const added = changes.slice(erasure + 1).filter(({ kind }) => kind === "append");
    this.#count = (erasure < 0 ? this.#count : 0) + added.length;
  }

  /** Stores and removes as much as a sitting needs. Browsers' own estimates of free space are deliberately untrue. */
  async proveRoom() {
    const noise = Array.from({ length: this.#room / PIECE }, () => crypto.getRandomValues(new Uint8Array(PIECE)));
    await this.#write(({ device }) => noise.forEach((bytes, part) => device.put(bytes, part)));
    await this.#write(({ device }) => device.delete(IDBKeyRange.bound(0, noise.length)));
  }

  /**
   * The other exams that have sittings on this device.
   * @returns {Promise<{ bank: string, title: string }[]>}
   */
  async otherExams() {
    const exams = await resultOf(this.#begin("readonly").stores.exams.getAll());
    return exams.filter(({ bank }) => bank !== this.#exam.bank);
  }

  /**
   * @template {keyof Kept} Name
   * @param {Name} name
   * @returns {Promise<Kept[Name] | undefined>}
   */
  recall(name) {
    return resultOf(this.#begin("readonly").stores.device.get(name));
  }

  /**
   * @template {keyof Kept} Name
   * @param {Name} name
   * @param {Kept[Name]} value
   */
  keep(name, value) {
    return this.#write(({ device }) => device.put(value, name));
  }
}
