import json
from dataclasses import fields, is_dataclass

import numpy as np
import pytest
from PIL import Image
from tiled_maps import (
    COMPRESSORS,
    D,
    H,
    V,
    chunked_layer,
    encode,
    export_json,
    layer,
    objects,
    properties,
    read,
    rich_map,
    sheet,
    sheet_pixels,
    tag,
    tile_numbers,
    write_map,
)

import ecs_hyperview as hv
from ecs_hyperview.assets.maps.model import Plan, Reference
from ecs_hyperview.errors import BadFileError, MissingFileError

ROWS = [[1, 0, 3], [8 | H, 2 | V | D, 0]]


def plain(value):
    """Returns a model as values that compare equal when two files say the same."""
    if is_dataclass(value):
        return {
            f.name: plain(getattr(value, f.name))
            for f in fields(value)
            if (type(value), f.name) != (Plan, "name")
        }
    if isinstance(value, tuple):
        return [plain(each) for each in value]
    return value.tolist() if isinstance(value, np.ndarray) else value


def art_of(placed):
    return placed.tile.look.frames[0]


def write_json(folder, **fields):
    Image.fromarray(sheet_pixels()).save(folder / "sheet.png")
    tileset = {"firstgid": 1, "image": "sheet.png", "tilewidth": 16, "tileheight": 16}
    usual = {"orientation": "orthogonal", "width": 3, "height": 2, "tilesets": [tileset]}
    file = folder / "level.json"
    file.write_text(json.dumps({**usual, "tilewidth": 16, "tileheight": 16, **fields}))
    return file


@pytest.mark.parametrize("compression", [None, *COMPRESSORS])
def test_every_encoding_in_both_formats(tmp_path, compression):
    text, encoding = encode(ROWS, compression)
    data = np.ravel(ROWS).tolist() if compression is None else text
    record = {"type": "tilelayer", "width": 3, "height": 2, "data": data, **encoding}
    tmx = write_map(tmp_path, sheet(), layer(ROWS, compression=compression))
    for file in tmx, write_json(tmp_path, layers=[record]):
        assert tile_numbers(read(file).layers[0]) == ROWS


def test_json_that_another_tool_rewrote_with_floats(tmp_path):
    record = {"type": "tilelayer", "width": 2.0, "height": 1.0, "data": [3.0, float(1 | H)]}
    assert tile_numbers(read(write_json(tmp_path, layers=[record])).layers[0]) == [[3, 1 | H]]
    with pytest.raises(BadFileError, match=r"Expected `int`.*data\[1\]"):
        read(write_json(tmp_path, layers=[record | {"data": [1, 1.5]}]))


def test_one_element_for_each_tile(tmp_path):
    cells = (tag("tile", gid=gid) if gid else "\n <tile/>" for gid in np.ravel(ROWS))
    file = write_map(tmp_path, sheet(), tag("layer", tag("data", *cells), width=3, height=2))
    assert tile_numbers(read(file).layers[0]) == ROWS


@pytest.mark.parametrize("compression", [None, "zstd"])
def test_chunks_of_an_infinite_map_keep_their_places(tmp_path, compression):
    chunks = {(-2, -1): [[1, 2]], (1, 1): [[3]]}
    tiled = read(write_map(tmp_path, sheet(), chunked_layer(chunks, compression), infinite=1))
    assert tiled.extent == (-16, -16, 32, 32)
    assert tile_numbers(tiled.layers[0]) == [[1, 2, 0, 0], [0, 0, 0, 0], [0, 0, 0, 3]]


def test_an_infinite_map_may_be_blank(tmp_path):
    assert read(write_map(tmp_path, chunked_layer({}), infinite=1)).layers[0].palette == ()


