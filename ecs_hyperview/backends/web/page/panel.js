// What the page shows in place of the game: progress, an error, or that the game has ended.

const element = (id) => document.getElementById(id);
let failed = false;
let hasDrawn = false;

export const hasShown = () => hasDrawn;
export const hasFailed = () => failed;

export function progress(share, words) {
  if (failed) return;
  element("progress").value = share;
  element("status").textContent = words;
}

export function shown() {
  if (hasDrawn || failed) return;
  hasDrawn = element("panel").hidden = true;
  performance.mark("first frame");
  element("canvas").focus();
}

export function end(words = "The game has ended.") {
  if (failed) return;
  element("status").textContent = words;
  element("progress").hidden = true;
  element("panel").hidden = element("again").hidden = false;
  element("again").onclick = () => location.reload();
}

export function fail(error) {
  if (failed) return;
  end(`The game has stopped. ${String(error).trim().split("\n").pop().slice(0, 300)}`);
  failed = true;
  element("error").textContent = String(error);
  console.error(error);
}

export function notice(words) {
  element("notice").textContent = words;
  element("notice").hidden = false;
  element("notice").onclick = () => (element("notice").hidden = true);
}
