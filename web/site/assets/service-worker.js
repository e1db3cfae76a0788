// Keeps every file of the site, so that the page works with no network. A new version takes over
// only when no tab shows the old one, so a page never mixes the two.
/* global SITE */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** Other sites of the same origin have caches too. */
const PREFIX = `kado ${worker.registration.scope} `;
const CACHE = PREFIX + SITE.version;

/** The page is kept as the folder's own address, since some hosts redirect `index.html` there. */
const address = (/** @type {string} */ url) => url.replace(/index\.html(?=$|[?#])/, "");

async function keepFiles() {
  const requests = SITE.files.map((name) => new Request(address(`./${name}`), { cache: "no-cache" }));
  await (await caches.open(CACHE)).addAll(requests);
}

async function takeOver() {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  return (await caches.match(address(request.url), { cacheName: CACHE, ignoreSearch: true })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(keepFiles()));
worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));
worker.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
