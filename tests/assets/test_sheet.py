import copy
import json
import random

import numpy as np
import pytest
from mangle import mangled
from PIL import Image

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.errors import BadFileError, HyperViewError

PIXELS = np.random.default_rng(0).integers(1, 256, (16, 48, 4), dtype=np.uint8)


@pytest.fixture
def assets(tmp_path):
    (tmp_path / "art").mkdir()
    Image.fromarray(PIXELS).save(tmp_path / "art/hero.png")
    return Assets(tmp_path)


@pytest.fixture
def load(assets, tmp_path):
    def load(document):
        data = document if isinstance(document, bytes) else json.dumps(document).encode()
        (tmp_path / "art/hero.json").write_bytes(data)
        return Assets(tmp_path).sheet("art/hero.json")

    return load


def cell(index):
    return {"frame": {"x": 4 * index, "y": 0, "w": 4, "h": 8}, "duration": 10 * (index + 1)}


def aseprite(names=None, **tag):
    names = names or [f"héro {index}.aseprite" for index in range(12)]
    tags = [{"name": "walk", "from": 0, "to": 2, **tag}, {"name": "die", "from": 3, "to": 11}]
    frames = {name: cell(index) for index, name in enumerate(names)}
    return {"frames": frames, "meta": {"image": "hero.png", "frameTags": tags}}


