// Runs Python in a Web Worker, so that the page never waits for it.

import { download, downloadNow, watchPyodide } from "./downloads.js";
import { loadPython, PYTHON } from "./python.js";

const root = new URL("..", import.meta.url).href;
/** @type {string[]} */
const fetched = [];

/** @param {string} path @param {Record<string, string>} texts the folder of each kind of text */
function readFile(path, texts) {
  if (path.startsWith("python/")) return downloadNow(path.replace("python/", PYTHON));
  const url = root + path.replace(/^[^/]+/, (folder) => texts[folder] ?? folder);
  const content = downloadNow(url);
  if (typeof content !== "string") fetched.push(url);
  return content;
}

async function start() {
  if (!globalThis.WebAssembly) {
    throw new Error("This browser has WebAssembly switched off, as in Safari's Lockdown Mode.");
  }
  const contents = download(new URL("contents.json", import.meta.url)).then((one) => one.json());
  let received = 0;
  const failure = watchPyodide(async (bytes) => {
    received += bytes;
    postMessage({ loaded: Math.min(received / (await contents).size, 1) });
  });
  const [{ pyodide, onDemand }, { included, texts }] = await Promise.all([
    Promise.race([loadPython(), failure]),
    contents,
  ]);
  const read = (/** @type {string} */ path) => readFile(path, texts);
  const host = pyodide.pyimport("tokenviz.site.browser.pyodide");
  return host.start(read, JSON.stringify(included), JSON.stringify(onDemand));
}

const starting = start();
starting.catch(() => {}); // the first request reports a failure, and may come after it

/** @param {MessageEvent<import("./types.js").Request>} event */
self.onmessage = async ({ data: { files = [], ...request } }) => {
  try {
    const visit = await starting;
    for (const file of files) visit.receive(file.name, new Uint8Array(await file.arrayBuffer()));
    // Half of a surrogate pair, as from cutting an emoji, isn't valid in JSON.
    const json = JSON.stringify(request, (_, v) => (typeof v === "string" ? v.toWellFormed() : v));
    const reply = JSON.parse(visit.answer(json));
    if (reply.fileName) {
      const content = visit.downloaded;
      reply.content = content.toJs();
      content.destroy();
    }
    postMessage({ ...reply, fetched: fetched.splice(0) });
  } catch (error) {
    console.error(error);
    const message = /** @type {Error} */ (error)?.message ?? String(error);
    const lastLine = message.trim().split("\n").at(-1) ?? "";
    postMessage({ failure: lastLine.replace(/^tokenviz\S+: /, "") }); // ours need no class name
  }
};
