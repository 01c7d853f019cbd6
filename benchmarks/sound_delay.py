"""How soon an effect is heard, and whether a long step breaks a tone, beside two other designs.

    python benchmarks/sound_delay.py

It needs `pulseaudio` and `parec`. It starts a server of its own with a null sink, and records that.
"""

import ctypes
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import wave
from collections.abc import Callable, Generator
from pathlib import Path

import numpy as np

RATE = 48_000
LEVEL = 8000
STALLS = 20
Start = Callable[[], Callable[[], object]]
"""Starts a steady level, and returns the function that stops it."""


def ours(folder: Path, preload: bool = True) -> Start:
    import ecs_hyperview as hv

    scene = hv.Scene(assets=folder)
    if preload:
        scene.audio.preload("level.wav")
    scene.audio.open()
    return lambda: scene.audio.play("level.wav", loop=True).stop


def no_preload(folder: Path) -> Start:
    return ours(folder, False)


def pyglet_players(folder: Path) -> Start:
    import pyglet

    pyglet.options.shadow_window, pyglet.options.audio = False, ("pulse",)
    source = pyglet.media.load(str(folder / "level.wav"), streaming=False)
    return lambda: source.play().delete


def python_callback(_: Path) -> Start:
    """miniaudio, with the least that a mixer in Python could do."""
    import miniaudio

    level = [0]

    def blocks() -> Generator[bytes, int, None]:
        count = yield b""
        while True:
            count = yield np.full(2 * count, level[0], np.int16).tobytes()

    device = miniaudio.PlaybackDevice(sample_rate=RATE, buffersize_msec=20, callback_periods=2)
    next(source := blocks())
    device.start(source)

    def start() -> Callable[[], object]:
        level[0] = LEVEL
        return lambda: (device, level.__setitem__(0, 0))

    return start


DESIGNS = {it.__name__: it for it in (ours, no_preload, pyglet_players, python_callback)}


def play(design: str, folder: Path) -> None:
    """Prints the moment of each start. The last sound lasts through steps that hold the GIL."""
    start, hold = DESIGNS[design](folder), ctypes.PyDLL(None).usleep
    for turn in range(12):
        time.sleep(0.4)
        print(time.monotonic(), flush=True)
        stop = start()
        time.sleep(0.2)
        for _ in range(STALLS if turn == 11 else 0):
            hold(100_000)
            time.sleep(0.02)
        stop()
    time.sleep(0.3)
    os._exit(0)


def measure(design: str, folder: Path) -> str:
    flags = ["--device=out.monitor", f"--rate={RATE}", "--channels=1", "--latency-msec=5"]
    chunks: list[tuple[float, bytes]] = []
    with subprocess.Popen(["parec", "--format=s16le", *flags], stdout=subprocess.PIPE) as recorder:

        def listen() -> None:
            while recorder.stdout and (data := recorder.stdout.read(256)):
                chunks.append((time.monotonic(), data))

        (listener := threading.Thread(target=listen)).start()
        time.sleep(2)
        printed = subprocess.check_output([sys.executable, __file__, design, folder], text=True)
        recorder.terminate()
        listener.join()
    loud = np.concatenate([np.frombuffer(data, "<i2") for _, data in chunks]) > LEVEL / 2
    times = np.concatenate([np.full(len(data) // 2, at) for at, data in chunks])
    starts = [float(line) for line in printed.split()]
    delays = [(times[loud & (times > start)][0] - start) * 1000 for start in starts]
    first, last = np.flatnonzero(loud & (times > starts[-1]))[[0, -1]]
    return (
        f"{design:16} first {delays[0]:4.0f} ms, then median {statistics.median(delays[1:]):3.0f} "
        f"and worst {max(delays[1:]):3.0f} ms; {(~loud[first:last]).sum() / RATE * 1000:5.0f} ms "
        f"of gaps in {STALLS} steps of 100 ms"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with wave.open(str(folder / "level.wav"), "wb") as file:
            file.setparams((2, 2, RATE, 0, "NONE", ""))
            file.writeframes(np.full(2 * RATE * 5, LEVEL, "<i2").tobytes())
        os.environ.update(HOME=name, XDG_RUNTIME_DIR=name, PULSE_SERVER=f"unix:{name}/socket")
        modules = (
            f"module-null-sink sink_name=out rate={RATE}",
            f"module-native-protocol-unix socket={name}/socket",
        )
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", *(f"-L{it}" for it in modules)]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
            try:
                time.sleep(2)
                for design in DESIGNS:
                    print(measure(design, folder), flush=True)
            finally:
                server.terminate()


if __name__ == "__main__":
    play(sys.argv[1], Path(sys.argv[2])) if sys.argv[1:] else main()