def test_tileds_own_json_gives_the_same_model(tmp_path):
    file = rich_map(tmp_path)
    assert plain(read(export_json(file))) == plain(read(file))


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("><", ">\n\t<").replace("\n", "\r\n").encode(),
        lambda text: ('<?xml version="1.0" encoding="UTF-16"?>' + text).encode("utf-16"),
        lambda text: ('<?xml version="1.0" encoding="ISO-8859-1"?>' + text).encode("latin-1"),
        lambda text: ('\n<?xml version="1.0" encoding="UTF-8"?>' + text).encode(),
        lambda text: ('<!DOCTYPE map SYSTEM "map.dtd"><!-- hello -->' + text).encode(),
    ],
)
def test_however_an_editor_saved_it(tmp_path, save):
    file = rich_map(tmp_path)
    clean = plain(read(file))
    file.write_bytes(save(file.read_text(encoding="utf-8")))
    assert plain(read(file)) == clean


def test_tilesets_may_come_last_and_in_any_order(tmp_path):
    file = write_map(tmp_path, layer([[9, 2]]), sheet(firstgid=9, tile=(8, 8)), sheet())
    assert [(t.tile.id, art_of(t).width) for t in read(file).layers[0].palette] == [(1, 16), (0, 8)]


def test_each_file_names_the_next_from_its_own_folder(tmp_path):
    for folder in "tile sets", "maps":
        (tmp_path / folder).mkdir()
    Image.fromarray(sheet_pixels()).save(tmp_path / "石.png")
    record = {"type": "tileset", "image": "..\\石.png", "tilewidth": 16, "tileheight": 16}
    (tmp_path / "tile sets/a.tsj").write_text(json.dumps(record))
    tileset = tag("tileset", firstgid=1, source="..\\tile sets\\a.tsj")
    file = write_map(tmp_path / "maps", tileset, layer([[1]]))
    assert art_of(read(file).layers[0].palette[0]).source == "../石.png"


def test_margin_and_spacing(tmp_path):
    file = write_map(tmp_path, sheet(tile=(10, 10), margin=3, spacing=2), layer([[7]]))
    art = art_of(read(file).layers[0].palette[0])
    assert (art.x, art.y, art.width, art.height) == (15, 15, 10, 10)


def test_a_collection_has_gaps_and_parts_of_images(tmp_path):
    image = tag("image", source="sheet.png")
    tiles = tag("tile", image, id=0), tag("tile", image, id=40, x=5, y=6, width=7, height=8)
    file = write_map(tmp_path, tag("tileset", *tiles, firstgid=1), layer([[1, 41]]))
    arts = [art_of(each) for each in read(file).layers[0].palette]
    assert [(a.x, a.y, a.width, a.height) for a in arts] == [(0, 0, 64, 32), (5, 6, 7, 8)]


def test_groups_pass_their_style_down(tmp_path):
    style = {"offsetx": 3, "offsety": -1, "opacity": 0.5, "parallaxy": 0.5, "tintcolor": "#33ff00"}
    inner = tag("group", layer([[1]], properties(b=2), **style), name="in", visible=0)
    file = write_map(
        tmp_path, sheet(), tag("group", properties(a=1, b=1), inner, name="out", **style)
    )
    found = read(file).layers[0].style
    assert (found.names, found.visible) == (("out", "in", "ground"), False)
    assert (found.offset, found.opacity, found.parallax) == ((6, -2), 0.25, (1, 0.25))
    assert found.tint == pytest.approx((0.04, 1, 0))
    assert found.properties == {"a": 1, "b": 2}


def test_every_type_of_property(tmp_path):
    def item(name, kind, *children, **value):
        return tag("property", *children, name=name, type=kind, **value)

    written = tag(
        "properties",
        tag("property", "one\ntwo", name="text"),
        tag("property", name="digits", value="007"),
        item("int", "int", value=-3),
        item("float", "float", value="1e-2"),
        item("bool", "bool", value="false"),
        item("color", "color", value="#80ff0001"),
        item("unset", "color", value=""),
        item("file", "file", value="..\\a b.wav"),
        item("object", "object", value=7),
        item("class", "class", tag("properties", item("in", "class", properties(hp=3)))),
        item("blank", "class"),
        item("list", "list", tag("item", type="int", value=1), tag("item", value="x")),
    )
    assert read(write_map(tmp_path, written)).properties == {
        "text": "one\ntwo",
        "digits": "007",
        "int": -3,
        "float": 0.01,
        "bool": False,
        "color": (255, 0, 1, 128),
        "unset": None,
        "file": tmp_path.parent / "a b.wav",
        "object": Reference(7),
        "class": {"in": {"hp": 3}},
        "blank": {},
        "list": [1, "x"],
    }


