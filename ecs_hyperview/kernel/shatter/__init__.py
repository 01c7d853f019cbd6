"""Cuts an outline into the Voronoi cells of random sites, with no call of shapely."""

from ecs_hyperview.kernel.loader import load_unit

load_unit(__name__)
