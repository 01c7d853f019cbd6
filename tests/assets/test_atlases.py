import json
import random
import re

import numpy as np
import pytest
from mangle import mangled
from PIL import Image

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.errors import BadFileError, HyperViewError, MissingFileError

SOLID = Image.fromarray(np.random.default_rng(0).integers(1, 256, (3, 7, 4), dtype=np.uint8))
DRAWN = Image.new("RGBA", (12, 10))
DRAWN.paste(SOLID, (1, 2))

STARLING = """<?xml version="1.0" encoding="UTF-8"?>
<TextureAtlas imagePath="page.png">
  <SubTexture name="gém0000" x="0" y="0" width="7" height="3" frameX="-1" frameY="-2"
    frameWidth="12" frameHeight="10" pivotX="3" pivotY="7.5"/>
  <SubTexture name="gém0001" x="8" y="0" width="3.0" height="7" frameX="-1" frameY="-2"
    frameWidth="12" frameHeight="10" rotated="true"/>
</TextureAtlas>
"""
OLD_LIBGDX = """
page.png
size: 20,8
format: RGBA8888
filter: Nearest,Nearest
repeat: none
gém
  rotate: true
  xy: 12, 0
  size: 7, 3
  orig: 12, 10
  offset: 1, 5
  index: 10

page.png
format: RGBA8888
gém
  rotate: false
  xy: 0, 0
  size: 7, 3
  split: 1, 2, 3, 4
  pad: 0, 0, 0, 0
  orig: 12, 10
  offset: 1, 5
  index: 9
"""
NEW_LIBGDX = """page.png
size:20,8
gém
index:1
bounds:0,0,7,3
offsets:1,5,12,10
gém
index:2
bounds:12,0,7,3
offsets:1,5,12,10
rotate:90
gém
index:3
bounds:8,0,7,3
offsets:1,5,12,10
rotate:270
"""
ATLASES = {"a.xml": STARLING, "old.atlas": OLD_LIBGDX, "new.atlas.txt": NEW_LIBGDX}


@pytest.fixture
def load(tmp_path):
    page = Image.new("RGBA", (20, 8))
    page.paste(SOLID, (0, 0))
    page.paste(SOLID.transpose(Image.Transpose.ROTATE_270), (8, 0))
    page.paste(SOLID.transpose(Image.Transpose.ROTATE_90), (12, 0))
    (tmp_path / "art").mkdir()
    page.save(tmp_path / "art/page.png")

    def load(name, content):
        text = json.dumps(content) if isinstance(content, dict) else content
        (tmp_path / "art" / name).write_bytes(text.encode() if isinstance(text, str) else text)
        assets = Assets(tmp_path)
        return assets, assets.sheet(f"art/{name}")

    return load


SAVED_AS = {
    "clean": str.encode,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16 and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n" + text.replace("\n", " \n\n"),
    "no blank lines": lambda text: text.replace("\n\n", "\n"),
    "letter case": lambda text: text.replace("page.png", "..\\Art\\PAGE.png").replace("tr", "TR"),
    "moved": lambda text: text.replace("page.png", "C:\\Users\\Zoë\\Page.PNG"),
}


@pytest.mark.parametrize("way", SAVED_AS)
@pytest.mark.parametrize("name", ATLASES)
def test_trimmed_and_rotated_frames_come_back_as_they_were_drawn(load, name, way):
    assets, sheet = load(name, SAVED_AS[way](ATLASES[name]))
    assert len(sheet.animation("gém").frames) == len(sheet) >= 2
    assert all(np.array_equal(assets.get(frame).pixels, DRAWN) for frame in sheet)


def test_libgdx_frames_are_ordered_by_index_and_keep_their_splits(load):
    _, sheet = load("old.atlas", OLD_LIBGDX)
    assert sheet.names == ("gém_9", "gém_10")
    assert sheet["gém"] is sheet[0]
    assert (sheet.borders("gém_9"), sheet.borders("gém_10")) == ((1, 3, 2, 4), None)


def test_a_starling_pivot_serves_its_whole_animation(load):
    _, sheet = load("a.xml", STARLING)
    assert sheet.anchor(0) == sheet.anchor(sheet[1]) == (0.25, 0.75)


def test_starling_frames_may_be_empty_or_cropped_and_their_picture_renamed(load):
    assets, sheet = load(
        "page.xml",
        """<TextureAtlas imagePath="sprites.png">
        <SubTexture name="a" x="0" y="0" width="0" height="0" frameWidth="5" frameHeight="4"/>
        <SubTexture name="b" x="0" y="0" width="7" height="3" frameX="2" frameWidth="5"
          frameHeight="3"/></TextureAtlas>""",
    )
    assert np.array_equal(assets.get(sheet["a"]).pixels, np.zeros((4, 5, 4)))
    assert np.array_equal(assets.get(sheet["b"]).pixels, SOLID.crop((2, 0, 7, 3)))


