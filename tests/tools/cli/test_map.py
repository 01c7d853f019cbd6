import numpy as np
import pytest
from PIL import Image
from tiled_maps import (
    D,
    H,
    V,
    chunked_layer,
    layer,
    objects,
    rasterize,
    read,
    sheet,
    sheet_pixels,
    tag,
    write_map,
)

from ecs_hyperview.tools.cli.commands.map import build, whole_picture
from ecs_hyperview.tools.cli.main import main

PLAIN = [[1, 2, 0, 3], [4, 0, 1, 2], [2, 3, 4, 0], [0, 1, 3, 4]]
FLIPPED = [[2 | h | v | d for h in (0, H) for v in (0, V)] for d in (0, D)] * 2
KEY = bytes(sheet_pixels()[3, 3, :3]).hex()
IMAGE = tag("image", source="sheet.png")
WIDE = sheet(tag("tileoffset", x=-3, y=5), tile=(24, 16)), layer(PLAIN)
HEXAGONS = {"orientation": "hexagonal", "hexsidelength": 8}
CHUNKS = {(-16, 16): np.tile(PLAIN, (4, 4)), (16, 0): np.tile(FLIPPED, (4, 4))}

MAPS = {
    "flips": ([sheet(), layer(FLIPPED)], {}),
    "oblong flips": ([sheet(tag("tileoffset", x=2, y=1), tile=(10, 24)), layer(FLIPPED)], {}),
    "margin and spacing": ([sheet(tile=(12, 12), margin=2, spacing=3), layer(PLAIN)], {}),
    "colour key": ([sheet().replace("source=", f'trans="{KEY}" source='), layer(PLAIN)], {}),
    "collection": (
        [tag("tileset", tag("tile", IMAGE, id=3), firstgid=1), layer([[0], [4]])],
        {"size": (1, 2)},
    ),
    "infinite": ([sheet(), chunked_layer(CHUNKS, "zlib")], {"infinite": 1}),
    "hidden": ([sheet(), layer(PLAIN), tag("group", layer(FLIPPED), visible=0)], {}),
    "offsets": (
        [sheet(), layer(PLAIN, offsety=-7), tag("group", layer(PLAIN, offsetx=4), offsetx=6)],
        {},
    ),
    "opacity and tint": (
        [
            sheet(),
            layer(PLAIN),
            tag("group", layer(FLIPPED, opacity=0.8), opacity=0.5, tintcolor="#ff8040"),
        ],
        {},
    ),
    "no parallax": ([sheet(), layer(PLAIN, parallaxx=0.5, parallaxy=2)], {}),
    "image layer": ([tag("imagelayer", IMAGE, offsetx=9, offsety=5, opacity=0.5)], {}),
    "large image layer": ([tag("imagelayer", IMAGE)], {"size": (2, 1)}),
    "repeats": ([tag("imagelayer", IMAGE, repeatx=1, repeaty=1, offsetx=9)], {"size": (9, 5)}),
    "objects": (
        [
            sheet(tag("tileoffset", x=1, y=2)),
            objects(
                tag("object", gid=1 | H, x=20, y=40, width=32, height=16),
                tag("object", gid=2 | V, x=24, y=22, width=16, height=32, rotation=90),
                tag("object", gid=3, x=2, y=20, visible=0),
            ),
        ],
        {},
    ),
    "objects by index": (
        [
            sheet(objectalignment="top"),
            objects(
                tag("object", gid=1, x=20, y=9), tag("object", gid=2, x=24, y=4), draworder="index"
            ),
        ],
        {},
    ),
    "isometric": (
        [*WIDE, objects(tag("object", gid=1, x=24, y=8))],
        {"orientation": "isometric", "tileheight": 8},
    ),
    "oblong isometric": ([sheet(), layer(PLAIN[:2])], {"orientation": "isometric", "size": (4, 2)}),
    "infinite isometric": (
        [sheet(), chunked_layer({(0, 0): np.tile(PLAIN, (4, 4))})],
        {"orientation": "isometric", "infinite": 1, "size": (16, 16)},
    ),
    "infinite hexagonal": ([sheet(), chunked_layer(CHUNKS)], {**HEXAGONS, "infinite": 1}),
    "small and blank chunks": (
        [sheet(), chunked_layer({(-4, 4): PLAIN, (32, 0): [[0]]})],
        {"infinite": 1},
    ),
    "turned hexagons": (
        [sheet(), layer([[1 | D, 0, 2 | 1 << 28], [0, 0, 0], [3 | D | H, 0, 4 | D | 1 << 28]])],
        HEXAGONS,
    ),
    **{
        f"odd {kind['orientation']} {axis}": (
            WIDE,
            {**kind, "staggeraxis": axis, "tilewidth": 21, "tileheight": 15},
        )
        for kind in (HEXAGONS, {"orientation": "staggered"})
        for axis in "xy"
    },
    **{
        order: (WIDE, {"renderorder": order, "tileheight": 8})
        for order in ("right-up", "left-down", "left-up")
    },
    **{
        f"{kind['orientation']} {axis} {index}": (
            WIDE,
            {**kind, "staggeraxis": axis, "staggerindex": index},
        )
        for kind in (HEXAGONS, {"orientation": "staggered"})
        for axis, index in (("x", "odd"), ("x", "even"), ("y", "odd"), ("y", "even"))
    },
}


def planned(file):
    return read(file), file.parent


