import colorsys
import math
import random
from struct import pack

import ase_files as ase
import numpy as np
import pytest
from mangle import mangled
from PIL import Image

import ecs_hyperview as hv
from ecs_hyperview.assets.library import Assets
from ecs_hyperview.errors import BadFileError

RED, GREEN, BLUE, CLEAR = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]


@pytest.fixture
def load(tmp_path):
    def load(data):
        (tmp_path / "hero.aseprite").write_bytes(data)
        assets = Assets(tmp_path)
        return assets, assets.sheet("hero.aseprite")

    return load


@pytest.fixture
def drawn(load):
    def drawn(size, *frames, only=(), **header):
        assets, sheet = load(ase.sprite(size, *frames, **header))
        return [
            assets.get(frame).pixels.tolist() for frame in (sheet.only(*only) if only else sheet)
        ]

    return drawn


def seen(pixels):
    """The colour under a transparent pixel is nobody's concern."""
    pixels = np.array(pixels)
    return np.where(pixels[..., 3:] > 0, pixels, 0)


@pytest.mark.parametrize(
    ("name", "frame", "export"),
    [
        *((name, 0, name) for name in ("256_color_old_palette_chunk", "background", "basic-16x16")),
        *((name, 0, name) for name in ("big", "grayscale", "tilemap", "tilemap_grayscale")),
        *(("layers_and_tags", n, f"layers_and_tags_0{n + 1}") for n in range(4)),
        ("indexed", 0, "indexed_01"),
    ],
)
def test_a_sample_matches_its_reference_picture(shared_data, name, frame, export):
    assets = Assets(shared_data / "aseprite/asefile")
    pixels = assets.get(assets.sheet(f"{name}.aseprite")[frame]).pixels
    with Image.open(assets.find(f"{export}.png")) as wanted:
        assert np.array_equal(seen(pixels), seen(wanted.convert("RGBA")))


@pytest.mark.parametrize(
    ("name", "tags"),
    [("ggez/boonga.ase", ()), ("goaseprite/16x16Deliveryman.aseprite", ("idle", "walk"))],
)
def test_a_file_plays_as_the_editors_own_export_does(shared_data, name, tags):
    assets = Assets(shared_data / "aseprite")
    own, export = assets.sheet(name), assets.sheet(name.split(".")[0] + ".json")
    for which in (None, *tags):
        ours, theirs = own.animation(which), export.animation(which)
        assert ours.frame_seconds == theirs.frame_seconds
        for a, b in zip(ours.frames, theirs.frames, strict=True):
            assert np.array_equal(seen(assets.get(a).pixels), seen(assets.get(b).pixels))


def test_cels_are_placed_clipped_linked_and_lifted(drawn):
    first = [ase.layer(), ase.layer(), ase.cel(0, [[RED, GREEN]], x=-1, raw=True)]
    second = [ase.link(0, 0, x=1), ase.cel(1, [[BLUE, BLUE]], x=2)]
    third = [ase.link(0, 0, x=1, z=1), ase.link(1, 1, x=2)]
    assert drawn((3, 1), first, second, third, []) == [
        [[GREEN, CLEAR, CLEAR]],
        [[CLEAR, RED, BLUE]],
        [[CLEAR, RED, GREEN]],
        [[CLEAR] * 3],
    ]


def test_hidden_layers_groups_and_references_show_only_when_asked_for(drawn, load):
    layers = [
        ase.layer("body"),
        ase.layer("gear", flags=0, kind=ase.GROUP),
        ase.layer("sword", level=1),
        ase.layer("shield", flags=0, level=1),
        ase.layer("sketch", flags=ase.VISIBLE | ase.REFERENCE),
    ]
    frame = layers + [ase.cel(index, [[RED]], x=x) for x, index in enumerate([0, 2, 3, 4])]
    assert drawn((4, 1), frame) == [[[RED, CLEAR, CLEAR, CLEAR]]]
    assert drawn((4, 1), frame, only=["gear"]) == [[[CLEAR, RED, CLEAR, CLEAR]]]
    assert drawn((4, 1), frame, only=["body", "shield"]) == [[[RED, CLEAR, RED, CLEAR]]]
    _, sheet = load(ase.sprite((4, 1), frame))
    assert sheet.layers == ("body", "gear", "gear/sword", "gear/shield", "sketch")
    with pytest.raises(KeyError, match="did you mean 'sketch'"):
        sheet.only("skech")


