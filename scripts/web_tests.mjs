// Runs pytest under Pyodide. check_web.py gives it Pyodide's folder, the libraries' and the checkout.

const [runtime, libraries, checkout, ...args] = process.argv.slice(2);
const { loadPyodide } = await import(`${runtime}/pyodide.mjs`);
const pyodide = await loadPyodide({
  packageBaseUrl: `${runtime}/`,
  env: { HYPERVIEW_KERNEL: "compiled", HOME: "/home/pyodide" },
});
pyodide.mountNodeFS("/libraries", libraries);
pyodide.mountNodeFS("/checkout", checkout);
pyodide.globals.set("arguments", pyodide.toPy(args));
process.exit(pyodide.runPython(`
import os, sys
os.chdir("/checkout")
sys.path[:] = ["/libraries", *filter(None, sys.path)]
sys.pycache_prefix = "/libraries/.bytecode"
import pytest
int(pytest.main(["--capture=sys", "-p", "no:faulthandler", "-p", "no:cacheprovider", *arguments]))
`));
