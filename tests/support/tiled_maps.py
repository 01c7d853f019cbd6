"""Writes small Tiled maps for tests, and runs Tiled's own tools as oracles."""

import base64
import gzip
import os
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.tiled.reader import read_tiled

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

H, V, D = 1 << 31, 1 << 30, 1 << 29
COMPRESSORS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd.compress}


def attributes(values):
    return " ".join(f'{name.rstrip("_")}="{value}"' for name, value in values.items())


def tag(element, /, *children, **values):
    return f"<{element} {attributes(values)}>{''.join(children)}</{element}>"


def properties(**values):
    types = {bool: "bool", int: "int", float: "float", str: "string"}
    return tag(
        "properties",
        *(
            tag("property", name=name, type=types[type(value)], value=str(value).lower())
            for name, value in values.items()
        ),
    )


def sheet(*children, tile=(16, 16), source="sheet.png", **values):
    values = {"firstgid": 1, "name": "sheet", "tilewidth": tile[0], "tileheight": tile[1], **values}
    return tag("tileset", tag("image", source=source), *children, **values)


def shaped_tile(number, *shapes, **values):
    return tag("tile", tag("objectgroup", *shapes), id=number, **values)


def polygon(points, shape="polygon", **values):
    return tag("object", tag(shape, points=points), **values)


def encode(rows, compression=None):
    """Returns the text of a layer's data, and the attributes that name its encoding."""
    gids = np.array(rows, "<u4")
    if compression is None:
        return ",\n".join(",".join(map(str, row)) for row in gids.tolist()), {"encoding": "csv"}
    text = base64.b64encode(COMPRESSORS[compression](gids.tobytes())).decode()
    return text, {"encoding": "base64"} | ({"compression": compression} if compression else {})


def layer(rows, *children, compression=None, **values):
    text, encoding = encode(rows, compression)
    values = {"name": "ground", "width": len(rows[0]), "height": len(rows), **values}
    return tag("layer", *children, tag("data", text, **encoding), **values)


def chunked_layer(chunks, compression=None):
    parts = [
        tag("chunk", encode(rows, compression)[0], x=x, y=y, width=len(rows[0]), height=len(rows))
        for (x, y), rows in chunks.items()
    ]
    data = tag("data", *parts, **encode([[0]], compression)[1])
    return tag("layer", data, name="ground", width=4, height=4)


def objects(*children, **values):
    return tag("objectgroup", *children, **{"name": "things", **values})


def sheet_pixels(width=64, height=32):
    """Returns opaque noise, in which a flip, a turn or a shift by one pixel shows."""
    pixels = np.random.default_rng(7).integers(0, 256, (height, width, 4), np.uint8)
    pixels[..., 3] = 255
    return pixels


def write_map(folder, *children, size=(4, 4), file="level.tmx", **values):
    """Writes a map of 16 px cells, beside a sheet of 4 by 2 tiles."""
    if not (folder / "sheet.png").exists():
        Image.fromarray(sheet_pixels()).save(folder / "sheet.png")
    usual = {"version": "1.8", "orientation": "orthogonal", "tilewidth": 16, "tileheight": 16}
    text = tag("map", *children, **{**usual, "width": size[0], "height": size[1], **values})
    (folder / file).write_text(text, encoding="utf-8")
    return folder / file


def rich_map(folder, *more):
    """Writes a map that uses most of the format."""
    frames = tag("animation", *(tag("frame", tileid=n, duration=100 * n) for n in (1, 2)))
    return write_map(
        folder,
        properties(gravity=0.5, lives=3, dark=True),
        sheet(
            tag("tileoffset", x=2, y=-3),
            tag("tile", properties(solid=True), frames, id=0, type="water"),
            shaped_tile(2, polygon("0,0 16,0 16,16", id=1, x=0, y=0)),
        ),
        tag(
            "group",
            layer(
                [[1, 0, 3], [8 | H, 2 | V | D, 0]],
                compression="zlib",
                name="Höhle",
                opacity=0.5,
                parallaxx=0.5,
            ),
            tag(
                "imagelayer", tag("image", source="sheet.png", trans="ff00ff"), name="i", repeatx=1
            ),
            name="cave",
            offsetx=4,
            tintcolor="#ff8040",
        ),
        objects(
            tag("object", id=1, gid=3 | H, x=1.5, y=20, width=32, height=8, rotation=30),
            tag("object", tag("ellipse"), id=2, name="café", type="pond", width=9, height=4),
            tag("object", tag("point"), id=3, x=5, y=6, visible=0),
            tag("object", tag("text", "two\nlines"), id=4, width=40, height=20),
            polygon("0,0 5,-2.5", "polyline", id=5),
        ),
        *more,
        size=(3, 2),
        backgroundcolor="#102030",
    )


def read(file):
    return read_tiled(file, Assets(file.parent), (), 0)[0]


def tile_numbers(cells):
    """Returns a layer as rows of each tile's number in its tileset plus one, with its flags."""
    numbers = np.array([0, *(each.tile.id + 1 | flags_of(each.pose) for each in cells.palette)])
    return numbers[cells.numbers].tolist()


def flags_of(pose):
    """Tiled's flags for a pose: flipping over the diagonal is a flip and a quarter turn."""
    return (
        D | H * (not pose.flip_y) | V * pose.flip_x
        if pose.degrees
        else H * pose.flip_x | V * pose.flip_y
    )


def run_tool(program, *arguments, folder):
    if shutil.which(program) is None:
        pytest.skip(f"Tiled's {program} is not installed")
    homes = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"), str(folder))
    env = {**os.environ, **homes, "QT_QPA_PLATFORM": "offscreen"}
    subprocess.run([program, *map(str, arguments)], env=env, check=True, capture_output=True)


def rasterize(file: Path, *flags):
    out = file.with_suffix(".oracle.png")
    run_tool("tmxrasterizer", "--no-smoothing", *flags, file, out, folder=file.parent)
    return Image.open(out)


def export_json(file: Path):
    out = file.with_suffix(".tmj")
    run_tool("tiled", "--export-map", "json", file, out, folder=file.parent)
    return out
