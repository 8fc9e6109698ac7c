// Answers requests from the cache. The build puts `BUILD`, its list of files, before this.

const worker = /** @type {any} */ (self);
const root = worker.registration.scope;
const buildCache = `${root}${BUILD.version}/`;
const dataCache = `${root}data/`; // offline.js fills it
const urls = BUILD.files.map((file) => new URL(file, root).href);
const pages = urls.filter((url) => !url.startsWith(buildCache));
// These folders are named for their contents, so their files never change.
const UNCHANGING = /^(assets-|data\/)[0-9a-f]{10}\//;

/** @param {Request} request @returns {Promise<Response> | Response | undefined} */
function answer(request) {
  const { origin, pathname, search, hash } = new URL(request.url);
  const url = origin + pathname.replace(/index\.html$/, "");
  if (pages.includes(url)) return newestPage(request, url);
  if (pages.includes(`${url}/`)) return Response.redirect(`${url}/${search}${hash}`);
  if (UNCHANGING.test(url.slice(root.length))) return cachedFile(request);
}

/** @param {Request} request @param {string} url */
async function newestPage(request, url) {
  try {
    // The browser's own cache may still hold a page whose scripts have left the server.
    // The request's own URL may hold a text after "?", and the server has no need of it.
    return await fetch(url, { cache: "no-cache", redirect: request.redirect });
  } catch {
    const cached = await caches.match(url, { cacheName: buildCache, ignoreVary: true });
    return cached ?? Response.error();
  }
}

/** @param {Request} request */
async function cachedFile(request) {
  return (await caches.match(request.url, { ignoreVary: true })) ?? fetch(request);
}

/** If this fails, the earlier build stays in use, and the browser tries again on the next visit. */
async function fillCache() {
  const fresh = await Promise.all(pages.map(pageOfThisBuild));
  const cache = await caches.open(buildCache);
  await cache.addAll(urls.filter((url) => !pages.includes(url)));
  await Promise.all(pages.map((url, index) => cache.put(url, fresh[index])));
  await worker.skipWaiting();
}

/** For a while after a redeploy, a server's cache may send the old page. @param {string} url */
async function pageOfThisBuild(url) {
  const response = await fetch(url, { cache: "reload" });
  const html = await response.text();
  if (!html.includes(BUILD.version)) throw new Error(`${url} belongs to another build.`);
  return new Response(html, { headers: { "Content-Type": "text/html; charset=utf-8" } });
}

async function dropUnusedFiles() {
  const isOlder = (/** @type {string} */ name) =>
    name.startsWith(`${root}assets-`) && name !== buildCache;
  // The build before this one stays, because a tab may still have it open.
  for (const name of (await caches.keys()).filter(isOlder).slice(0, -1)) await caches.delete(name);
  const data = await caches.open(dataCache);
  for (const { url } of await data.keys()) {
    if (!BUILD.data.includes(decodeURI(url.slice(root.length)))) await data.delete(url);
  }
  await worker.clients.claim();
}

addEventListener("install", (/** @type {any} */ event) => event.waitUntil(fillCache()));
addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(dropUnusedFiles()));
addEventListener("fetch", (/** @type {any} */ event) => {
  const response = event.request.method === "GET" && answer(event.request);
  if (response) event.respondWith(response);
});