def test_class_members_in_json_take_their_types_from_their_values(tmp_path):
    value = {"hp": 3, "name": "7", "inner": {"fast": True, "speed": 1.5}}
    file = write_json(tmp_path, properties=[{"name": "stats", "type": "class", "value": value}])
    assert read(file).properties == {"stats": value}


def write_project(folder, **classes):
    types = [{"name": name, "type": "class", "members": each} for name, each in classes.items()]
    (folder / "game.tiled-project").write_text(json.dumps({"propertyTypes": types}))


def member(name, kind, value, **more):
    return {"name": name, "type": kind, "value": value, **more}


def test_a_class_has_the_defaults_of_the_project(tmp_path):
    stats = [member("hp", "int", 3), member("speed", "float", 1), member("eye", "color", "")]
    own = member("stats", "class", {"hp": 9}, propertyType="Stats")
    write_project(tmp_path, Stats=stats, Boss=[own, member("loud", "bool", True)])
    (tmp_path / "maps").mkdir()
    things = objects(tag("object", type="Boss"), tag("object", properties(hp=1), type="Stats"))
    write_map(tmp_path / "maps", sheet(tag("tile", id=0, type="Stats")), things, class_="Stats")
    level = hv.Scene(assets=tmp_path).load_map("maps/level.tmx")
    usual = {"hp": 3, "speed": 1.0, "eye": None}
    assert level.properties == level.tile(0).properties == usual
    assert [each.properties for each in level.objects] == [
        {"stats": usual | {"hp": 9}, "loud": True},
        usual | {"hp": 1},
    ]
    given = member("it", "class", {"stats": {"eye": "#ff0000ff"}}, propertytype="Boss")
    found = read(write_json(tmp_path, properties=[given])).properties["it"]
    assert found == {"stats": {"hp": 9, "speed": 1.0, "eye": (0, 0, 255, 255)}, "loud": True}


def test_a_class_that_contains_itself_is_refused(tmp_path):
    write_project(tmp_path, Loop=[member("again", "class", {}, propertyType="Loop")])
    with pytest.raises(BadFileError, match="class 'Loop': property 'again' contains itself"):
        read(write_map(tmp_path, class_="Loop"))


def test_json_from_before_version_1_2(tmp_path):
    tileset = {"firstgid": 1, "image": "sheet.png", "tilewidth": 16, "tileheight": 16}
    tileset |= {"tiles": {"1": {"type": "wall"}}, "tileproperties": {"1": {"solid": True}}}
    cells = {"type": "tilelayer", "width": 1, "height": 1, "data": [2]}
    old = {"properties": {"sky": "#ff0000ff"}, "propertytypes": {"sky": "color"}}
    tiled = read(write_json(tmp_path, tilesets=[tileset], layers=[cells], **old))
    tile = tiled.layers[0].palette[0].tile
    assert (tile.kind, tile.properties) == ("wall", {"solid": True})
    assert tiled.properties == {"sky": (0, 0, 255, 255)}


def test_a_template_has_its_own_tile_numbers_and_gives_way_to_the_object(tmp_path):
    (tmp_path / "small.tsx").write_text(sheet(tile=(8, 8)))
    base = tag("object", properties(a=1, b=1), name="coin", type="loot", gid=2 | V, width=9)
    tileset = tag("tileset", firstgid=1, source="small.tsx")
    (tmp_path / "coin.tx").write_text(tag("template", tileset, base))
    uses = objects(
        tag("object", template="coin.tx", x=5),
        tag("object", properties(b=2), template="coin.tx", name="", gid=3, width=4),
    )
    kept, changed = read(write_map(tmp_path, sheet(), tag("group", uses))).layers[0].things
    assert (kept.name, kept.pose.x, kept.pose.width, kept.pose.flip_y) == ("coin", 9.5, 9, True)
    assert (kept.tile.id, art_of(kept).width) == (1, 8)
    assert (changed.name, changed.kind, changed.pose.width) == ("", "loot", 4)
    assert not changed.pose.flip_y
    assert (changed.tile.id, art_of(changed).width) == (2, 16)
    assert changed.properties == {"a": 1, "b": 2}


