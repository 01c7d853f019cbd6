"""Gobs that each go to and fro on a curve of their own."""

from random import Random

import layout
from catalogue import Benchmark, Step
from engines import hv


def followers(count: int) -> Step:
    scene, random = hv.Scene(), Random(8)
    for rock in layout.on_screen(count):
        points = [(random.uniform(0, 800), random.uniform(0, 600)) for _ in range(6)]
        path = hv.Spline(points, speed=2, end=hv.End.REVERSE)
        scene.spawn(hv.Gob(layout.pictures()[rock.kind]), path)
    return scene.step


SCENES = {"followers": Benchmark("2,000 spline followers", 2000, {"hyperview": followers})}
