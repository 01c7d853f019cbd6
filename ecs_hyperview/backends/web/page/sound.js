// Plays the blocks that the mixer makes, each right after the one before.

const AHEAD_SECONDS = 0.08;
const MAX_AHEAD_SECONDS = 0.25;
const RESTART_SECONDS = 0.02;

export function openSound(module, rate) {
  let context = null;
  let next = 0; // The sample at which the next block starts.
  let ahead = AHEAD_SECONDS;
  const wake = () => {
    if (document.hidden) return context?.suspend();
    if (navigator.userActivation?.hasBeenActive === false) return;
    context ??= new AudioContext({ sampleRate: rate });
    context.resume();
  };
  for (const name of ["keydown", "pointerdown", "pointerup", "visibilitychange"]) {
    document.addEventListener(name, wake);
  }
  wake();
  return {
    isRunning: () => context?.state === "running",
    wanted() {
      if (!this.isRunning()) return 0;
      const now = context.currentTime;
      if (next < now * rate) {
        // It ran dry, so frames are slow here, and it keeps more in hand.
        if (next) ahead = Math.min(ahead * 1.25, MAX_AHEAD_SECONDS);
        next = Math.ceil((now + RESTART_SECONDS) * rate);
      }
      return Math.max(Math.ceil((now + ahead) * rate) - next, 0);
    },
    play(address, count) {
      const levels = new Float32Array(module.HEAPU8.buffer, address, 2 * count);
      const buffer = context.createBuffer(2, count, rate);
      for (const side of [0, 1]) {
        const channel = buffer.getChannelData(side);
        for (let at = 0; at < count; at++) channel[at] = levels[2 * at + side];
      }
      const source = new AudioBufferSourceNode(context, { buffer });
      source.connect(context.destination);
      source.start(next / rate);
      next += count;
    },
  };
}
