// node bytecode.mjs PYODIDE NUMPY_ZIP COURSE_ZIP OUT: runs bytecode.py in the page's own Python.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [folder, numpy, course, out] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(folder, "pyodide.mjs")));
const pyodide = await loadPyodide();
const inputs = { "python_stdlib.zip": join(folder, "python_stdlib.zip"), "numpy.zip": numpy, "course.zip": course };
for (const [name, path] of Object.entries(inputs)) pyodide.FS.writeFile(name, readFileSync(path));
pyodide.runPython(readFileSync(new URL("bytecode.py", import.meta.url), "utf8"));
for (const name of ["python_stdlib.zip", "numpy.zip"]) writeFileSync(join(out, name), pyodide.FS.readFile(name));