def cell(x, **more):
    return {"frame": {"x": x, "y": 0, "w": 4, "h": 8}, **more}


def test_related_packs_follow_the_files_own_frames(load, tmp_path):
    def pack(frames, *related):
        return {"frames": frames, "meta": {"image": "page.png", "related_multi_packs": related}}

    (tmp_path / "art/1.json").write_text(json.dumps(pack({"a": cell(4)}, "0.json", "2.JSON")))
    (tmp_path / "art/2.json").write_text(json.dumps(pack({"b": cell(8)}, "1.json")))
    first = pack({"z": cell(0)}, "1.json") | {"animations": {"all": ["b", "z"]}}
    _, sheet = load("0.json", first)
    assert sheet.names == ("z", "a", "b")
    assert [frame.x for frame in sheet.animation("all").frames] == [8, 0]
    with pytest.warns(UserWarning, match=r"lacks a page's frames.*lost\.json"):
        assert len(load("3.json", pack({"z": cell(0)}, "lost.json"))[1]) == 1


def test_json_pivots_borders_and_slices(load):
    frames = {
        "a": cell(0, pivot={"x": 0.5, "y": 1}, scale9Borders={"x": 1, "y": 2, "w": 2, "h": 3}),
        "b": cell(
            4, anchor={"x": 0, "y": -0.5}, borders={"left": 1, "top": 2, "right": 0, "bottom": 4}
        ),
        "c": cell(8),
    }
    key = {"frame": 2, "bounds": {"x": 1, "y": 2, "w": 2, "h": 4}, "pivot": {"x": 0, "y": 4}}
    meta = {"image": "page.png", "slices": [{"name": "hit", "keys": [key]}]}
    _, sheet = load("a.json", {"frames": frames, "meta": meta})
    assert [sheet.anchor(name) for name in "abc"] == [(0.5, 1), (0, -0.5), (0.25, 0.75)]
    assert [sheet.borders(name) for name in "abc"] == [(1, 2, 1, 3), (1, 2, 0, 4), None]
    assert sheet.slice("hit", "b") is None
    assert sheet.slice("hit", "c").points == ((1, 2), (3, 2), (3, 6), (1, 6))


def test_a_bad_pivot_stops_only_a_game_that_asks_for_it(load):
    _, sheet = load("page.json", {"frames": {"a": cell(0, pivot="middle")}})
    with pytest.raises(BadFileError, match="pivot of frame 'a'"):
        sheet.anchor("a")


def tag_export(names):
    spans = {"idle": (0, 1), "walk": (2, 4), "walk_fast": (5, 7), "step": (3, 3), "die": (8, 11)}
    tags = [
        {"name": name, "from": a, "to": b, "direction": "reverse"} for name, (a, b) in spans.items()
    ]
    key = {"frame": 3, "bounds": {"x": 0, "y": 0, "w": 1, "h": 1}}
    meta = {"image": "page.png", "frameTags": tags, "slices": [{"name": "hit", "keys": [key]}]}
    return {"frames": {name: cell(4 * n) for n, name in enumerate(names)}, "meta": meta}


@pytest.mark.parametrize(
    ("file", "names", "animations"),
    [
        ("a.json", [f"hero {n}.ase" for n in range(4)], ("die",)),
        ("a.json", [f"hero {n}.ase" for n in range(2)], ("idle",)),
        ("a.json", [f"hero {n}.ase" for n in (2, 3, 4)], ("step", "walk")),
        ("a.json", [f"hero #walk {n}.ase" for n in range(3)], ("step", "walk")),
        ("Hero-Walk-Fast.json", [f"hero {n}.ase" for n in range(3)], ("walk_fast",)),
    ],
)
def test_the_export_of_one_tag_has_that_tag(load, file, names, animations):
    _, sheet = load(file, tag_export(names))
    assert sheet.animations == animations
    assert sheet.animation(animations[-1]).frames == sheet.frames[::-1]
    if "step" in animations:
        assert sheet.animation("step").frames == (sheet[1],)
        assert [bool(sheet.slice("hit", n)) for n in range(3)] == [False, True, True]


