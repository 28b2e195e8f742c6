// Keeps the site for use offline.
//
// Releases cannot mix. A file either has a hash of its content in its name, or keeps its name and comes
// from the network whenever there is one: the page, the docs and what other sites embed. A release is
// cached whole or not at all, and takes over only when the tabs of the old one have closed.

/** Written by the site build. */
declare const OFFLINE: { version: string; hashed: string[]; named: string[] };

// TypeScript cannot check one project against both the DOM's and a service worker's globals.
interface WorkerEvent {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
declare const self: {
  registration: { scope: string };
  clients: { claim(): Promise<void> };
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

const { scope } = self.registration;
// Caches belong to the origin, which may hold other copies of the site under other paths.
const family = `genplay ${scope} `;
const cacheName = family + OFFLINE.version;

/** A file that keeps its name is stored under a URL that no HTTP cache can answer with an older release. */
function releaseUrl(name: string): string {
  return `${scope}${name}?release=${OFFLINE.version}`;
}

async function install(): Promise<void> {
  const cache = await caches.open(cacheName);
  await cache.addAll([...OFFLINE.named.map(releaseUrl), ...OFFLINE.hashed]);
}

async function activate(): Promise<void> {
  const outdated = (await caches.keys()).filter((name) => name.startsWith(family) && name !== cacheName);
  await Promise.all(outdated.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function cached(url: string): Promise<Response | undefined> {
  return caches.match(url, { cacheName, ignoreVary: true });
}

/** Clang is large and few need it, so it is kept only once it has been used. */
async function keepOnUse(event: WorkerEvent): Promise<Response> {
  const kept = await cached(event.request.url);
  if (kept) return kept;
  const response = await fetch(event.request);
  const copy = response.ok && response.clone();
  if (copy) event.waitUntil(caches.open(cacheName).then((cache) => cache.put(event.request, copy)));
  return response;
}

async function respond(request: Request): Promise<Response> {
  const path = new URL(request.url).pathname.slice(new URL(scope).pathname.length);
  const name = path.replace(/(^|\/)$/, "$1index.html");
  if (!OFFLINE.named.includes(name)) return (await cached(request.url)) ?? fetch(request);
  return fetch(request).catch(async () => {
    const kept = await cached(releaseUrl(name));
    // Many hosts redirect index.html to its directory, and a navigation refuses a redirected response.
    return kept ? new Response(kept.body, kept) : Response.error();
  });
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) =>
  event.respondWith(
    event.request.url.startsWith(`${scope}clang/`) ? keepOnUse(event) : respond(event.request),
  ),
);

export {};
