// Starts Pyodide with only the files that the first answer needs. builder/precompile.py chose them.

export const PYTHON = new URL("python/", import.meta.url).href;

/** @returns {Promise<{pyodide: any, onDemand: Record<string, string>}>} */
export async function loadPython() {
  const unpack = (/** @type {Response} */ { body }) =>
    new Response(body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  const bytes = fetch(`${PYTHON}start.bin`).then(unpack);
  const module = import(`${PYTHON}pyodide.asm.js`);
  const loading = Promise.all([
    import(`${PYTHON}pyodide.js`),
    fetch(`${PYTHON}index.json`).then((response) => response.json()),
  ]).then(async ([{ loadPyodide }, { standardLibrary, start, onDemand }]) => {
    const pyodide = await loadPyodide({
      indexURL: PYTHON,
      createPyodideModule: async (/** @type {object} */ how) => (await module).default(how),
      stdLibURL: "data:,", // the standard library comes with the other files
      env: { PYTHONPATH: standardLibrary, PYTHONOPTIMIZE: "2", PYTHONDONTWRITEBYTECODE: "1" },
      fsInit: async (/** @type {any} */ disk) => writeFiles(disk, start, await bytes),
    });
    return { pyodide, onDemand };
  });
  return (await Promise.all([loading, bytes, module]))[0]; // the first failure ends the wait
}

/** @param {any} disk @param {Record<string, number>} sizes by path @param {ArrayBuffer} bytes */
function writeFiles(disk, sizes, bytes) {
  let start = 0;
  for (const [path, size] of Object.entries(sizes)) {
    disk.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    disk.writeFile(path, new Uint8Array(bytes, start, size), { canOwn: true });
    start += size;
  }
}
