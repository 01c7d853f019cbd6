"""Views that show chosen layers, and icons."""

import pytest

import ecs_hyperview as hv
from ecs_hyperview.systems.render import frames_of
from ecs_hyperview.systems.views.choosing import IconPainter

RED, GREEN, BLUE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)


@pytest.fixture(params=["pillow", "opengl"])
def minimap(request, scene, monkeypatch):
    """Shows the scene from (0, 0) to (1000, 1000) in the HUD's top left 100 by 100."""
    monkeypatch.setenv("HYPERVIEW_RENDERER", request.param if request.param == "pillow" else "")
    view = hv.View((100, 100), x=500, y=500, zoom=0.1, background=BLACK)
    scene.spawn(hv.Gob(None, 50, 50), hv.Hud(), view)
    return view


def test_only_the_chosen_layers_show_and_are_picked(scene, minimap):
    low, high = (
        scene.spawn(hv.Gob(hv.box(200, 200, color), 500, 500, z=z), hv.Pickable())
        for z, color in ((0, RED), (2.5, GREEN))
    )
    scene.resource(hv.Canvas).rect(0, 0, 200, 200, BLUE, z=7)
    for layers, colors, picked in (
        (None, (GREEN, BLUE), high),
        ([0, 7], (RED, BLUE), low),
        ([(1, 3)], (GREEN, BLACK), high),
        ([], (BLACK, BLACK), None),
    ):
        minimap.layers = layers
        picture = scene.screenshot()
        assert (picture.getpixel((50, 50)), picture.getpixel((10, 10))) == colors
        assert picture.getpixel((500, 500)) == GREEN
        assert scene.pick(500, 500, screen=(50, 50)) == picked


def test_an_icon_stands_for_its_gob_at_its_own_size_and_z(scene, minimap):
    gob, icon = hv.Gob(hv.box(300, 300, GREEN), 500, 500, z=1, angle=0.7), hv.Icon(RED, size=4)
    scene.spawn(gob, icon)

    def count(color):
        return {it: n for n, it in scene.screenshot().crop((0, 0, 100, 100)).getcolors()}.get(color)

    assert not count(RED)
    minimap.icons, minimap.layers = True, [5]
    assert (count(RED), count(GREEN)) == (16, None)
    icon.color, icon.image, minimap.angle = "white", hv.box(2, 4, BLUE), 1.0
    assert count(BLUE) == 32
    fog = scene.spawn(hv.Gob(hv.box(900, 900, BLACK), 500, 500, z=5))
    assert not count(BLUE)
    scene.despawn(fog)
    gob.visible = False
    assert count(BLACK) == 100 * 100


def test_layers_and_icons_are_saved(scene, minimap, tmp_path):
    minimap.icons, minimap.layers = True, [0, (2, 3)]
    scene.spawn(hv.Gob(None, 500, 500), hv.Icon("red", image=hv.disc(4)))
    scene.save(tmp_path / "game.json")
    other = hv.Scene()
    other.load(tmp_path / "game.json")
    assert other.screenshot().tobytes() == scene.screenshot().tobytes()


@pytest.mark.parametrize("layers", [3, ["ground"], [(2, 1)]])
def test_bad_layers_are_named(scene, layers):
    with pytest.raises(ValueError, match=r"View\.layers"):
        scene.spawn(hv.View((9, 9), layers=layers))


def test_images_that_no_icon_shows_any_more_are_let_go(scene, minimap):
    minimap.icons, icon = True, hv.Icon()
    scene.spawn(hv.Gob(None, 200, 200), hv.Icon(image=hv.box(2, 2, GREEN)))
    scene.spawn(hv.Gob(None, 500, 500), icon)
    for red in range(150):
        icon.image = hv.box(2, 2, (red, 0, 255))
        frames_of(scene)
    assert len(scene.resource(IconPainter)._images) < 75  # noqa: SLF001
    picture = scene.screenshot()
    assert (picture.getpixel((20, 20)), picture.getpixel((50, 50))) == (GREEN, (149, 0, 255))
