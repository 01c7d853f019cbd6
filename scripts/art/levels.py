"""Writes the demos' Tiled maps, and the tiles of the tower defence: python scripts/art/levels.py"""

import random
import sys
import xml.etree.ElementTree as ET
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from kit import (
    INK,
    RED,
    STONE,
    WHITE,
    YELLOW,
    Canvas,
    Color,
    Shape,
    Spot,
    darker,
    lighter,
    moved,
    oval,
    polar,
    poly,
    rect,
    strip,
    stroke,
    union,
)
from PIL import Image

Attribute = str | float
"""The value of an XML attribute, before it is written as text."""

# The meadow is drawn in three parts that lie side by side.
MEADOW = [
    r"""
....................................
....................................
....................................
....................................
....................................
...........................o.o......
....................................
..........................=====.....
.............o.o....................
....................................
............/###\.....o..o..........
.>.B.,.o.o*/#####\,.m...B..,..ff....
#################################~~~
#################################www
#################################www
""",
    r"""
....................................
....................................
....................................
....................................
............................o.o.o...
....................................
...........................,..*..B..
.......o...................#########
......................===..#########
.....C.........o.o.........#########
.*..CC..^^..,>.............#########
##############.......####..#########
##############~~~~~~~####^^#########
##############wwwwwww###############
##############wwwwwww###############
""",
    r"""
........................................
........................................
........o...............................
.....o.....o............................
.......===..............................
........................................
.m,.................o...................
####\...................................
#####\.............===.........o.o......
######\........o........o...............
#######\.r...,.................,*ff....B
################...S...S...#############
################~~~S~~~S~~~#############
################wwwSwwwSwww#############
################wwwSwwwSwww#############
""",
]
PLAIN = {"/": 4, "\\": 5, "S": 11, "C": 12, "^": 13}
DECOR = {",": 16, "*": 17, "B": 18, ">": 19, "m": 20, "f": 21, "r": 22}
WATER = {"~": 14, "w": 15}

VALLEY = """
TT..T.,....TT..,..TT
T.,......,....R....T
######...,.#######..
.....#.....#.....#.,
.,...#..R..#..,..#..
..####.....#..####..
..#....,...#..#....T
T.#..#######..#..,..
..#..#......,.#.....
..#..#..T.....#####.
,.####..TT..,.......
.......,..........RT
TT.R......T...,.TTTT
"""
ROAD = [(-1, 2), (5, 2), (5, 5), (2, 5), (2, 10), (5, 10), (5, 7), (11, 7), (11, 2), (17, 2)]
ROAD += [(17, 5), (14, 5), (14, 9), (18, 9)]
BENDS = ["we", "ns", "es", "ws", "ne", "nw"]
SIDES = {"n": (0, -1), "s": (0, 1), "w": (-1, 0), "e": (1, 0)}
GRASS, SAND, LEAF = "#6dba58", "#e0c48c", "#3f9a55"


def add(parent: ET.Element, tag: str, **attributes: Attribute) -> ET.Element:
    names = {name.rstrip("_"): str(value) for name, value in attributes.items()}
    return ET.SubElement(parent, tag, names)


def give(parent: ET.Element, name: str, kind: str, value: Attribute) -> None:
    add(add(parent, "properties"), "property", name=name, type=kind, value=value)


def points(pairs: Iterable[Spot]) -> str:
    return " ".join(f"{x},{y}" for x, y in pairs)


class Map:
    """A TMX file in the making."""

    def __init__(self, columns: int, rows: int, tile: int) -> None:
        self.size, self.tile = {"width": columns, "height": rows}, tile
        self.root = add(ET.Element("file"), "map", version="1.10", orientation="orthogonal")
        self.root.attrib |= {"renderorder": "right-down", "infinite": "0"}
        sizes = {**self.size, "tilewidth": tile, "tileheight": tile}
        self.root.attrib |= {name: str(value) for name, value in sizes.items()}
        self.layers = self.objects = 0

    def tileset(self, image: str, columns: int, rows: int) -> ET.Element:
        sizes = {"tilewidth": self.tile, "tileheight": self.tile, "columns": columns}
        name = Path(image).stem
        tiles = add(self.root, "tileset", firstgid=1, name=name, tilecount=columns * rows, **sizes)
        add(tiles, "image", source=image, width=columns * self.tile, height=rows * self.tile)
        return tiles

    def layer(self, tag: str, name: str, **attributes: Attribute) -> ET.Element:
        self.layers += 1
        return add(self.root, tag, id=self.layers, name=name, **attributes)

    def tiles(
        self, name: str, choose: Callable[[int, int], int | None], **attributes: Attribute
    ) -> ET.Element:
        """A tile layer. `choose(column, row)` gives a tile's number in the tileset, or None."""
        layer = self.layer("layer", name, **self.size, **attributes)
        columns, rows = range(self.size["width"]), range(self.size["height"])
        cells = [[choose(column, row) for column in columns] for row in rows]
        lines = (",".join(str(0 if tile is None else tile + 1) for tile in row) for row in cells)
        add(layer, "data", encoding="csv").text = "\n" + ",\n".join(lines) + "\n"
        return layer

    def object(
        self, group: ET.Element, column: float, row: float, **attributes: Attribute
    ) -> ET.Element:
        self.objects += 1
        x, y = round(column * self.tile), round(row * self.tile)
        return add(group, "object", id=self.objects, x=x, y=y, **attributes)

    def path(self, group: ET.Element, cells: Sequence[Spot], **attributes: Attribute) -> str:
        (left, top), tile = cells[0], self.tile
        line = self.object(group, left, top, **attributes)
        offsets = ((round((x - left) * tile), round((y - top) * tile)) for x, y in cells)
        add(line, "polyline", points=points(offsets))
        return line.attrib["id"]

    def text(self) -> bytes:
        self.root.set("nextlayerid", str(self.layers + 1))
        self.root.set("nextobjectid", str(self.objects + 1))
        ET.indent(self.root, " ")
        document: bytes = ET.tostring(self.root, "UTF-8", xml_declaration=True)
        return document + b"\n"