def test_opacity_counts_for_a_group_only_where_the_header_says_so(drawn):
    group = [ase.layer(kind=ase.GROUP, opacity=102), ase.layer(level=1), ase.layer(level=1)]
    frame = [*group, ase.cel(1, [[RED]]), ase.cel(2, [[BLUE]])]
    assert drawn((1, 1), frame) == [[[BLUE]]]
    assert drawn((1, 1), frame, flags=1 | 2) == [[[[0, 0, 255, 102]]]]
    faint = [ase.layer(opacity=102), ase.cel(0, [[RED]], opacity=85)]
    assert drawn((1, 1), faint) == [[[[255, 0, 0, 34]]]]
    assert drawn((1, 1), faint, flags=0) == [[[[255, 0, 0, 85]]]]


def test_an_indexed_sprite_has_a_clear_entry_except_on_its_background(drawn):
    colors, row = ase.palette([RED, GREEN]), ase.cel(0, [[0, 1]])
    later = [ase.palette([BLUE]), ase.link(0, 0)]
    assert drawn((2, 1), [colors, ase.layer(), row], later, depth=8, clear=1) == [
        [[RED, CLEAR]],
        [[BLUE, CLEAR]],
    ]
    background = ase.layer(flags=ase.VISIBLE | ase.BACKGROUND)
    assert drawn((2, 1), [colors, background, row], depth=8, clear=1) == [[[RED, GREEN]]]
    six_bits = ase.chunk(0x0011, pack("<H5B", 1, 1, 1, 0, 0, 63))
    assert drawn((2, 1), [six_bits, ase.layer(), row], depth=8) == [[[CLEAR, BLUE]]]


def test_a_grey_sprite_has_value_and_alpha(drawn):
    assert drawn((1, 1), [ase.layer(), ase.cel(0, [[[7, 9]]])], depth=16) == [[[[7, 7, 7, 9]]]]


def test_tiles_are_flipped_about_the_diagonal_first(drawn):
    tile = [[RED, GREEN], [BLUE, CLEAR]]
    cells = [[1, 1 | ase.FLIP_X, 1 | ase.FLIP_Y], [0, 1 | ase.FLIP_DIAGONAL | ase.FLIP_X, 9]]
    tiles = ase.tileset([[[RED] * 2] * 2, tile])
    (rows,) = drawn((6, 4), [tiles, ase.layer(kind=ase.TILEMAP), ase.tile_cel(0, cells)])
    assert rows == [
        [RED, GREEN, GREEN, RED, BLUE, CLEAR],
        [BLUE, CLEAR, CLEAR, BLUE, RED, GREEN],
        [CLEAR, CLEAR, BLUE, RED, CLEAR, CLEAR],
        [CLEAR, CLEAR, CLEAR, GREEN, CLEAR, CLEAR],
    ]


def hard_light(b, s):
    return 2 * b * s if s <= 0.5 else 1 - 2 * (1 - b) * (1 - s)


def soft_light(b, s):
    lifted = ((16 * b - 12) * b + 4) * b if b <= 0.25 else math.sqrt(b)
    return b - (1 - 2 * s) * b * (1 - b) if s <= 0.5 else b + (2 * s - 1) * (lifted - b)


BY_CHANNEL = {
    0: lambda b, s: s,
    1: lambda b, s: b * s,
    2: lambda b, s: 1 - (1 - b) * (1 - s),
    3: lambda b, s: hard_light(s, b),
    4: min,
    5: max,
    6: lambda b, s: min(1, b / max(1 - s, 1e-9)),
    7: lambda b, s: 1 - min(1, (1 - b) / max(s, 1e-9)),
    8: hard_light,
    9: soft_light,
    10: lambda b, s: abs(b - s),
    11: lambda b, s: b + s - 2 * b * s,
    16: lambda b, s: min(1, b + s),
    17: lambda b, s: max(0, b - s),
    18: lambda b, s: min(1, b / max(s, 1e-9)),
}


