// Serves the web app from the device. `thetabox kiosk` puts `self.release = { bank, edition }` above this.

/** @typedef {ServiceWorkerGlobalScope & { release: { bank: string, edition: string } }} Scope */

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
  await (await caches.open(CACHE)).addAll(FILES.map((file) => new Request(file, { cache: "reload" })));
}

/** An earlier exam at this address stays for as long as it has results here, which only its page can export. */
async function cacheInUse() {
  // Caches are listed from the oldest, and one after this worker's belongs to an update that is waiting.
  const names = (await caches.keys()).filter((name) => name.startsWith(PREFIX));
  const earlier = names.slice(0, Math.max(names.indexOf(CACHE), 0));
  const inUse = (await banksInUse()).filter((bank) => bank !== worker.release.bank);
  const held = earlier.find((name) => inUse.some((bank) => name.startsWith(`${PREFIX}${bank} `)));
  if (held) return held;
  await Promise.all(earlier.map((name) => caches.delete(name)));
  return CACHE;
}

/** @param {Request} request */
async function respond(request) {
  const file = request.url.replace(/[?#].*/, "").replace(/\/index\.html$/, "/");
  return (await caches.match(file, { cacheName: await cacheInUse() })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(store()));
worker.addEventListener("fetch", (event) => event.respondWith(respond(event.request)));
