import math

from pictures import BLUE, GREEN, RED, shot
from PIL import Image
from tiled_maps import layer, sheet, write_map

import ecs_hyperview as hv


def middle(scene):
    return tuple(shot(scene)[50, 100])


def test_the_lower_bottom_edge_is_in_front_whatever_the_centres(renderer, small):
    tree = hv.Gob(hv.box(20, 80, GREEN), 100, 30)
    hero = hv.Gob(hv.box(10, 30, RED), 100, 50)
    small.spawn(tree, hv.YSort())
    small.spawn(hero, hv.YSort())
    small.spawn(hv.Gob(hv.box(99, 99, BLUE), 100, 50))
    assert middle(small) == GREEN
    hero.y = 56
    assert middle(small) == RED
    tree.z = 0.1
    assert middle(small) == GREEN


def test_lower_means_on_the_screen(small):
    small.spawn(hv.Gob(hv.box(20, 20, GREEN), 100, 55), hv.YSort())
    small.spawn(hv.Gob(hv.box(20, 20, RED), 100, 45), hv.YSort())
    small.camera.angle = math.pi
    assert middle(small) == RED


def test_what_a_gob_carries_stays_with_it(small):
    hero = small.spawn(hv.Gob(hv.box(30, 30, RED), 100, 50), hv.YSort())
    hand = small.spawn(hv.Gob(), hv.Parent(hero))
    small.spawn(hv.Gob(hv.box(4, 4, BLUE)), hv.Parent(hand))
    tree = hv.Gob(hv.box(20, 20, GREEN), 100, 52)
    small.spawn(tree, hv.YSort())
    small.step()
    assert middle(small) == BLUE
    tree.y = 58
    assert middle(small) == GREEN


def test_a_hero_walks_behind_one_tile_and_in_front_of_another(renderer, small, tmp_path):
    tiles = sheet(tile=(16, 32))
    Image.new("RGB", (64, 32), GREEN).save(tmp_path / "sheet.png")
    (trees,) = small.load_map(write_map(tmp_path, tiles, layer([[0], [1], [0], [1]])), z=0).entities
    small.add(trees, hv.YSort())
    small.spawn(hv.Gob(hv.box(8, 30, RED), 8, 35, z=small.get(trees, hv.Gob).z), hv.YSort())
    # The trees stand at y = 32 and 64, and the hero at 50.
    column = shot(small)[:, 8]
    assert (tuple(column[25]), tuple(column[40])) == (RED, GREEN)
