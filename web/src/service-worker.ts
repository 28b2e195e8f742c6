// Keeps the site for use offline.
//
// Releases cannot mix. A file either has a hash of its content in its name, or keeps its name and comes
// from the network whenever there is one: the page, the docs and what other sites embed. Each part of a
// release is cached whole or not at all, and it takes over only when the tabs of the old one have closed.
//
// A first visit keeps the playground alone. The docs follow when the next page is opened. Clang is kept once
// it has been used, and so is the runner, which the playground's second visit fetches in any case.

/** Written by the site build. `named` has the hash of each file that keeps its name. */
declare const OFFLINE: { version: string; hashed: string[]; named: Record<string, string>; runner: string };
const { version, hashed, named, runner } = OFFLINE;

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
const cacheName = family + version;

/** A file that keeps its name is stored under a URL that no HTTP cache can answer with an older release. */
function releaseUrl(name: string): string {
  return `${scope}${name}?release=${version}`;
}

async function install(): Promise<void> {
  const cache = await caches.open(cacheName);
  const keepHashed = async (name: string) => {
    // The page has just fetched most of these, and its host may not have said that they can be reused.
    const atHand = await caches.match(name);
    await (atHand ? cache.put(name, atHand) : cache.add(new Request(name, { cache: "force-cache" })));
  };
  await Promise.all([cache.add(releaseUrl("index.html")), ...hashed.map(keepHashed)]);
}

async function activate(): Promise<void> {
  const outdated = (await caches.keys()).filter((name) => name.startsWith(family) && name !== cacheName);
  await Promise.all(outdated.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function cached(url: string): Promise<Response | undefined> {
  return caches.match(url, { cacheName, ignoreVary: true });
}

async function keepOnce(requests: Request[]): Promise<void> {
  if (requests[0] && !(await cached(requests[0].url))) await (await caches.open(cacheName)).addAll(requests);
}

/** By now the host may have a newer release, whose files the hashes turn away. */
function docsAndEmbeds(): Request[] {
  const later = Object.entries(named).filter(([name]) => name !== "index.html");
  return later.map(([name, integrity]) => new Request(releaseUrl(name), { integrity }));
}

async function keepOnUse(event: WorkerEvent): Promise<Response> {
  const kept = await cached(event.request.url);
  if (kept) return kept;
  const response = await fetch(event.request);
  const copy = response.ok && response.clone();
  if (copy) event.waitUntil(caches.open(cacheName).then((cache) => cache.put(event.request, copy)));
  return response;
}

async function respond(event: WorkerEvent): Promise<Response> {
  const { request } = event;
  const path = new URL(request.url).pathname.slice(new URL(scope).pathname.length);
  const name = path.replace(/(^|\/)$/, "$1index.html");
  if (name.startsWith("clang/") || name === runner) return keepOnUse(event);
  if (request.mode === "navigate") event.waitUntil(keepOnce(docsAndEmbeds()));
  if (name === "index.html") event.waitUntil(keepOnce([new Request(runner)]));
  if (!Object.hasOwn(named, name)) return (await cached(request.url)) ?? fetch(request);
  return fetch(request).catch(async () => {
    const kept = await cached(releaseUrl(name));
    // Many hosts redirect index.html to its directory, and a navigation refuses a redirected response.
    return kept ? new Response(kept.body, kept) : Response.error();
  });
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => event.respondWith(respond(event)));

export {};
