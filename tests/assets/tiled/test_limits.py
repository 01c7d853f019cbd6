import base64
import copy
import json
import random
import re
import tracemalloc

import pytest
from tiled_maps import (
    COMPRESSORS,
    chunked_layer,
    layer,
    objects,
    polygon,
    properties,
    read,
    rich_map,
    shaped_tile,
    sheet,
    tag,
    write_map,
)

import ecs_hyperview as hv
from ecs_hyperview.assets.maps import limits
from ecs_hyperview.assets.tiled.tmx import parse_tmx
from ecs_hyperview.errors import BadFileError, HyperViewError

FUZZ_ROUNDS = 250
ODD_TEXT = [
    "",
    "0",
    "-1",
    "1",
    "0.5",
    "1e9",
    "-1e9",
    "1e-9",
    "1e400",
    "nan",
    "4294967295",
    "x",
    "é",
]
ODD_TEXT += ["level.tmx", "sheet.png", "..", "isometric", "hexagonal", "class", "list", "object"]
ODD_JSON = [
    None,
    True,
    -1,
    0,
    3,
    1e-300,
    2**70,
    10**400,
    "\0",
    "\ud800",
    [],
    [[]],
    [{}],
    {},
    {"x": 1},
]


def refuse(file, message, megabytes=8):
    tracemalloc.start()
    try:
        with pytest.raises(BadFileError, match=message):
            read(file)
        assert tracemalloc.get_traced_memory()[1] < megabytes * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("children", "values"),
    [
        ([layer([[0]], width=100_000, height=100_000)], {}),
        ([chunked_layer({(0, 0): [[0]], (10**6, 10**6): [[0]]})], {"infinite": 1}),
        ([], {"size": (100_000, 100_000)}),
    ],
)
def test_too_many_cells(tmp_path, children, values):
    refuse(write_map(tmp_path, *children, **values), "limit of 33,554,432 cells")


@pytest.mark.parametrize("compression", ["zlib", "gzip", "zstd"])
def test_data_is_decompressed_no_further_than_its_layer(tmp_path, compression):
    packed = base64.b64encode(COMPRESSORS[compression](bytes(2**24))).decode()
    data = tag("data", packed, encoding="base64", compression=compression)
    refuse(write_map(tmp_path, tag("layer", data, width=2, height=2)), "data holds more")


def test_entities_are_never_expanded(tmp_path):
    file = write_map(tmp_path, tag("properties", tag("property", name="a", value="&e9;")))
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    file.write_text(f'<!DOCTYPE map [<!ENTITY e0 "ha">{entities}]>{file.read_text()}')
    refuse(file, "XML entities")


@pytest.mark.parametrize("depth", [100, 20_000])
def test_deep_nesting(tmp_path, depth):
    refuse(write_map(tmp_path, "<group>" * depth + "</group>" * depth), "nested")
    head = '{"orientation": "orthogonal", "tilewidth": 1, "tileheight": 1, "layers": ['
    groups = '{"type": "group", "layers": [' * depth + "]}" * depth
    (tmp_path / "deep.json").write_text(head + groups + "]}")
    refuse(tmp_path / "deep.json", "nested", megabytes=24)  # Python 3.14 parses all 600 kB.


def test_cycles_are_named(tmp_path):
    (tmp_path / "a.tx").write_text(tag("template", tag("object", template="b.tx")))
    (tmp_path / "b.tx").write_text(tag("template", tag("object", template="a.tx")))
    refuse(write_map(tmp_path, objects(tag("object", template="a.tx"))), "a.tx -> b.tx -> a.tx")
    (tmp_path / "a.tsx").write_text(tag("tileset", source="a.tsx"))
    refuse(write_map(tmp_path, tag("tileset", firstgid=1, source="a.tsx")), "a.tsx -> a.tsx")


def test_a_long_chain_of_files(tmp_path):
    for n in range(70):
        (tmp_path / f"{n}.tsx").write_text(tag("tileset", source=f"{n + 1}.tsx"))
    refuse(write_map(tmp_path, tag("tileset", firstgid=1, source="0.tsx")), "64 levels")


def test_a_template_cannot_multiply_past_the_limit(tmp_path):
    (tmp_path / "big.tx").write_text(tag("template", polygon("0,0 " * 2000)))
    uses = objects(tag("object", template="big.tx") * 1000)
    refuse(write_map(tmp_path, uses), "1,000,000 polygon and polyline points")


def test_too_many_colliders_leave_the_scene_empty(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "COLLIDERS", limits.Limit("colliders", 2))
    scene = hv.Scene()
    with pytest.raises(BadFileError, match="limit of 2 colliders"):
        scene.load_map(write_map(tmp_path, sheet(), layer([[1, 0, 1, 0, 1]])), solid="ground")
    assert len(scene) == 0


def test_a_scribble_is_a_path_but_not_a_wall(scene, tmp_path):
    chance = random.Random(0)
    scribble = polygon(" ".join(f"{chance.random()},{chance.random()}" for _ in range(5000)), id=7)
    file = write_map(tmp_path, objects(scribble))
    assert len(scene.load_map(file).object(7).points) == 5000
    with pytest.raises(BadFileError, match=r"level\.tmx: object 7: .* crosses itself"):
        scene.load_map(file, solid="things")
    refuse(write_map(tmp_path, sheet(shaped_tile(0, scribble)), layer([[1]])), "256 points")


def damage_text(text, chance):
    if chance.random() < 0.2:
        start = chance.randrange(len(text))
        return text[:start] + text[start + chance.randrange(1, 60) :]
    if chance.random() < 0.2:
        old, new = chance.sample(re.findall(r"<(\w+)", text), 2)
        return re.sub(rf"(</?){old}\b", rf"\g<1>{new}", text)
    for _ in range(2):
        found = chance.choice(list(re.finditer(r'(?<==")[^"]*', text)))
        text = text[: found.start()] + chance.choice(ODD_TEXT) + text[found.end() :]
    return text


def damage_record(record, chance):
    def places(value):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            if isinstance(value[key], dict | list):
                yield from places(value[key])

    record = copy.deepcopy(record)
    owner, key = chance.choice(list(places(record)))
    owner[key] = chance.choice(ODD_JSON + ODD_TEXT)
    return json.dumps(record)


@pytest.mark.parametrize("form", ["tmx", "json"])
def test_a_damaged_map_loads_or_is_refused(tmp_path, form):
    file = rich_map(tmp_path, layer([[3, 1]], properties(solid=True), compression="zstd"))
    text, chance, refused = file.read_text(encoding="utf-8"), random.Random(form), 0
    record = parse_tmx(text.encode(), limits.Budget(""))
    scene = hv.Scene(size=(64, 64))
    for turn in range(FUZZ_ROUNDS):
        damaged = damage_text(text, chance) if form == "tmx" else damage_record(record, chance)
        file.write_text(damaged, encoding="utf-8")
        try:
            level = scene.load_map(file)
        except HyperViewError:
            refused += 1
        else:
            if turn % 4 == 0:
                scene.screenshot()
            level.unload()
        assert len(scene) == 0
    assert FUZZ_ROUNDS / 10 < refused < FUZZ_ROUNDS * 9 / 10
