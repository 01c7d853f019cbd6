import numpy as np
import pytest
import shapely

import ecs_hyperview as hv
from ecs_hyperview.systems.levels.walls.boxes import scene_corners
from ecs_hyperview.systems.levels.walls.merging import tracer_for


@pytest.mark.parametrize("seed", range(12))
def test_patches_that_touch_themselves_at_corners_are_valid_polygons_of_their_cells(seed):
    shares = [(0.1, 0.9, 0), (0.35, 0.65, 0), (0.1, 0.7, 0.2)][seed % 3]
    groups = np.random.default_rng(seed).choice(3, (20, 20), p=shares)
    pieces = tracer_for(1, 1).trace(groups, 0.0, 0.0)
    for group in (1, 2):
        y, x = np.nonzero(groups == group)
        wanted = shapely.union_all(shapely.box(x, y, x + 1, y + 1))
        found = [shapely.Polygon(scene_corners(it)) for own, _, it in pieces if own == group]
        assert shapely.is_valid(found).all()
        assert all(len(it.exterior.coords) <= 49 for it in found)
        assert shapely.area(found).sum() == wanted.area
        assert shapely.union_all(found).symmetric_difference(wanted).area == 0


def test_a_wall_is_the_same_whether_or_not_a_spawn_function_leaves_it_as_it_is():
    def built(spawn):
        scene = hv.Scene()
        level = hv.build_level(scene, ["## ", " # "], {"#": hv.box(7, 9)}, solid="#", spawn=spawn)
        return dict(scene.components(level.entities[-1]))

    assert built(None) == built(lambda wall: None)
