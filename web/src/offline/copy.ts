// The offline copy of a release, in the browser's Cache Storage.
//
// Each file is kept under a URL that names its content, so releases cannot mix, any release's cache may
// answer for it, and an update downloads only what has changed.

/** What the site build tells the service worker. */
export interface Listing {
  version: string;
  /** The playground's script. */
  script: string;
  /** The files that are kept together. */
  parts: Record<Part, string[]>;
  /** The hash of each file that keeps its name, as Subresource Integrity writes it. */
  named: Record<string, string>;
}

export type Part = "playground" | "manual" | "runner" | "clang" | "spirv" | "glsl";

declare const OFFLINE: Listing;
const { version, script, parts, named } = OFFLINE;

/** How to tell, in a cache of any release, that a part was kept. */
const signs: [Part, RegExp][] = [
  ["manual", /^docs\//],
  ["runner", /^assets\/runner-.*\.wasm$/],
  ["clang", /^clang\//],
  ["spirv", /^assets\/spirv-.*\.wasm$/],
  ["glsl", /^assets\/glslang-/],
];

/** The site's address. */
export const scope = new URL(".", location.href).href;
// Caches belong to the origin, which may hold other copies of the site under other paths.
const family = `genplay ${scope} `;
const cacheName = family + version;

export function keepsItsName(name: string): boolean {
  return Object.hasOwn(named, name);
}

/** With the hash in it, no HTTP cache can answer this URL with another release's file either. */
function urlOf(name: string): string {
  return scope + name + (keepsItsName(name) ? `?release=${encodeURIComponent(named[name] ?? "")}` : "");
}

export async function kept(name: string): Promise<Response | undefined> {
  const response = await caches.match(urlOf(name), { ignoreVary: true });
  // Many hosts redirect index.html to its directory, and a navigation refuses a redirected response.
  return response?.redirected ? new Response(response.body, response) : response;
}

export async function keep(name: string, response: Response): Promise<void> {
  await (await caches.open(cacheName)).put(urlOf(name), response);
}

/** By now the host may have another release, whose files are turned away. */
async function download(name: string): Promise<Response> {
  // Some hosts add to each HTML file. That costs them the manual, but the playground is known by its script.
  const isPlayground = name === "index.html";
  const integrity = isPlayground ? undefined : named[name];
  // The page has just fetched most assets, and its host may not have said that they can be reused.
  let response = await fetch(urlOf(name), {
    integrity,
    cache: keepsItsName(name) ? "reload" : "force-cache",
  });
  // The HTTP cache keeps errors too, such as a 404 from the middle of a deploy.
  if (!response.ok) response = await fetch(urlOf(name), { integrity, cache: "reload" });
  if (response.ok && (!isPlayground || (await response.clone().text()).includes(script))) return response;
  throw new Error(`the host lacks this release's ${name}`);
}

/** The work under way, by the name of its file. */
const keeping = new Map<string, Promise<void>>();

async function keepFile(name: string): Promise<void> {
  const cache = await caches.open(cacheName);
  if (await cache.match(urlOf(name), { ignoreVary: true })) return;
  await keep(name, (await kept(name)) ?? (await download(name)));
}

/** Fetches what the copy lacks of some parts, and rejects unless they are then whole. */
export async function keepParts(...wanted: Part[]): Promise<void> {
  const names = wanted.flatMap((part) => parts[part]);
  for (const name of names.filter((name) => !keeping.has(name))) {
    const work = keepFile(name).finally(() => keeping.delete(name));
    keeping.set(name, work);
  }
  await Promise.all(names.map((name) => keeping.get(name)));
}

export async function otherCaches(): Promise<string[]> {
  return (await caches.keys()).filter((name) => name.startsWith(family) && name !== cacheName);
}

/** Makes this release's copy hold every part that another release's does. */
export async function takeOverParts(): Promise<void> {
  const names: string[] = [];
  for (const other of await otherCaches()) {
    const requests = await (await caches.open(other)).keys();
    names.push(...requests.map(({ url }) => url.slice(scope.length)));
  }
  const held = signs.filter(([, sign]) => names.some((name) => sign.test(name)));
  await keepParts("playground", ...held.map(([part]) => part));
}

/** Deletes the cache in which the page left the compiler on a first visit. See app/offline.ts. */
export async function dropHandOver(): Promise<void> {
  await caches.delete(`${family}first visit`);
}
