import numpy as np
import pytest
from menus import point, tap
from PIL import Image

import ecs_hyperview as hv
from ecs_hyperview import ui
from ecs_hyperview.systems.render import frames_of
from ecs_hyperview.systems.ui import menus, painting

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def test_the_accent_marks_the_focus_and_a_new_theme_shows_at_once(scene, renderer):
    ui.menu(scene, a := ui.button("a"), b := ui.button("b"))
    scene.add_resource(ui.Theme(accent=RED))
    tap(scene, "down")
    assert [scene.screenshot().getpixel(point(it, 0.1)) == RED for it in (a, b)] == [False, True]
    scene.add_resource(ui.Theme(accent=GREEN))
    assert scene.screenshot().getpixel(point(b, 0.1)) == GREEN


@pytest.mark.parametrize("scale", [1, 3])
def test_a_nine_slice_keeps_its_corners_and_stretches_the_rest(scene, renderer, scale):
    pixels = np.zeros((6, 6, 3), np.uint8)
    pixels[:], pixels[2:4], pixels[:, 2:4] = RED, GREEN, GREEN
    pixels[2:4, 2:4] = BLUE
    name = scene.assets.add("frame", Image.fromarray(pixels))
    scene.add_resource(ui.Theme(panel=ui.Skin(image=name, borders=(2, 2, 2, 2), scale=scale)))
    ui.hud(scene, panel=True, width=100, height=60, margin=0)
    edge, wanted = 2 * scale, np.zeros((60, 100, 3), np.uint8)
    wanted[:], wanted[edge:-edge], wanted[:, edge:-edge] = RED, GREEN, GREEN
    wanted[edge:-edge, edge:-edge] = BLUE
    assert (np.asarray(scene.screenshot())[:60, :100] == wanted).all()


def test_a_list_is_cut_off_at_its_edges(scene, renderer):
    rows = (ui.button("Mg" * 5) for _ in range(30))
    ui.menu(scene, listing := ui.scroll(*rows, height=130), panel=False)
    tap(scene, "down " * 9)
    assert scene.screenshot().getbbox() == listing.rect


def test_scrolling_moves_a_list_without_laying_it_out_again(scene, monkeypatch):
    rows = [ui.picture(hv.box(50, 50, color)) for color in (RED, GREEN, BLUE) * 3]
    ui.hud(scene, ui.scroll(*rows, height=100, gap=0), margin=0)
    assert scene.screenshot().getpixel((10, 10)) == RED
    monkeypatch.setattr(menus.MenuLayout, "_lay_out", None)
    scene.input.move_pointer(10, 10, screen=True)
    scene.input.devices.send(("wheel", -1.0))
    scene.step()
    notch = round(20 * 2.3)
    assert rows[1].rect == (0, 50 - notch, 50, 100 - notch)
    assert scene.screenshot().getpixel((10, 10)) == GREEN


def test_a_view_of_another_density_does_not_have_the_menus_painted_again(scene, monkeypatch):
    scene.spawn(hv.Gob(scale=2), hv.Hud(), hv.View((50, 50)))
    ui.menu(scene, ui.back())
    scene.draw()
    monkeypatch.setattr(painting, "draw", None)
    scene.draw()


def test_long_words_stay_within_their_widgets(scene):
    long = "Wide " * 2000
    widgets = ui.button(long), ui.text_field(long, long), ui.choice(long, [long])
    menu = ui.menu(scene, *widgets, ui.toggle(long, True), width=400, panel=False)
    tap(scene, "down left")
    assert scene.screenshot().getbbox() == menu.rect


def test_a_covered_menu_is_not_drawn_and_one_under_an_overlay_is_dimmed(scene):
    ui.menu(scene, red := ui.picture(hv.box(50, 50, RED)), anchor=(0, 0))
    place, shades = point(red), []
    for overlay in (False, True):
        menu = ui.menu(scene, ui.back(), overlay=overlay)
        shades.append(scene.screenshot().getpixel(place)[0])
        menu.close()
    assert shades[0] == 0 < shades[1] < scene.screenshot().getpixel(place)[0] == 255


def test_every_picture_lies_on_whole_pixels_at_any_scale(scene):
    ui.menu(scene, ui.heading("Sharp"), ui.slider("S", 0.3), ui.choice("C", [1]), ui.button("B"))
    for scale in (1, 1.35, 2):
        [frame] = frames_of(scene, scale)
        assert frame.exact.all()


def test_a_still_menu_is_neither_laid_out_nor_painted_again(scene, monkeypatch):
    ui.menu(scene, *(ui.slider(str(n), 0.5) for n in range(200)), ui.label(lambda: "same"))
    scene.step()
    scene.draw()
    monkeypatch.setattr(menus.MenuLayout, "_lay_out", None)
    monkeypatch.setattr(painting, "draw", None)
    for _ in range(3):
        scene.step()
        assert len(frames_of(scene)[0].quads) > 20
