"""Prints what was measured, and how it stands against the targets, as Markdown tables."""

import os
import platform
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from catalogue import Benchmark, Figure, Target
from engines import ENGINES


@dataclass
class Result:
    """One scene on one engine."""

    times: list[float] = field(default_factory=list)
    """Of every step, in milliseconds."""
    bursts: list[dict[str, float]] = field(default_factory=list)
    """The figures of each burst. A time is the median of its steps."""

    def add(self, samples: list[dict[str, float]], figures: dict[str, float]) -> None:
        self.times += [sample["time"] for sample in samples]
        self.bursts.append(
            {name: median(s[name] for s in samples) for name in samples[0]} | figures
        )

    def of(self, name: str) -> list[float]:
        return [burst[name] for burst in self.bursts]


Results = dict[tuple[str, str], Result]
"""By scene and engine."""


def print_results(scenes: dict[str, Benchmark], results: Results) -> None:
    print(f"{_processor()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Scene | Engine | Median ms | 99th percentile ms | Peak MB | |")
    print("|---|---|--:|--:|--:|---|")
    last = None
    for (name, engine), result in results.items():
        times = sorted(result.times)
        others = [n for n in result.bursts[0] if n not in ("time", "peak MB", "growth MB")]
        cells = [
            scenes[name].title if name != last else "",
            ENGINES[engine][0],
            _rounded(median(times)),
            _rounded(times[int(0.99 * len(times))]),
            f"{result.of('peak MB')[-1]:.0f}",
            ", ".join(f"{other} {_rounded(median(result.of(other)))}" for other in others),
        ]
        print(f"| {' | '.join(cells)} |")
        last = name


def print_targets(
    scenes: dict[str, Benchmark], targets: list[Target], results: Results, judge: bool
) -> None:
    def values(figure: Figure) -> list[float]:
        return results[figure.scene, figure.engine].of(figure.name)

    print("\n| Scene | Figure | Measured | Target | |\n|---|---|--:|--:|---|")
    for title, bound, top, bottom, at_least in targets:
        if any(side and side[:2] not in results for side in (top, bottom)):
            continue
        bottoms = values(bottom) if bottom else [1.0] * len(values(top))
        value = median(t / max(b, 1e-9) for t, b in zip(values(top), bottoms, strict=True))
        met = value >= bound if at_least else value <= bound
        verdict = ("met" if met else "**missed**") if judge else "not judged"
        wanted = f"{'at least' if at_least else 'at most'} {bound:g}"
        print(f"| {scenes[top.scene].title} | {title} | {_rounded(value)} | {wanted} | {verdict} |")


def _rounded(value: float) -> str:
    return f"{value:.{3 if value < 0.1 else 2 if value < 10 else 1}f}"


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.split(":")[1].strip() for line in lines if line.startswith("model name")]
    return names[0] if names else platform.processor()