@pytest.fixture
def blended(drawn):
    def blended(mode, back, front):
        frame = [ase.layer(), ase.layer(blend=mode), ase.cel(0, [back]), ase.cel(1, [front])]
        return np.array(drawn((len(back), 1), frame)[0][0]) / 255

    return blended


@pytest.mark.parametrize("mode", BY_CHANNEL)
def test_a_blend_mode_follows_the_w3c_formula(blended, mode):
    back, front = np.random.default_rng(mode).choice([0, 255, *range(0, 256, 5)], (2, 400, 4))
    back[:, 3] = 255
    b, s, alpha = back[:, :3] / 255, front[:, :3] / 255, front[:, 3:] / 255
    wanted = b + alpha * (np.vectorize(BY_CHANNEL[mode], [float])(b, s) - b)
    assert np.abs(blended(mode, back, front)[:, :3] - wanted).max() < 2 / 255
    assert (blended(mode, [CLEAR], [[9, 99, 199, 50]]) * 255).round().tolist() == [[9, 99, 199, 50]]


@pytest.mark.parametrize(("mode", "parts"), [(12, "fbb"), (13, "bfb"), (14, "ffb"), (15, "bbf")])
def test_hue_saturation_and_luminosity_each_come_from_one_side(blended, mode, parts):
    sides = {"b": [150, 110, 90, 255], "f": [60, 100, 160, 255]}

    def measure(color):
        return colorsys.rgb_to_hsv(*color)[0], np.ptp(color), color @ [0.3, 0.59, 0.11]

    wanted = [measure(np.array(sides[side][:3]) / 255)[n] for n, side in enumerate(parts)]
    (mixed,) = blended(mode, [sides["b"]], [sides["f"]])
    assert measure(mixed[:3]) == pytest.approx(wanted, abs=0.006)


def test_tags_give_direction_repeat_and_times(load):
    listed = ase.tags(("back", 0, 2, 1, 0), ("swing", 0, 2, 3, 2), ("über", 1, 1, 0, 3))
    _, sheet = load(ase.sprite((1, 1), [listed], [], [], milliseconds=[10, 0, 30]))
    plays = [sheet.animation(name) for name in sheet.animations]
    assert [([frame.frame for frame in play.frames], play.loop) for play in plays] == [
        ([2, 1, 0], True),
        ([2, 1, 0, 1, 2], False),
        ([1, 1, 1], False),
    ]
    assert plays[0].frame_seconds == (0.03, 0.05, 0.01)


def test_slices_are_anchors_hit_boxes_and_borders(load):
    hit = ase.slice_of("hit", {1: (-1, 0, 3, 2), 2: (0, 0, 0, 0)})
    panel = ase.slice_of("panel", {0: (0, 0, 8, 4)}, centre=(1, 2, 4, 1), pivot=(2, 4))
    first = [ase.layer(), ase.cel(0, [[RED, GREEN]]), hit, panel]
    assets, sheet = load(ase.sprite((8, 4), first, [ase.link(0, 0)], []))
    assert sheet.slices == ("hit", "panel")
    assert sheet.slice("hit", 0) is sheet.slice("hit", 2) is None
    box = sheet.slice("hit", sheet[1])
    assert box.points == ((-1, 0), (2, 0), (2, 2), (-1, 2))
    assert assets.get(box.image).pixels.tolist() == [[CLEAR, RED, GREEN], [CLEAR] * 3]
    assert (box.anchor, box.borders) == ((0.5, 0.5), None)
    assert sheet.anchor(2) == sheet.slice("panel").anchor == (0.25, 1)
    assert sheet.borders() == sheet.slice("panel").borders == (1, 2, 3, 1)


