// Fetches Python and the game from beside this file, and starts it.

import { keep, takeTurn, unpack } from "./files.js";
import * as network from "./network.js";
import * as panel from "./panel.js";
import { openSound } from "./sound.js";
import * as canvas from "./window.js";

const LIBRARIES = "/lib/python3.14/site-packages";
const FETCHING_SHARE = 0.9;

const settings = JSON.parse(document.getElementById("settings").textContent);
const total = Object.values(settings.files).reduce((sum, [, size]) => sum + size, 0);
let fetched = 0;

// The export compresses every file itself, since many hosts would not.
async function download(key) {
  const [name] = settings.files[key];
  const reply = await fetch(name);
  if (!reply.ok) throw new Error(`${name} could not be fetched: ${reply.status}`);
  const transform = (chunk, stream) => {
    fetched += chunk.length;
    const words = fetched < total ? `Loading: ${Math.floor((100 * fetched) / total)}%` : "Starting";
    panel.progress((FETCHING_SHARE * fetched) / total, words);
    stream.enqueue(chunk);
  };
  return reply.body.pipeThrough(new TransformStream({ transform }));
}

async function gunzipped(key, type) {
  const stream = (await download(key)).pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": type } });
}

async function startPython(home) {
  const ready = {
    "pyodide.asm.wasm": gunzipped("python", "application/wasm"),
    "python_stdlib.zip": gunzipped("stdlib", "application/zip"),
  };
  const { fetch } = globalThis;
  globalThis.fetch = (url, ...rest) => ready[String(url).split("/").pop()] ?? fetch(url, ...rest);
  const { loadPyodide } = await import("./pyodide.mjs");
  const here = new URL(".", import.meta.url).href;
  const [pyodide] = await Promise.all([
    loadPyodide({
      indexURL: here,
      packageBaseUrl: here,
      lockFileContents: settings.lock,
      env: { XDG_DATA_HOME: `${home}/.player`, PYTHONDONTWRITEBYTECODE: "1" },
    }),
    ...Object.values(ready),
  ]);
  globalThis.fetch = fetch;
  return pyodide;
}

async function main() {
  const home = `/games/${settings.name}`;
  const bundles = { libraries: LIBRARIES, engine: LIBRARIES, game: home };
  const bytes = async (key) => new Uint8Array(await new Response(await download(key)).arrayBuffer());
  const [pyodide, ...packed] = await Promise.all([
    startPython(home),
    ...Object.keys(bundles).map(bytes),
  ]);
  await takeTurn(home, () => panel.progress(1, "Close this game's other tab to play here."));
  await keep(pyodide, home, () => panel.notice("This browser is not keeping the game's saves."));
  Object.values(bundles).forEach((folder, at) => unpack(pyodide, packed[at], folder));
  performance.mark("unpacked");
  globalThis.pyodide = pyodide; // For the console: pyodide.runPython("print(dir())")

  const module = pyodide._module;
  pyodide._api.on_fatal = (error) => panel.fail(error?.stack ?? error);
  pyodide.registerJsModule("_page", {
    ...canvas,
    ...network,
    ...panel,
    openContext: () => canvas.openContext(module),
    openSound: (rate) => openSound(module, rate),
    glFunction: (name) => module[`_emscripten_${name}`],
    languages: () => [...navigator.languages],
    url: () => location.href,
  });
  canvas.listen(panel.fail);
  pyodide.pyimport("_page");
  const { launch } = pyodide.pyimport("ecs_hyperview.backends.web.launcher");
  const script = `${home}/${settings.script}`;
  const canWait = "Suspending" in WebAssembly;
  const frame = canWait ? await launch.callPromising(script) : launch(script);
  while (frame?.()) await canvas.nextFrame();
  panel.end();
}

addEventListener("error", (event) => panel.fail(event.error ?? event.message));
main().catch(panel.fail);
