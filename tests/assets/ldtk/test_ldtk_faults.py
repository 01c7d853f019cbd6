import copy
import json
import os
import random
import warnings

import pytest
from ldtk_projects import entities, entity, int_grid, level, project, tile, tiles, write
from tiled_maps import write_map

import ecs_hyperview as hv
from ecs_hyperview.errors import HyperViewError

FUZZ_ROUNDS = int(os.environ.get("HYPERVIEW_FUZZ_ROUNDS", "300"))
ODD = [
    None,
    True,
    -1,
    0,
    1,
    3,
    9,
    0.5,
    4096,
    10**9,
    -(10**9),
    1e-300,
    2**70,
    10**400,
    "",
    "x",
    "\0",
]
ODD += [
    "\ud800",
    "..",
    "sheet.png",
    "IntGrid",
    "Tiles",
    "Array<Tile>",
    "Repeat",
    [],
    [[]],
    [{}],
    {},
]
GROUND = [[0, 0, 0, 7], [2, 0, 0, 0], [1, 1, 1, 1]]


def rich():
    rect = {"tilesetUid": 9, "x": 0, "y": 0, "w": 16, "h": 16}
    door = entity(
        "é",
        more={"__tile": rect},
        to=("EntityRef", {"entityIid": "é", "levelIid": "cave"}),
        way=("Array<Point>", [{"cx": 1, "cy": 1}]),
        icon=("Tile", rect),
        file=("FilePath", "a.wav"),
    )
    where = {"topLeftPx": [4, 2], "scale": [2, 2], "cropRect": [8, 0, 20, 10]}
    layers = (
        entities(door),
        tiles(tile(5, 0, 0), tile(1, 3, 3, 2)),
        int_grid(GROUND, tile(1, 0, 32)),
    )
    near = [{"dir": "n", "levelIid": "cave"}]
    cave = level(*layers, bgRelPath="sheet.png", **{"__bgPos": where, "__neighbours": near})
    return project(cave, render="FitInside")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: json.dumps(json.loads(text), indent=1).replace("\n", "\r\n").encode(),
        lambda text: json.dumps(json.loads(text, parse_int=float), sort_keys=True).encode(),
        lambda text: text.replace("sheet.png", "SHEET.PNG").encode(),
        lambda text: text.replace("sheet.png", r"C:\\art\\sheet.png").encode(),
    ],
    ids=["bom", "utf-16", "crlf", "floats", "case", "moved"],
)
def test_however_it_was_saved(tmp_path, save):
    file = write(tmp_path, rich())
    clean, other = hv.Scene(size=(64, 48)), hv.Scene(size=(64, 48))
    objects = clean.load_map(file, solid="rock").objects
    file.write_bytes(save(file.read_text("utf-8")))
    assert list(map(repr, other.load_map(file, solid="rock").objects)) == list(map(repr, objects))
    assert (other.screenshot(), len(other)) == (clean.screenshot(), len(clean))


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (project(level(), jsonVersion="0.9.3"), "jsonVersion is '0.9.3'"),
        (project(), "no levels"),
        (project(level(int_grid([[1, 1, 1, 1]]))), "layer 'Ground': 4 by 3 cells need 12 values"),
        (project(level(int_grid([[5] * 4] * 3))), "the value 5, which the layer does not define"),
        (project(level(tiles(tile(8, 0, 0)))), r"tile at \(0, 32\), outside the 64 by 32 pixels"),
        (project(level(tiles(tile(0, 0.5, 0)))), r"level .Cave.*gridTiles\[0\].px"),
        (project(level(tiles(**{"__tilesetDefUid": 11}))), "'lost.png' not found"),
        (project(level(layerInstances=None, externalRelPath="a.ldtkl")), "'a.ldtkl' not found"),
        (project(level(entities(entity("a", hp=("Int", "x"))))), "field 'hp': Expected `int`"),
        (project(level(pxWid=10**6, pxHei=10**6)), "limit of 33,554,432 cells"),
        (project(level(tiles(**{"__cWid": 10**5, "__cHei": 10**5}))), "limit of 33,554,432 cells"),
        (project(level(tiles(*[tile(0, 0, 0)] * 5000))), "limit of 4,096 layers"),
        (project(level(tiles(*[tile(0, 0, 0)] * 5000, grid=1))), "limit of 1,000,000 cells under"),
    ],
)
def test_a_fault_is_named_in_one_line(scene, tmp_path, document, message):
    with pytest.raises(HyperViewError, match=message) as caught:
        scene.load_map(write(tmp_path, document))
    assert ("game.ldtk" in str(caught.value), "\n" in str(caught.value), len(scene)) == (
        True,
        False,
        0,
    )


def test_a_wrong_argument_is_named(scene, tmp_path):
    with pytest.raises(ValueError, match="or entity 'rocks'; did you mean 'rock'"):
        scene.load_map(write(tmp_path, rich()), solid="rocks")
    with pytest.raises(ValueError, match="is a Tiled map"):
        scene.load_map(write_map(tmp_path), level="Cave")


def test_what_cannot_be_drawn_is_not_dropped_in_silence(scene, tmp_path):
    with pytest.warns(UserWarning, match="layer 'Art': its tiles are not drawn"):
        scene.load_map(
            write(tmp_path, project(level(tiles(tile(0, 0, 0), **{"__tilesetDefUid": 10}))))
        )


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def test_a_damaged_project_loads_or_is_refused(tmp_path):
    file, chance, refused = write(tmp_path, rich()), random.Random(FUZZ_ROUNDS), 0
    scene = hv.Scene(size=(64, 48))
    for turn in range(FUZZ_ROUNDS):
        document = copy.deepcopy(rich())
        for owner, key in chance.sample(list(places(document)), 1 + turn % 2):
            owner[key] = chance.choice(ODD)
        file.write_text(json.dumps(document))
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", UserWarning)
                loaded = scene.load_map(file, solid=[1, "Art", "Door"])
        except (HyperViewError, ValueError) as error:
            assert isinstance(error, HyperViewError) or "has no layer, IntGrid" in str(error)  # noqa: PT017
            refused += 1
        else:
            if turn % 4 == 0:
                scene.screenshot()
                scene.restore(scene.snapshot())
            loaded.unload()
        assert len(scene) == 0
    assert FUZZ_ROUNDS / 10 < refused < FUZZ_ROUNDS * 19 / 20


def test_a_field_called_orientation_does_not_make_it_a_tiled_map(tmp_path):
    listed = [{"identifier": "Door", "instancesData": [{"fields": {"orientation": "north"}}]}]
    file = write(tmp_path, project(level(int_grid(GROUND))) | {"toc": listed})
    assert hv.Scene(assets=tmp_path).load_map(file).identifier == "Cave"