@pytest.mark.parametrize(
    ("name", "image", "number"),
    [
        ("template_want_gid6", "sub/a.png", 1),
        ("template_in_group_want_gid6", "sub/a.png", 1),
        ("template_same_name_want_gid6", "sub/a.png", 1),
        ("template_override_want_gid7", "sub/a.png", 2),
    ],
)
def test_templates_that_other_readers_get_wrong(shared_data, name, image, number):
    (thing,) = read(shared_data / f"tiled/small/{name}.tmx").layers[0].things
    assert (art_of(thing).source, thing.tile.id) == (image, number)


@pytest.mark.parametrize(
    ("name", "field", "value"),
    [
        ("class", "kind", "Foo"),
        ("ellipse", "shape", "ellipse"),
        ("height_only", "height", 9),
        ("width_only", "width", 9),
        ("prop_named_width", "width", 0),
        ("unset_color", "properties", {"c": None}),
        ("props", "properties", {"c": {"hp": 3}, "ref": Reference(7), "col": (255, 0, 0, 128)}),
        ("template_polygon_override_want_side9", "points", ((0, 0), (9, 0), (9, 9))),
    ],
)
def test_objects_that_other_readers_get_wrong(shared_data, name, field, value):
    (thing,) = read(shared_data / f"tiled/small/{name}.tmx").layers[0].things
    assert getattr(thing.pose if field in ("width", "height") else thing, field) == value


@pytest.mark.parametrize(
    ("children", "values", "message"),
    [
        ([sheet(), layer([[9]])], {}, "layer 'ground': it uses tile 9"),
        ([sheet(), layer([[1]], width=2)], {}, "need 2 tiles, but its data holds 1"),
        ([layer([[1]]).replace(">1<", ">1x<")], {}, "whole numbers"),
        ([layer([[1]]).replace(">1<", ">-1<")], {}, "whole numbers"),
        ([layer([[1, 1]]).replace("1,1", "1, ,1")], {}, "whole numbers"),
        (
            [layer([[0]], compression="zlib").replace("zlib", "lzma")],
            {},
            "'lzma' - at .\\$.layers\\[0\\].compression",
        ),
        ([layer([[0]], compression="").replace('64"', '64" compression="zstd"')], {}, "damaged"),
        (
            [objects(tag("object", id=4, x="nan"))],
            {},
            "float.* at .\\$.layers\\[0\\].objects\\[0\\].x",
        ),
        ([tag("imagelayer", tag("image", tag("data", "AA==")))], {}, "an embedded image"),
        ([], {"orientation": "oblique"}, "'oblique' - at .*orientation"),
        ([], {"tilewidth": 0}, ">= 1 - at .*tilewidth"),
    ],
)
def test_a_fault_is_named_in_one_line(tmp_path, children, values, message):
    with pytest.raises(BadFileError, match=message) as caught:
        read(write_map(tmp_path, *children, **values))
    assert "level.tmx" in str(caught.value)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("<map><layer>", "XML is damaged"),
        ('{"layers": [', "not valid JSON"),
        ("hello", "not a Tiled map"),
        (sheet(), "'tileset', not a Tiled map"),
    ],
)
def test_a_file_of_the_wrong_kind(tmp_path, content, message):
    (tmp_path / "level.tmx").write_text(content)
    with pytest.raises(BadFileError, match=message):
        read(tmp_path / "level.tmx")


def test_a_missing_image_names_the_map_and_the_nearest_file(tmp_path):
    with pytest.raises(MissingFileError, match=r"level\.tmx.*'Shet\.png'.*'sheet\.png'"):
        read(write_map(tmp_path, sheet(source="Shet.png")))


def test_a_blend_mode_is_not_dropped_in_silence(tmp_path):
    with pytest.warns(UserWarning, match="blend mode 'overlay'"):
        read(write_map(tmp_path, layer([[0]], mode="overlay")))