def test_the_export_of_an_unknown_tag_keeps_its_frames_and_guesses_no_name(load):
    with pytest.warns(UserWarning, match="'walk', 'walk_fast', but does not say which"):
        _, sheet = load("a.json", tag_export([f"hero {n}.ase" for n in range(3)]))
    assert (len(sheet), sheet.animations) == (3, ("hero",))


def test_a_folder_or_a_pattern_is_read_in_natural_order(tmp_path):
    (tmp_path / "hero [2]").mkdir()
    for width, name in enumerate(["idle.gif", "walk1.png", "Walk2.PNG", "walk10.png"], 1):
        Image.new("RGB", (width, 1)).save(tmp_path / "hero [2]" / name)
    for junk in ("._walk1.png", "Thumbs.db", "walk3.txt"):
        (tmp_path / "hero [2]" / junk).write_text("junk")
    assets = Assets(tmp_path)

    def widths(name):
        return [assets.get(frame).width for frame in assets.sheet(name)]

    assert (
        widths("hero [2]") == widths("hero [2]\\") == widths(tmp_path / "hero [2]") == [1, 2, 3, 4]
    )
    assert widths("hero [2]/walk*.png") == [2, 3, 4]
    assert widths("hero [2]\\WALK?.png") == [2, 3]
    assert assets.sheet("hero [2]")["walk10"] == assets.sheet("hero [2]/w*")[-1]
    with pytest.raises(MissingFileError, match=r"no picture .* fits 'run\*'"):
        assets.sheet("hero [2]/run*")


