// Serves the web app from the device. `thetabox kiosk` puts `self.release = { bank, edition, title }` above this.

/** @typedef {ServiceWorkerGlobalScope & { release: { bank: string, edition: string, title: string } }} Scope */

const worker = /** @type {Scope} */ (/** @type {unknown} */ (self));
const PREFIX = `thetabox ${worker.registration.scope} `;
const CACHE = `${PREFIX}${worker.release.bank} ${worker.release.edition}`;
const FILES = ["./", "manifest.json", "icon.png"];

/** @returns {Promise<IDBValidKey[]>} The banks that have sittings on this device. */
function banksInUse() {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("thetabox");
    // The database is the page's to create.
    opening.onupgradeneeded = () => opening.transaction?.abort();
    opening.onerror = () => (opening.error?.name === "AbortError" ? resolve([]) : reject(opening.error));
    opening.onsuccess = () => {
      const reading = opening.result.transaction("exams").objectStore("exams").getAllKeys();
      reading.onsuccess = () => resolve(reading.result);
      reading.onerror = () => reject(reading.error);
      opening.result.close();
    };
  });
}

async function store() {
  const responses = await Promise.all(FILES.map((file) => fetch(file, { cache: "reload" })));
  // While the office is still uploading, this worker can arrive before its page. The next visit tries again.
  const isWhole =
    responses.every(({ ok }) => ok) && (await responses[0].clone().text()).includes(worker.release.edition);
  if (!isWhole) throw new Error("the app's files are not all of one edition");
  const cache = await caches.open(CACHE);
  await Promise.all(FILES.map((file, place) => cache.put(file, responses[place])));
  // An open page has loaded all that it needs, so nothing has to wait for it to close.
  await worker.skipWaiting();
}

/** @returns {Promise<Map<string, string>>} The newest cache of each bank, from the oldest bank. */
async function cachesByBank() {
  const names = (await caches.keys()).filter((name) => name.startsWith(PREFIX));
  return new Map([...names, CACHE].map((name) => [name.slice(PREFIX.length).split(" ")[0], name]));
}

/** An earlier exam stays while it has results, which only its page can export, or an open page that could make some. */
async function tidy() {
  // Locks are read first: a page that closes in between has stored its results by then.
  const open = (await navigator.locks.query()).held?.map(({ name }) => name) ?? [];
  const [inUse, names, newest] = await Promise.all([banksInUse(), caches.keys(), cachesByBank()]);
  const needed = [...newest].filter(([bank]) => inUse.includes(bank) || open.includes(`thetabox ${bank}`));
  const kept = [CACHE, ...needed.map(([, name]) => name)];
  const { installing, waiting } = worker.registration;
  // The cache of an update that is on its way would look unneeded.
  if (installing || waiting) return;
  await Promise.all(
    names.filter((name) => name.startsWith(PREFIX) && !kept.includes(name)).map((name) => caches.delete(name)),
  );
}

/**
 * Serves the exam that the address names, or else an earlier one that has results, or else the newest.
 * @param {Request} request
 */
async function respond(request) {
  const [byBank, inUse] = await Promise.all([cachesByBank(), banksInUse()]);
  const { origin, pathname, searchParams } = new URL(request.url);
  const earlier = [...byBank].find(([bank]) => bank !== worker.release.bank && inUse.includes(bank));
  const bank = searchParams.get("exam") ?? "";
  const named = `${PREFIX}${bank} ${searchParams.get("edition")}`;
  const cacheName = (await caches.has(named)) ? named : (byBank.get(bank) ?? earlier?.[1] ?? CACHE);
  return (await caches.match(origin + pathname.replace(/\/index\.html$/, "/"), { cacheName })) ?? fetch(request);
}

/**
 * A page asks once it holds its lock, so its own cache is safe from the tidying.
 * @param {ExtendableMessageEvent} event
 */
async function tellRelease({ source }) {
  await tidy();
  source?.postMessage({ ...worker.release, kept: [...(await cachesByBank()).keys()] });
}

worker.addEventListener("install", (event) => event.waitUntil(store()));
worker.addEventListener("fetch", (event) => event.respondWith(respond(event.request)));
worker.addEventListener("message", (event) => event.waitUntil(tellRelease(event)));
