// Runs a Python script under Pyodide, with a .pyz as its argument: node pyodide.cjs SCRIPT PYZ ...
const fs = require("fs");
const [script, pyz, ...rest] = process.argv.slice(2);

require("pyodide")
  .loadPyodide()
  .then((python) => {
    python.FS.writeFile("/discrim_ref.pyz", fs.readFileSync(pyz));
    const argv = JSON.stringify(["script", "/discrim_ref.pyz", ...rest]);
    python.runPython(`import sys; sys.argv = ${argv}`);
    python.runPython(fs.readFileSync(script, "utf8"));
  })
  .catch((error) => {
    console.error(error.message); // Node would print the whole of Pyodide's source
    process.exitCode = 1;
  });