REFUSED = {
    "root is <map>": ("a.xml", "<map/>"),
    "no <SubTexture>": ("a.xml", "<TextureAtlas/>"),
    "XML is damaged": ("a.xml", STARLING[:-9]),
    "XML entities": ("a.xml", '<!DOCTYPE a [<!ENTITY b "c">]><TextureAtlas/>'),
    "16 levels": ("a.xml", "<a>" * 17),
    "65,537 elements": ("a.xml", "<a>" + "<b/>" * 65_538),
    "frame .*Expected `int`.*x`": ("a.xml", STARLING.replace('x="8"', 'x="8.5"')),
    "frame 'gém0001'.* is 20x8": ("a.xml", STARLING.replace('x="8"', 'x="18"')),
    "flipped": ("a.xml", STARLING.replace("rotated", "flipX")),
    "quarter turns": ("a.atlas", NEW_LIBGDX.replace(":270", ":45")),
    "must have 4 numbers": ("a.atlas", NEW_LIBGDX.replace("8,0,7,3", "8,0,7")),
    "line 7 repeats": ("a.atlas", NEW_LIBGDX.replace("gém\nindex:2", "index:2")),
    r"\(line 7\) is neither": ("a.atlas", NEW_LIBGDX.replace("bounds:12,0,7,3\n", "")),
    "1,048,576 lines": ("a.atlas", "\n" * 2**21),
    "4,096 characters": ("a.atlas", "a" * 4097),
    "4096 letters": ("a.xml", STARLING.replace("page", "a" * 4097)),
    "1,500,000 attributes": ("a.xml", "=" * 1_500_001),
    "length <= 65536.*frameTags": ("a.json", {"meta": {"frameTags": [0] * 65_537}}),
    "256 pages": ("a.atlas", "".join(f"{n}/page.png\na\nbounds:0,0,1,1\n" for n in range(257))),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_bad_atlas_is_refused_by_cause(load, cause):
    name, text = REFUSED[cause]
    with pytest.raises(BadFileError, match=rf"{name}.*{cause}"):
        load(name, text)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", [*ATLASES, "a.json"])
def test_a_damaged_atlas_gives_frames_or_our_error(load, name, fuzz_rounds):
    export = tag_export([f"hero {n}.ase" for n in (2, 3, 4)])
    export["meta"]["related_multi_packs"] = ["a.json"]
    export["frames"]["hero 2.ase"] |= {"pivot": {"x": 1, "y": 0}, "scale9Borders": cell(1)["frame"]}
    clean = ATLASES.get(name) or json.dumps(export)
    words = list(re.finditer(r'(?<=")[\w.]+(?=")|-?\w+', clean))
    odd = ["", "0", "-1", "2", "999999999", "1e999", "NaN", "²", "null", "[]", "{}", "\\u0000", "/"]
    chance, refused = random.Random(0), 0
    for attempt in range(fuzz_rounds):
        word = chance.choice(words)
        swapped = clean[: word.start()] + chance.choice([*odd, chance.choice(words)[0]])
        data = (swapped + clean[word.end() :]).encode()
        try:
            assets, sheet = load(name, data if attempt % 3 else mangled(data, chance))
            for frame in sheet:
                assert assets.get(frame).width > 0
                assert len(sheet.anchor(frame)) == 2
                assert min(sheet.borders(frame) or [0]) >= 0
        except HyperViewError:
            refused += 1
    assert 0 < refused < fuzz_rounds


def test_the_samples_read_whole(shared_data):
    assets = Assets(shared_data / "atlases")
    kenney = assets.sheet("starling/sheet.xml")
    with Image.open(assets.find("starling/sheet.png")) as page:
        beam = page.convert("RGBA").crop((143, 377, 143 + 43, 377 + 31))
    assert np.array_equal(assets.get(kenney["beam0"]).pixels, beam)
    assert len(kenney) == assets.find("starling/sheet.xml").read_text().count("<SubTexture")
    assert (
        len(assets.sheet("pixi/multi-pack-0.json"))
        == len(assets.sheet("pixi/multi-pack-1.json"))
        == 5
    )


def test_the_rotated_robots_stand_as_the_others_do(shared_data):
    assets = Assets(shared_data / "atlases/libgdx")
    walk = assets.sheet("FlameAtlasMap.atlas").animation("robot_walk").frames
    masks = [assets.get(frame).pixels[..., 3] > 127 for frame in walk]
    assert {frame.turns for frame in walk} == {0, 1}
    assert len(masks) == 8
    assert all((masks[0] & mask).sum() > (masks[0] & mask[::-1, ::-1]).sum() for mask in masks)


def test_packed_frames_match_the_pictures_that_were_packed(shared_data):
    assets = Assets(shared_data / "atlases/melonjs")
    atlas, folder = assets.sheet("texture.json"), assets.sheet("assets/character")
    assert folder.names == ("walk0001.png", "walk0006.png")
    for name in folder.names:
        packed, drawn = assets.get(atlas[name]).pixels, assets.get(folder[name]).pixels
        assert np.array_equal(packed[..., 3], drawn[..., 3])
        assert np.array_equal(packed[drawn[..., 3] == 255], drawn[drawn[..., 3] == 255])
        assert atlas.anchor(name) == (0.5, 1)


def test_a_premultiplied_page_gives_the_colours_that_were_drawn(tmp_path):
    page = Image.new("RGBA", (3, 1))
    page.putdata([(51, 17, 0, 51), (9, 8, 7, 255), (0, 0, 0, 0)])
    page.save(tmp_path / "a.png")
    (tmp_path / "a.atlas").write_text("a.png\npma:true\ngem\nbounds:0,0,3,1\noffsets:0,0,4,1\n")
    assets = Assets(tmp_path)
    pixels = assets.get(assets.sheet("a.atlas")["gem"]).pixels
    assert pixels.tolist() == [[[255, 85, 0, 51], [9, 8, 7, 255], [0] * 4, [0] * 4]]


def one_frame(**meta):
    return json.dumps({"frames": [{"frame": {"x": 0, "y": 0, "w": 7, "h": 3}}], "meta": meta})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("hero.json", one_frame(image="old.tga", size={"w": 7, "h": 3})),
        ("hero.json", one_frame(image="old.tga", size={"w": "7", "h": 3.0})),
        ("hero.atlas", "old.tga\nsize:7,3\ngem\nbounds:0,0,7,3\n"),
    ],
)
def test_an_atlas_may_be_renamed_with_its_picture_but_takes_no_other(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    DRAWN.save(tmp_path / "hero.tga")
    with pytest.raises(MissingFileError, match=r"old\.tga"):
        Assets(tmp_path).sheet(name)
    SOLID.save(tmp_path / "hero.tga")
    assets = Assets(tmp_path)
    assert np.array_equal(assets.get(assets.sheet(name)[0]).pixels, SOLID)


def test_tags_and_slices_that_share_a_name_are_all_kept(tmp_path):
    names = ["rest", "rest", "rest (2)"]
    tags = [{"name": name, "from": 0, "to": 0, "repeat": n + 1} for n, name in enumerate(names)]
    slices = [
        {"name": name, "keys": [{"bounds": {"x": n, "y": 0, "w": 1, "h": 1}}]}
        for n, name in enumerate(names)
    ]
    SOLID.save(tmp_path / "a.png")
    (tmp_path / "a.json").write_text(one_frame(frameTags=tags, slices=slices))
    sheet = Assets(tmp_path).sheet("a.json")
    for number, name in enumerate(["rest", "rest (3)", "rest (2)"]):
        assert len(sheet.animation(name).frames) == number + 1
        assert sheet.slice(name).x == number
