"""Where the cells of a tile map lie: square, diamond or hexagonal."""

import math
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Numbers: TypeAlias = NDArray[np.unsignedinteger[Any]]
"""What the cells of a layer hold, as (rows, columns)."""

ORIENTATIONS = ("orthogonal", "isometric", "staggered", "hexagonal")
ORDERS = ("right-down", "right-up", "left-down", "left-up")
MAX_CELLS = 2**25
"""The most cells in a map, over all its layers."""


@dataclass(frozen=True, slots=True)
class Lattice:
    """The layout of cells, in pixels. Each cell lies in a box of `width` by `height`."""

    width: int
    height: int
    orientation: str = "orthogonal"
    order: str = "right-down"
    """The order in which orthogonal cells are drawn. The others go down the screen."""
    stagger_x: bool = False
    """Whether every other column is shifted, and not every other row."""
    stagger_even: bool = False
    """Whether the even ones are shifted, and not the odd."""
    side: int = 0
    """The length of a hexagon's sides along the staggered axis."""
    left: float = 0.0
    """The x of the box of the isometric cell (0, 0)."""

    def __post_init__(self) -> None:
        known = self.orientation in ORIENTATIONS and self.order in ORDERS
        if not (known and min(self.pitch) >= 1 and math.isfinite(self.left + sum(self.pitch))):
            raise ValueError(f"cells cannot be laid out as {self}")

    @property
    def pitch(self) -> tuple[float, float]:
        """The distance from one column to the next and from one row to the next."""
        if self.orientation == "orthogonal":
            return self.width, self.height
        if self.orientation == "isometric":
            return self.width / 2, self.height / 2
        if self.stagger_x:
            return (self.width - self.side) // 2 + self.side, self.height
        return self.width, (self.height - self.side) // 2 + self.side

    def corners(self, columns: ArrayLike, rows: ArrayLike) -> NDArray[np.float64]:
        """Returns the top left of the box of each of n cells, as (n, 2)."""
        x, y = np.asarray(columns, np.float64), np.asarray(rows, np.float64)
        if self.orientation == "isometric":
            x, y = x - y, x + y
        elif self.orientation != "orthogonal" and self.stagger_x:
            y = y + (x + self.stagger_even) % 2 / 2
        elif self.orientation != "orthogonal":
            x = x + (y + self.stagger_even) % 2 / 2
        return np.stack([x * self.pitch[0] + self.left, y * self.pitch[1]], axis=-1)

    def shape(self) -> list[tuple[float, float]]:
        """Returns the polygon of one cell, from the top left of its box."""
        w, h = self.width, self.height
        if self.orientation == "orthogonal":
            return [(0, 0), (w, 0), (w, h), (0, h)]
        if self.stagger_x:
            far = self.pitch[0]
            return [(w - far, 0), (far, 0), (w, h / 2), (far, h), (w - far, h), (0, h / 2)]
        far = self.pitch[1]
        return [(w / 2, 0), (w, h - far), (w, far), (w / 2, h), (0, far), (0, h - far)]

    def span(self, left: float, top: float, right: float, bottom: float) -> tuple[range, range]:
        """Returns columns and rows that include each cell whose corner is in a rectangle."""
        across, down = self.pitch
        left, right = (left - self.left) / across, (right - self.left) / across
        top, bottom = top / down, bottom / down
        if self.orientation == "isometric":
            left, top, right, bottom = (
                (top + left) / 2,
                (top - right) / 2,
                (bottom + right) / 2,
                (bottom - left) / 2,
            )
        return (
            range(math.floor(left), math.floor(right) + 1),
            range(math.floor(top), math.floor(bottom) + 1),
        )

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        """Returns the column and row of the cell that holds a point."""
        if self.orientation == "orthogonal":
            return math.floor(x / self.width), math.floor(y / self.height)
        near = np.meshgrid(*self.span(x - self.width, y - self.height, x, y))
        columns, rows = near[0].ravel(), near[1].ravel()
        half = np.array([self.width, self.height]) / 2
        away = np.abs((x, y) - self.corners(columns, rows) - half) / half
        along, across = away.T if self.stagger_x else away.T[::-1]
        flat = self.side / (self.width if self.stagger_x else self.height)
        # How far each cell's polygon must be scaled about its centre to reach the point.
        best = np.argmin(np.maximum(across, along + across * (1 - flat)))
        return int(columns[best]), int(rows[best])

    def drawing_order(self, corners: NDArray[np.float64]) -> NDArray[np.intp]:
        """Returns the indices that sort cells, given by their corners, from first drawn to last."""
        x, y = corners.T
        if self.orientation == "orthogonal":
            x = -x if self.order.startswith("left") else x
            y = -y if self.order.endswith("up") else y
        return np.lexsort((x, y))

    def bounds(
        self, column: int, row: int, columns: int, rows: int
    ) -> tuple[float, float, float, float]:
        """Returns the left, top, right and bottom around a block of cells."""
        near = np.meshgrid(
            [column, column + (columns > 1), column + columns - 1],
            [row, row + (rows > 1), row + rows - 1],
        )
        corners = self.corners(near[0].ravel(), near[1].ravel())
        (left, top), (right, bottom) = corners.min(0).tolist(), corners.max(0).tolist()
        return left, top, right + self.width, bottom + self.height

    def project(self, points: ArrayLike) -> NDArray[np.float64]:
        """Maps objects' coordinates (..., 2) to pixels. They differ only in an isometric map."""
        flat = np.asarray(points, np.float64)
        if self.orientation != "isometric":
            return flat
        cells = flat / self.height
        tips = self.corners(cells[..., 0], cells[..., 1])
        tips[..., 0] += self.width / 2
        return tips
