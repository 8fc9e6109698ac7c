// Runs Python in a Web Worker, so that the page never waits for it.

import { download, downloadNow, watchPyodide } from "./downloads.js";

const root = new URL("..", import.meta.url).href;
const python = new URL("python/", import.meta.url).href;
/** @type {string[]} */
const fetched = [];
let canReadUploads = false;

/** @param {string} path @param {Record<string, string>} texts the folder of each kind of text */
function readFile(path, texts) {
  const url = root + path.replace(/^[^/]+/, (folder) => texts[folder] ?? folder);
  const content = downloadNow(url);
  if (typeof content !== "string") fetched.push(url);
  return content;
}

/** @param {any} pyodide @param {ArrayBuffer} archive */
function install(pyodide, archive) {
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  pyodide.unpackArchive(archive, "zip", { extractDir });
}

async function loadPyodide() {
  const [loader, module] = await Promise.all([
    import(`${python}pyodide.js`),
    import(`${python}pyodide.asm.js`),
  ]);
  return loader.loadPyodide({ indexURL: python, createPyodideModule: module.default });
}

async function start() {
  if (!globalThis.WebAssembly) {
    throw new Error("This browser has WebAssembly switched off, as in Safari's Lockdown Mode.");
  }
  const contents = await download(new URL("contents.json", import.meta.url));
  const { included, texts, sizes } = await contents.json();
  const total = Object.values(sizes).reduce((sum, size) => sum + size, 0);
  let received = 0;
  const failure = watchPyodide((bytes) => {
    received += bytes;
    postMessage({ loaded: Math.min(received / total, 1) });
  });
  const loading = Promise.all([
    loadPyodide(),
    fetch(`${python}library.zip`).then((response) => response.arrayBuffer()),
  ]);
  const [pyodide, library] = await Promise.race([loading, failure]);
  install(pyodide, library);
  const visit = pyodide
    .pyimport("tokenviz.site.browser.pyodide")
    .start((/** @type {string} */ path) => readFile(path, texts), JSON.stringify(included));
  return { pyodide, visit };
}

const starting = start();

/** @param {MessageEvent<import("./types.js").Request>} event */
self.onmessage = async ({ data: { files = [], ...request } }) => {
  try {
    const { pyodide, visit } = await starting;
    if (files.length && !canReadUploads) {
      install(pyodide, await (await download(`${python}for_uploads.zip`)).arrayBuffer());
      canReadUploads = true;
    }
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
    postMessage({ failure: message.trim().split("\n").at(-1) });
  }
};
