// The worker's downloads. Each failure has a message that a user can act on.

/** @param {string} url @param {number} status the server's answer, or 0 if there was none */
function whyMissing(url, status) {
  const name = url.split("/").at(-1);
  if (!status) return `You seem to be offline, and your browser hasn't downloaded ${name} yet.`;
  const answer = `The server answered with error ${status} when it was asked for ${name}.`;
  if (status !== 404) return answer;
  return `${answer} The site has probably been updated since you opened it, so reload this page.`;
}

/**
 * Python can't wait for a promise, and a worker may block.
 * @param {string} url
 * @returns {Uint8Array | string} the content, or why it is missing
 */
export function downloadNow(url) {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    // The status stays 0.
  }
  if (request.status !== 200) return whyMissing(url, request.status);
  return new Uint8Array(request.response);
}

const plainFetch = fetch;

/** @type {typeof fetch} */
export async function download(url, options) {
  const response = await plainFetch(url, options).catch(() => undefined);
  if (!response?.ok) throw new Error(whyMissing(`${url}`, response?.status ?? 0));
  return response;
}

/**
 * Pyodide reports no progress, and it waits for ever if its WebAssembly fails to load. So watch
 * the functions that it calls.
 * @param {(bytes: number) => void} onBytes
 * @returns {Promise<never>} rejected at the first failure
 */
export function watchPyodide(onBytes) {
  return new Promise((_, reject) => {
    const report = (/** @type {unknown} */ error) => {
      reject(error);
      return /** @type {Promise<never>} */ (new Promise(() => {})); // Pyodide needn't go on
    };
    const instantiate = WebAssembly.instantiateStreaming;
    WebAssembly.instantiateStreaming = (...given) => instantiate(...given).catch(report);
    globalThis.fetch = async (url, options) => {
      const response = await download(url, options).catch(report);
      const counter = new WritableStream({ write: (chunk) => onBytes(chunk.length) });
      response.clone().body?.pipeTo(counter).catch(report);
      // A browser keeps the compiled WebAssembly for the next visit only if it gets the server's
      // own response. But not every file server knows the type that WebAssembly needs.
      const headers = { "Content-Type": "application/wasm" };
      const hasType = response.headers.get("Content-Type") === headers["Content-Type"];
      return hasType || !`${url}`.endsWith(".wasm")
        ? response
        : new Response(response.body, { headers });
    };
  });
}
