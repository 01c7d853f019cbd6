// The canvas and the player's devices. Events wait here until window.py polls, once a frame.

const MAX_PIXEL_RATIO = 2; // Beyond this a phone fills twice the pixels, for nothing that shows.
const MAX_EVENTS = 10000;
const PIXELS_A_NOTCH = [100, 3, 1]; // By the wheel's deltaMode: pixels, lines, pages.
const BUTTONS = { mouse_left: 1, mouse_right: 2, mouse_middle: 4 };

const canvas = document.getElementById("canvas");
const field = document.getElementById("typing");
const events = [];
let isTyping = false;
let wantsFullscreen = false;
let buttons = 0;

function send(...event) {
  if (events.length < MAX_EVENTS) events.push(event);
}

const ratio = () => Math.min(devicePixelRatio, MAX_PIXEL_RATIO);

function onKey(event) {
  if (!document.getElementById("panel").hidden) return;
  const { code, key, ctrlKey, altKey, metaKey, shiftKey } = event;
  const isDown = event.type === "keydown";
  const isCharacter = [...key].length === 1;
  const isShortcut = metaKey || (ctrlKey && !altKey);
  if (event.isComposing) return;
  if (isDown && isCharacter && !(shiftKey || altKey || isShortcut)) send("label", code, key);
  // The game pastes on Ctrl, where a Mac has Command, which also hides the other keys' release.
  const place = isTyping ? code.replace("Meta", "Control") : code || key;
  send("key", place || key, isDown);
  if (key === "Meta" && !isDown) send("blur");
  if (isDown && isCharacter && !isShortcut && !isTyping) send("text", key);
  const isBrowsers = key === "F5" || key === "F12" || (isShortcut && isCharacter);
  const isForField = isTyping && (isCharacter || key === "Dead" || key === "Insert");
  if (!isBrowsers && !isForField) event.preventDefault();
}

function onPointer(event) {
  const [x, y] = [event.offsetX * ratio(), event.offsetY * ratio()];
  if (event.type === "pointerdown") {
    event.preventDefault();
    canvas.setPointerCapture(event.pointerId);
    (isTyping ? field : canvas).focus();
  }
  if (event.pointerType === "touch") {
    const isDown = event.type === "pointerdown" || event.type === "pointermove";
    return send("touch", event.pointerId, x, y, isDown);
  }
  send("pointer", x, y);
  for (const [name, bit] of Object.entries(BUTTONS)) {
    if ((event.buttons ^ buttons) & bit) send("button", name, event.buttons & bit ? 1 : 0);
  }
  buttons = event.buttons;
}

function onInput(event) {
  if (event.isComposing) return;
  if (field.value) send("text", field.value);
  field.value = "";
}

// A browser grants it only just after a press, so what it refuses is asked again at the next.
function applyFullscreen() {
  if (wantsFullscreen === Boolean(document.fullscreenElement)) return;
  const asked = wantsFullscreen ? document.body.requestFullscreen?.() : document.exitFullscreen();
  asked?.catch(() => {});
}

function pads() {
  try {
    return navigator.getGamepads().filter(Boolean);
  } catch {
    return []; // The frame that the page is in does not allow them.
  }
}

export function listen(fail) {
  for (const name of ["keydown", "keyup"]) addEventListener(name, onKey);
  for (const name of ["down", "move", "up", "cancel"]) {
    canvas.addEventListener(`pointer${name}`, onPointer);
  }
  for (const name of ["keydown", "pointerup"]) addEventListener(name, applyFullscreen);
  for (const name of ["input", "compositionend"]) field.addEventListener(name, onInput);
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    send("wheel", -event.deltaY / PIXELS_A_NOTCH[event.deltaMode]);
  });
  canvas.addEventListener("webglcontextlost", () => fail("The browser took its graphics away."));
  addEventListener("paste", (event) => {
    event.preventDefault();
    send("paste", event.clipboardData.getData("text"));
  });
  addEventListener("blur", () => send("blur"));
  document.addEventListener("visibilitychange", () => send(document.hidden ? "blur" : "resumed"));
  document.addEventListener("fullscreenchange", () => {
    if (!wantsFullscreen || document.fullscreenElement) return;
    wantsFullscreen = false;
    send("windowed");
  });
  navigator.keyboard?.getLayoutMap?.().then(
    (layout) => layout.forEach((character, code) => send("label", code, character)),
    () => {}, // Not in a frame. There each key's label is learned as it is pressed.
  );
}

export function poll() {
  const size = [canvas.clientWidth, canvas.clientHeight].map((side) =>
    Math.max(Math.round(side * ratio()), 1),
  );
  if (size[0] !== canvas.width || size[1] !== canvas.height) [canvas.width, canvas.height] = size;
  const states = pads().map((it) => [it.index, it.id, it.buttons.map((b) => b.value), it.axes]);
  return JSON.stringify([size, events.splice(0), states]);
}

export function openContext(module) {
  const plain = { alpha: false, antialias: false, depth: false, powerPreference: "high-performance" };
  const context = canvas.getContext("webgl2", plain);
  if (!context) return null;
  const { GL } = module;
  const version = { majorVersion: 2, minorVersion: 0, enableExtensionsByDefault: true };
  GL.makeContextCurrent(GL.registerContext(context, version));
  return context;
}

// A hidden tab gets none, so the game pauses.
export const nextFrame = () => new Promise(requestAnimationFrame);

export function setTyping(typing) {
  isTyping = typing;
  (typing ? field : canvas).focus(); // Which brings up a phone's keyboard.
}

export function toggleFullscreen() {
  wantsFullscreen = !wantsFullscreen;
  applyFullscreen();
}

export function rumble(index, strength, seconds) {
  const effect = { duration: 1000 * seconds, strongMagnitude: strength, weakMagnitude: strength };
  const motors = pads().find((pad) => pad.index === index)?.vibrationActuator;
  motors?.playEffect("dual-rumble", effect).catch(() => {});
}

export const setTitle = (title) => void (document.title = title);
export const setIcon = (url) => void (document.querySelector("link[rel=icon]").href = url);
export const setCursor = (cursor) => void (canvas.style.cursor = cursor);
export const copy = (text) => void navigator.clipboard?.writeText(text).catch(() => {});