def meadow() -> bytes:
    rows = ["".join(parts) for parts in zip(*(part.split() for part in MEADOW), strict=True)]
    width, height = len(rows[0]), len(rows)

    def at(column: int, row: int) -> str:
        return rows[row][max(0, min(column, width - 1))]

    def ground(column: int, row: int) -> int | None:
        here, left, right = (at(column + shift, row) for shift in (0, -1, 1))
        if here == "=":
            return 8 if left != "=" else 10 if right != "=" else 9
        if here != "#":
            return PLAIN.get(here)
        above, ends = at(column, row - 1), (left not in "#/", right not in "#\\")
        if above in "/\\":
            return 6 if above == "/" else 7
        middle, first, last = (3, 23, 24) if above in "#w" else (1, 0, 2)
        return first if ends[0] else last if ends[1] else middle

    level = Map(width, height, 32)
    tiles = level.tileset("tiles.png", 8, 4)
    shelf = [(0, 0), (32, 0), (32, 10), (0, 10)]
    for number, kind, shape in [
        (4, "", [(0, 32), (32, 0), (32, 32)]),
        (5, "", [(0, 0), (32, 32), (0, 32)]),
        *((number, "plank", shelf) for number in (8, 9, 10)),
        (13, "hazard", [(2, 20), (30, 20), (30, 32), (2, 32)]),
        (15, "hazard", [(0, 0), (32, 0), (32, 32), (0, 32)]),
    ]:
        tile = add(tiles, "tile", id=number, **({"type": kind} if kind else {}))
        outline = add(add(tile, "objectgroup", draworder="index"), "object", id=1, x=0, y=0)
        add(outline, "polygon", points=points(shape))
    things = add(level.root, "tileset", firstgid=33, name="things", tilecount=2, columns=0)
    things.attrib |= {"tilewidth": "96", "tileheight": "96"}
    add(add(things, "tile", id=0, type="lift"), "image", source="plank.png", width=96, height=16)
    add(add(things, "tile", id=1, type="flag"), "image", source="flag.png", width=48, height=96)

    for name, depth, top, size in [
        ("sky", 0, -60, (800, 600)),
        ("clouds", 0.15, 30, (800, 200)),
        ("hills", 0.35, 190, (800, 300)),
    ]:
        layer = level.layer("imagelayer", name, offsetx=0, offsety=top, parallaxx=depth, repeatx=1)
        add(layer, "image", source=f"{name}.png", width=size[0], height=size[1])
    level.tiles("plants", lambda column, row: DECOR.get(at(column, row)))
    give(level.tiles("ground", ground), "solid", "bool", "true")
    water = level.tiles("water", lambda column, row: WATER.get(at(column, row)), opacity=0.85)
    give(water, "z", "float", 2)

    group = level.layer("objectgroup", "things")
    add(level.object(group, 4.5, 11.3, name="start"), "point")
    level.object(group, 108, 11, gid=34, width=48, height=96)
    for column in (37.5, 48.5, 64.5, 84.5):
        row = next(row for row in range(height) if at(int(column), row) == "#")
        level.object(group, column, 0, type="checkpoint", width=8, height=row * 32)
    for column in (-1, width):
        wall = level.object(group, column, -10, name="edge", width=32, height=32 * (height + 10))
        give(wall, "solid", "bool", "true")
    for row, line in enumerate(rows):
        for column in (column for column, mark in enumerate(line) if mark == "o"):
            add(level.object(group, column + 0.5, row + 0.5, type="coin"), "point")
    path = level.path(group, [(51.6, 11.25), (55.4, 11.25)], name="ferry")
    give(level.object(group, 50.1, 11.5, gid=33, width=96, height=16), "path", "object", path)
    for left, right, row in [(21, 29, 12), (67, 74, 7), (100.5, 105, 11)]:
        level.path(group, [(right, row - 0.375), (left, row - 0.375)], type="slime")
    return level.text()


