"""Measures saving on the field of rocks: `python benchmarks/saves.py [COUNT...]`."""

import argparse
import tempfile
from pathlib import Path

import layout
from maps import milliseconds

import ecs_hyperview as hv


def measure(count: int, folder: Path) -> list[str]:
    """Returns one row of the table."""
    pictures, file = layout.pictures(), folder / "save.json"
    with hv.Scene() as scene:
        for rock in layout.field(count):
            gob = hv.Gob(pictures[rock.kind], rock.x, rock.y, angle=rock.angle)
            scene.spawn(gob, hv.Outline(), hv.Physics(vx=rock.vx, vy=rock.vy))
        scene.step(30)
        step = milliseconds(scene.step, 21)
        snapshot = scene.snapshot()
        times = [
            milliseconds(scene.snapshot, 11),
            milliseconds(scene.state_hash, 11),
            milliseconds(lambda: scene.restore(snapshot), 3),
            milliseconds(lambda: scene.save(file), 3),
            milliseconds(lambda: scene.load(file), 3),
        ]
    sizes = [f"{size / 1000:,.0f} kB" for size in (len(snapshot), file.stat().st_size)]
    return [f"{count:,}", *(f"{n:,.0f}" if n >= 10 else f"{n:.1f}" for n in (step, *times)), *sizes]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="*", type=int, default=[50, 500, 5000, 50_000])
    print(
        "| Rocks | `step` | `snapshot` | `state_hash` | `restore` | `save` | `load` | Snapshot "
        "| File |\n" + "|---" * 9 + "|"
    )
    with tempfile.TemporaryDirectory() as folder:
        for count in parser.parse_args().counts:
            print("|", " | ".join(measure(count, Path(folder))), "|")


if __name__ == "__main__":
    main()
