// Keeps the site working with no network after a first visit. service_worker.js answers from here.

import { ROOT } from "./url.js";

const CACHE = new URL("data/", ROOT).href;

/** Call it once Python has loaded, so that the browser already has the large files. */
export async function prepareForOffline() {
  try {
    await navigator.serviceWorker.register(new URL("service_worker.js", ROOT));
    await navigator.serviceWorker.ready;
    return true;
  } catch {
    return false; // browsers allow this only on HTTPS and localhost
  }
}

/** The tokenizers and texts that Python has read. @param {string[]} urls */
export async function keepForOffline(urls) {
  try {
    const cache = await caches.open(CACHE);
    for (const url of urls) if (!(await cache.match(url))) await cache.add(url);
  } catch {
    // The site still works online.
  }
}