def test_a_file_is_an_image_under_any_name(tmp_path):
    frame = [ase.layer(), ase.cel(0, np.full((4, 6, 4), 255), x=1, y=2)]
    (tmp_path / "hero.png").write_bytes(ase.sprite((8, 8), frame))
    assert hv.trace(tmp_path / "hero.png").bounds == (1, 2, 7, 6)


def bomb(width, height):
    """A cel that claims a size, with the pixels of a smaller one."""
    data = bytearray(ase.cel(0, [[RED]]))
    data[22:26] = pack("<HH", width, height)
    return bytes(data)


REFUSED = {
    "4,096 frames": ase.sprite((1, 1), *[[]] * 4097),
    "67,108,864 pixels in all": ase.sprite((8192, 8192), [], []),
    "1,024 layers": ase.sprite((1, 1), [ase.layer()] * 1025),
    "32 deep": ase.sprite((1, 1), [ase.layer(kind=ase.GROUP, level=n) for n in range(34)]),
    "262,144 chunks": ase.sprite((1, 1), [ase.chunk(0x2022, pack("<II6x", 2**31, 0))]),
    "a cel or a tileset has more": ase.sprite((1, 1), [ase.layer(), bomb(9000, 9000)]),
    "268,435,456": ase.sprite((1, 1), [ase.layer(), bomb(8192, 8192)], *[[ase.link(0, 0)]] * 4),
    "another number of pixels": ase.sprite((1, 1), [ase.layer(), bomb(2, 2)]),
    "linked to frame 0": ase.sprite((1, 1), [ase.layer(), ase.link(0, 0)]),
    "blend mode": ase.sprite((1, 1), [ase.layer(blend=19)]),
    "not in the file": ase.sprite((1, 1), [ase.tileset([[[RED]]], 1), ase.layer(kind=ase.TILEMAP)]),
    "tag 'far' runs": ase.sprite((1, 1), [ase.tags(("far", 0, 1, 0, 0))]),
    "cut short": ase.sprite((1, 1), [ase.layer()])[:-1],
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_bad_file_is_refused_by_cause(load, cause):
    with pytest.raises(BadFileError, match=rf"hero\.aseprite.*{cause}"):
        load(REFUSED[cause])


def test_a_damaged_file_gives_frames_or_our_error(load, fuzz_rounds):
    first = [
        ase.palette([RED, GREEN]),
        ase.chunk(0x0004, pack("<H5B", 1, 1, 1, 0, 0, 63)),
        ase.tileset(np.ones((2, 2, 3))),
        ase.layer("group", kind=ase.GROUP, opacity=99),
        ase.layer("tiles", kind=ase.TILEMAP, level=1, blend=13),
        ase.layer("paint", blend=6),
        ase.tags(("walk", 0, 1, 2, 3)),
        ase.slice_of("hit", {0: (1, 1, 4, 4)}, (1, 1, 2, 2), (0, 0)),
        ase.tile_cel(1, [[1, 1 | ase.FLIP_DIAGONAL]]),
        ase.cel(2, [[0, 1], [1, 0]], raw=True),
    ]
    clean = ase.sprite((6, 6), first, [ase.link(2, 0), ase.link(1, 0)], depth=8, flags=3)
    chance, refused = random.Random(0), 0
    for attempt in range(fuzz_rounds):
        data = bytearray(clean if attempt % 3 else mangled(clean, chance))
        for _ in range(chance.randint(1, 3) if attempt % 3 else 0):
            data[chance.randrange(128, len(data))] = chance.choice([0, 1, 2, 3, 127, 255])
        try:
            assets, sheet = load(data)
            images = [*sheet, *(sheet.only(*sheet.layers) if sheet.layers else ())]
            images += [box.image for name in sheet.slices if (box := sheet.slice(name))]
            assert all(assets.get(image).width > 0 for image in images)
            assert len(sheet.anchor()) == 2
        except BadFileError:
            refused += 1
    assert 0 < refused < fuzz_rounds
