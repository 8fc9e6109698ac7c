// Runs precompile.py in Pyodide: node precompile.mjs PYODIDE SOURCES.zip OUT SITE CONTENTS PAGE...

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [home, sources, out, site, contents, ...pages] = process.argv.slice(2);
const { included, texts } = JSON.parse(contents);
const readFile = (path) => {
  const file = path.replace(/^[^/]+/, (folder) => texts[folder] ?? folder);
  return new Uint8Array(readFileSync(join(site, file)));
};
const { loadPyodide } = await import(pathToFileURL(join(home, "pyodide.mjs")).href);
const pyodide = await loadPyodide({
  // No docstrings, no columns in tracebacks, and the same bytecode in every build.
  env: { PYTHONOPTIMIZE: "2", PYTHONNODEBUGRANGES: "1", PYTHONHASHSEED: "0" },
});
const archives = pyodide.runPython(
  `${readFileSync(new URL("precompile.py", import.meta.url), "utf8")}\narchives`,
);
pyodide.FS.writeFile("/tmp/sources.zip", readFileSync(sources));
try {
  const made = archives("/tmp/sources.zip", pyodide.toPy(pages), readFile, JSON.stringify(included));
  for (const [name, data] of made.toJs()) writeFileSync(join(out, name), data);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