def differences(ours, theirs):
    """Returns each pixel's largest difference, with colour weighted by alpha."""
    assert ours.size == theirs.size
    a, b = (np.asarray(each.convert("RGBA").convert("RGBa"), int) for each in (ours, theirs))
    return np.abs(a - b).max(axis=2)


def screenshot(file, folder):
    assert main(["map", str(file), "--steps", "0", "--screenshot", str(folder / "out.png")]) == 0
    return Image.open(folder / "out.png")


@pytest.mark.parametrize("name", MAPS)
def test_drawn_as_tiled_draws_it(tmp_path, name):
    children, values = MAPS[name]
    file = write_map(tmp_path, *children, **values)
    assert differences(whole_picture(*planned(file)), rasterize(file)).max() <= 3


@pytest.mark.parametrize(
    "values",
    [
        {"orientation": "isometric", "tilewidth": 31, "tileheight": 16},
        {"orientation": "isometric", "tilewidth": 32, "tileheight": 17},
        {"orientation": "isometric", "tilewidth": 31, "tileheight": 17},
        {"orientation": "hexagonal", "tilewidth": 20, "tileheight": 20, "hexsidelength": 7},
    ],
)
def test_odd_cells_are_within_a_pixel_of_tileds_rounding(tmp_path, values):
    rows = np.zeros((9, 9), int)
    rows[7, 4] = 1
    file = write_map(tmp_path, sheet(), layer(rows), size=(9, 9), **values)
    ours, theirs = whole_picture(*planned(file)), rasterize(file)
    assert ours.getbbox() == pytest.approx(theirs.getbbox(), abs=1)


def test_an_odd_hexagon_with_an_odd_side_is_not_rounded(tmp_path):
    """Older versions of Tiled round it, so they are no oracle here."""
    file = write_map(tmp_path, orientation="hexagonal", tileheight=21, hexsidelength=7)
    assert read(file).lattice.pitch == (16, 7 + (21 - 7) / 2)


@pytest.mark.parametrize("name", ["desert", "perspective_walls", "hexagonal-mini"])
def test_tileds_examples_match_its_pictures(shared_data, tmp_path, name):
    ours = screenshot(shared_data / f"tiled/{name}.tmx", tmp_path)
    assert differences(ours, Image.open(shared_data / f"tiled/pictures/{name}.png")).max() <= 2


def test_scaled_and_turned_objects_differ_only_at_edges(shared_data, tmp_path):
    ours = screenshot(shared_data / "tiled/sticker-knight/map/sandbox.tmx", tmp_path)
    theirs = Image.open(shared_data / "tiled/pictures/sandbox.png")
    assert np.mean(differences(ours, theirs) > 3) < 0.0001


def test_parts_of_an_image_are_tiles(shared_data, tmp_path):
    ours = screenshot(shared_data / "tiled/forest/forest.tmx", tmp_path)
    theirs = Image.open(shared_data / "tiled/forest/squirrel.png").crop((1, 1, 17, 17))
    opaque = np.asarray(theirs.convert("RGBA"))[..., 3] == 255
    assert differences(ours.crop((64, 160, 80, 176)), theirs)[opaque].max() == 0


def test_tiles_may_be_fitted_to_the_grid(tmp_path):
    tiles = sheet(tile=(8, 4), tilerendersize="grid", fillmode="preserve-aspect-fit")
    ours = np.asarray(
        whole_picture(*planned(write_map(tmp_path, tiles, layer([[1]]), size=(1, 1))))
    )
    assert np.array_equal(ours[4:12], sheet_pixels()[:4, :8].repeat(2, 0).repeat(2, 1))
    assert not ours[:4].any()


def test_keys_move_the_view(tmp_path):
    scene = build(*planned(write_map(tmp_path, sheet(), layer(PLAIN))))
    scene.input.press("right")
    scene.step(600)
    assert (scene.camera.x, scene.camera.y) == (64, 32)


def test_a_drag_keeps_the_grabbed_point_under_the_pointer(tmp_path):
    scene = build(*planned(write_map(tmp_path, sheet(), layer(PLAIN))))
    scene.input.move_pointer(512, 384, screen=True)
    scene.input.press("mouse_left")
    scene.step()
    scene.input.move_pointer(512 + 10 * scene.camera.zoom, 384, screen=True)
    scene.step(5)
    assert (scene.camera.x, scene.camera.y) == pytest.approx((22, 32))


@pytest.mark.parametrize(
    ("name", "values", "cause"),
    [
        ("levl.tmx", {}, "did you mean 'level.tmx'"),
        ("sheet.png", {}, "sheet.png"),
        ("level.tmx", {"orientation": "oblique"}, "oblique"),
        ("level.tmx", {"size": (5000, 5000)}, "limit"),
    ],
)
def test_a_mistake_is_one_line_and_status_2(tmp_path, capsys, name, values, cause):
    write_map(tmp_path, **values)
    out = tmp_path / "out.png"
    assert main(["map", str(tmp_path / name), "--steps", "1", "--screenshot", str(out)]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not out.exists()


def test_a_screenshot_does_not_replace_the_maps_own_image(tmp_path):
    file, image = write_map(tmp_path, sheet(), layer(PLAIN)), tmp_path / "sheet.png"
    before = image.read_bytes()
    assert main(["map", str(file), "--steps", "0", "--screenshot", str(image)]) == 2
    assert image.read_bytes() == before
