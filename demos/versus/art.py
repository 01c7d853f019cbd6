"""The archers and their arrow, drawn as text."""

import numpy as np
from PIL import Image, ImageColor

import ecs_hyperview as hv

ARCHER = """
...ccc.....
..ccccc..b.
.cccsss...b
.ccsses...b
..cssss...b
..ccccc...b
.ccccccsssb
.cdcccc...b
.cddddd...b
..ccccc..b.
..cc.cc....
..dd.dd....
"""
ARROW = """
ee.....s.
.bbbbbbss
ee.....s.
"""
INKS = {".": "#00000000", "s": "#ffe0bd", "e": "#d8455c", "b": "#d9a05b", "d": "#3a2c4a"}


def add_picture(scene: hv.Scene, name: str, text: str, cloak: str = "white", size: int = 3) -> str:
    inks = {sign: ImageColor.getcolor(ink, "RGBA") for sign, ink in (INKS | {"c": cloak}).items()}
    pixels = np.array([[inks[sign] for sign in row] for row in text.split()], np.uint8)
    scene.assets.add(name, Image.fromarray(pixels.repeat(size, 0).repeat(size, 1)))
    return name
