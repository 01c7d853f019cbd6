import numpy as np
import pytest
import shapely

from ecs_hyperview.assets.maps.limits import Budget
from ecs_hyperview.systems.levels.walls.merging import trace_cells


@pytest.mark.parametrize("seed", range(12))
def test_patches_that_touch_themselves_at_corners_are_valid_polygons_of_their_cells(seed):
    shares = [(0.1, 0.9, 0), (0.35, 0.65, 0), (0.1, 0.7, 0.2)][seed % 3]
    groups = np.random.default_rng(seed).choice(3, (20, 20), p=shares)
    polygons, cells = trace_cells(groups, 64, Budget("noise"))
    assert shapely.is_valid(polygons).all()
    for group in (1, 2):
        y, x = np.nonzero(groups == group)
        wanted = shapely.union_all(shapely.box(x, y, x + 1, y + 1))
        found = polygons[groups[cells[:, 1], cells[:, 0]] == group]
        assert len(found) == shapely.get_num_geometries(wanted)
        assert shapely.union_all(found).symmetric_difference(wanted).area == 0