def order(animation):
    return [frame.x // 4 for frame in animation.frames]


def test_a_grid_is_read_row_by_row_with_margin_and_spacing(assets):
    sheet = assets.sheet("art/hero.png", (10, 6), margin=1, spacing=2)
    assert len(sheet) == 8
    assert np.array_equal(assets.get(sheet[5]).pixels, PIXELS[9:15, 13:23])
    walk = sheet.animation(range(2, 5), frame_seconds=0.2, loop=False)
    assert (tuple(walk.frames), walk.frame_seconds, walk.loop) == (sheet[2:5], 0.2, False)


def test_a_grid_that_cannot_be_is_refused(assets):
    with pytest.raises(BadFileError, match="48x16, which makes 0 frames"):
        assets.sheet("art/hero.png", 32)
    with pytest.raises(ValueError, match="size of 1 or more"):
        assets.sheet("art/hero.png", (0, 4))


@pytest.mark.parametrize(
    ("tag", "wanted", "loop"),
    [
        ({}, [0, 1, 2], True),
        ({"direction": "reverse"}, [2, 1, 0], True),
        ({"direction": "pingpong"}, [0, 1, 2, 1], True),
        ({"direction": "pingpong_reverse"}, [2, 1, 0, 1], True),
        ({"repeat": "2"}, [0, 1, 2, 0, 1, 2], False),
        ({"direction": "pingpong", "repeat": "2"}, [0, 1, 2, 1, 0], False),
        ({"direction": "pingpong", "repeat": "3"}, [0, 1, 2, 1, 0, 1, 2], False),
    ],
)
def test_tags_give_order_times_and_looping(load, tag, wanted, loop):
    walk = load(aseprite(**tag)).animation("walk")
    assert (order(walk), walk.loop) == (wanted, loop)
    assert walk.frame_seconds == pytest.approx([(index + 1) / 100 for index in wanted])


@pytest.mark.parametrize(
    "names",
    [
        None,
        [f"hero #walk {n}.ase" for n in range(3)] + [f"hero #die {n}.ase" for n in range(9)],
        list("qwertyuiopas"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_hash_sorted_and_saved_by_an_editor_reads_the_same(load, names, encoding):
    text = json.dumps(aseprite(names), sort_keys=True, indent="\t", ensure_ascii=False)
    sheet, clean = load(text.replace("\n", "\r\n").encode(encoding)), load(aseprite(names))
    assert order(sheet.animation()) == order(clean.animation()) == list(range(12))
    assert sheet.names == clean.names


@pytest.mark.parametrize("form", ["hash", "array", "pages"])
def test_a_trimmed_and_rotated_frame_comes_back_as_it_was_drawn(assets, tmp_path, load, form):
    drawn, packed = Image.new("RGBA", (12, 10)), Image.new("RGBA", (20, 20))
    solid = Image.fromarray(PIXELS[:3, :7])
    drawn.paste(solid, (1, 2))
    packed.paste(solid.transpose(Image.Transpose.ROTATE_270), (5, 6))
    packed.save(tmp_path / "art/packed.png")
    frame = {
        "frame": {"x": 5, "y": 6, "w": 7, "h": 3},
        "rotated": True,
        "trimmed": True,
        "spriteSourceSize": {"x": 1, "y": 2, "w": 7, "h": 3},
        "sourceSize": {"w": 12, "h": 10},
    }
    listed, meta = [{"filename": "gem.png", **frame}], {"image": "C:\\Art\\packed.png"}
    document = {
        "hash": {"frames": {"gem.png": frame}, "meta": meta},
        "array": {"frames": listed, "meta": meta},
        "pages": {"textures": [{"frames": listed, **meta}]},
    }
    sheet = load(document[form])
    assert sheet["gem"] is sheet["gem.png"] is sheet[0]
    assert np.array_equal(assets.get(sheet["gem"]).pixels, drawn)


def test_animations_come_from_a_list_or_from_numbered_names(load):
    frames = {"run_10.png": cell(0), "run_9.png": cell(1), "logo.png": cell(2)}
    assert order(load({"frames": frames}).animation("run")) == [1, 0]
    listed = load({"frames": frames, "animations": {"intro": ["logo.png", "run_9.png"]}})
    assert listed.animations == ("intro",)
    assert order(listed.animation("intro")) == [2, 1]


def test_an_animated_file_is_a_sheet(assets, tmp_path):
    red, blue = Image.new("RGB", (4, 4), "red"), Image.new("RGB", (4, 4), "blue")
    red.save(tmp_path / "lamp.gif", save_all=True, append_images=[blue], duration=[40, 200])
    lamp = assets.sheet("lamp.gif").animation()
    colors = [assets.get(frame).pixels[0, 0].tolist() for frame in lamp.frames]
    assert colors == [[255, 0, 0, 255], [0, 0, 255, 255]]
    assert lamp.frame_seconds == (0.04, 0.2)


def test_a_slip_gets_the_nearest_name(load):
    with pytest.raises(KeyError, match="did you mean 'walk'"):
        load(aseprite()).animation("Wlak")
    with pytest.raises(IndexError, match="its last is 11"):
        load(aseprite())[12]


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ([], "Expected `object`"),
        ({"layers": []}, "no frames"),
        ({"frames": []}, "no frames"),
        ({"frames": {"far": cell(12)}}, "frame 'far'.*is 48x16"),
        (aseprite(to=12), "tag 'walk' runs from frame 0 to 12"),
        (aseprite(direction="up"), "unknown direction"),
        (aseprite(repeat=10**9), "more than 65,536"),
    ],
)
def test_a_bad_sheet_is_refused_by_cause(load, document, cause):
    with pytest.raises(BadFileError, match=rf"hero\.json.*{cause}"):
        load(document)


def test_a_damaged_sheet_gives_frames_or_our_error(assets, load):
    odd = [
        None,
        True,
        -1,
        0,
        1.5,
        10**400,
        float("nan"),
        "",
        "\0",
        "²",
        "9",
        [],
        [[]],
        {},
        {"a": 1},
    ]
    clean = aseprite(repeat="2", direction="pingpong") | {"animations": {"a": ["héro 1.aseprite"]}}
    clean["frames"]["héro 0.aseprite"] |= {
        "rotated": False,
        "spriteSourceSize": {"x": 1, "y": 1},
        "sourceSize": {"w": 9, "h": 9},
    }
    chance, refused = random.Random(0), 0
    for attempt in range(600):
        document = node = copy.deepcopy(clean)
        while True:
            key = chance.choice(list(node if isinstance(node, dict) else range(len(node))))
            if not isinstance(node[key], dict | list) or chance.random() < 0.2:
                break
            node = node[key]
        node[key] = chance.choice(odd)
        try:
            sheet = load(document if attempt % 4 else mangled(json.dumps(clean).encode(), chance))
        except HyperViewError:
            refused += 1
        else:
            assert all(sheet.animation(name).frames for name in sheet.animations)
    assert refused
