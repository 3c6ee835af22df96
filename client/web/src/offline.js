// A service worker that keeps a copy of the bundle, so that the page opens with its server gone.
// The build puts two constants before this: the bundle's hash, and its files.

/* global BUNDLE, FILES */

/** @typedef {Event & { request: Request, waitUntil(work: Promise<unknown>): void, respondWith(reply: Promise<Response>): void }} WorkerEvent */

const worker = /** @type {{ skipWaiting(): Promise<void>, registration: { scope: string }, addEventListener(type: string, listener: (event: WorkerEvent) => void): void }} */ (
  /** @type {unknown} */ (self)
);
const home = worker.registration.scope;
const copy = `${home} ${BUNDLE}`;

async function save() {
  await (await caches.open(copy)).addAll(FILES.map((file) => new Request(file, { cache: "no-cache" })));
  await worker.skipWaiting();
}

async function dropOlderCopies() {
  for (const name of await caches.keys()) if (name.startsWith(`${home} `) && name !== copy) await caches.delete(name);
}

/**
 * The server comes first, so that an upgrade shows at once. A proxy answers 502 for one that is down.
 * @returns {Promise<Response>}
 */
async function answer(/** @type {Request} */ request) {
  const fresh = await fetch(request).catch(() => Response.error());
  if (fresh.type !== "error" && fresh.status < 500) return fresh;
  return (await caches.match(request, { cacheName: copy, ignoreSearch: true, ignoreVary: true })) ?? fresh;
}

worker.addEventListener("install", (event) => event.waitUntil(save()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOlderCopies()));
worker.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(home)) event.respondWith(answer(event.request));
});