def lawn(seed: int) -> Canvas:
    canvas, chance = Canvas(40, 40), random.Random(seed)
    canvas.gradient(GRASS, GRASS)
    for tone in (darker, lighter, darker):
        x, y = chance.uniform(5, 35), chance.uniform(7, 37)
        blades = [(x - 2, y - 2.5), (x, y), (x + 0.4, y - 3.5), (x + 1, y), (x + 3, y - 2)]
        canvas.fill(stroke(0.9, *blades), tone(GRASS, 0.13))
    return canvas


def flowers() -> Image.Image:
    canvas = lawn(3)
    for x, y, color in [(11, 13, WHITE), (27, 20, "#ffb3d1"), (16, 29, WHITE)]:
        canvas.fill(union(oval(*polar(x, y, 2, turn), 1.5) for turn in range(0, 360, 72)), color)
        canvas.fill(oval(x, y, 1.2), YELLOW)
    return canvas.image()


def road(sides: str) -> Image.Image:
    canvas, chance = lawn(4), random.Random(sides)
    (ax, ay), (bx, by) = (SIDES[side] for side in sides)
    if ax + bx or ay + by:
        middle: Shape = oval(20 + 20 * (ax + bx), 20 + 20 * (ay + by), 20).exterior
    else:
        middle = stroke(0.01, (20 + 40 * ax, 20 + 40 * ay), (20 + 40 * bx, 20 + 40 * by))
    canvas.fill(middle.buffer(19), darker(GRASS, 0.2))
    canvas.fill(middle.buffer(17.5), darker(SAND, 0.14))
    canvas.fill(middle.buffer(15), SAND)
    for index in range(12):
        grit = oval(chance.uniform(3, 37), chance.uniform(3, 37), chance.uniform(0.7, 1.8))
        tone = darker(SAND, 0.1) if index % 2 else lighter(SAND, 0.3)
        canvas.fill(grit, tone, within=middle.buffer(15))
    return canvas.image()


def standing(canvas: Canvas, shape: Shape, color: Color) -> None:
    canvas.fill(moved(shape, 1.5, 2), INK, opacity=0.25)
    canvas.solid(shape, color)


def tree() -> Image.Image:
    canvas = lawn(5)
    crown = union(oval(*polar(19, 19, 10, turn), 8) for turn in range(10, 360, 51))
    standing(canvas, crown | oval(19, 19, 10), LEAF)
    top = union(oval(*polar(17, 17, 4, turn), 4.5) for turn in range(0, 360, 72))
    canvas.fill(top, lighter(LEAF, 0.18))
    return canvas.image()


def boulder() -> Image.Image:
    canvas = lawn(6)
    standing(canvas, poly((6, 22), (12, 8), (25, 7), (32, 19), (25, 30), (11, 30), radius=3), STONE)
    standing(canvas, oval(31, 31, 5, 4), STONE)
    return canvas.image()


def keep() -> Image.Image:
    canvas = Canvas(80, 80)
    standing(canvas, rect(10, 10, 68, 68, 2), STONE)
    canvas.solid(rect(19, 19, 59, 59, 1), darker(STONE, 0.2))
    for x in (14, 64):
        for y in (14, 64):
            standing(canvas, oval(x, y, 12), STONE)
            canvas.solid(oval(x, y, 8), RED)
    standing(canvas, rect(26, 26, 52, 52, 1), RED)
    canvas.fill(poly((27, 51), (51, 27), (51, 51)), darker(RED))
    canvas.solid(oval(39, 39, 4), YELLOW, depth=1)
    return canvas.image()


def valley() -> bytes:
    rows = VALLEY.split()

    def paved(column: int, row: int) -> bool:
        return rows[row][max(column, 0)] == "#"

    def ground(column: int, row: int) -> int:
        if not paved(column, row):
            return {",": 2, "T": 3, "R": 4}.get(rows[row][column], (column * 7 + row**2) % 3 % 2)
        sides = {side for side, (x, y) in SIDES.items() if paved(column + x, row + y)}
        return 5 + next(index for index, bend in enumerate(BENDS) if sides <= set(bend))

    level = Map(20, 13, 40)
    tiles = level.tileset("valley.png", 11, 1)
    for number in range(3):
        add(tiles, "tile", id=number, type="grass")
    things = add(level.root, "tileset", firstgid=12, name="things", tilecount=1, columns=0)
    things.attrib |= {"tilewidth": "80", "tileheight": "80"}
    add(add(things, "tile", id=0), "image", source="keep.png", width=80, height=80)
    level.tiles("ground", ground)
    group = level.layer("objectgroup", "things")
    level.path(group, [(x + 0.5, y + 0.5) for x, y in ROAD], name="road")
    level.object(group, 18, 10.5, gid=12, name="keep", width=80, height=80)
    return level.text()


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "meadow.tmx").write_bytes(meadow())
    (folder / "valley.tmx").write_bytes(valley())
    tiles = [lawn(1).image(), lawn(2).image(), flowers(), tree(), boulder(), *map(road, BENDS)]
    strip(tiles).save(folder / "valley.png", optimize=True)
    keep().save(folder / "keep.png", optimize=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[2] / "demos" / "assets")
