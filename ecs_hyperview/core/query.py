"""The entities that have a set of components, in id order."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecs_hyperview.core.columns import read_columns, write_columns
from ecs_hyperview.kernel.fields.table import Rows, Table

__all__ = ["Query", "Table"]

_Row = TypeVar("_Row", covariant=True)


class Query(Rows, Generic[_Row]):
    """The rows that matched when the query was made. Loop over it, or use it as arrays."""

    __slots__ = ()

    if TYPE_CHECKING:

        def __iter__(self) -> Iterator[_Row]: ...
        def __next__(self) -> _Row: ...

    @property
    def entities(self) -> NDArray[np.int64]:
        """The entity of each row."""
        return np.array(self._column(None), dtype=np.int64)

    def read(self, kind: type, *fields: str) -> NDArray[Any]:
        """Copies fields of one component into an array for each, which follows its annotation.

        That is float64, int64, bool, N by 2 for a point, or else objects. Fields that are alike
        come as the rows of one array, and others as a tuple of arrays.
        """
        return read_columns(kind, self._column(kind), self._column(None), fields)  # type: ignore[no-any-return]

    def write(self, kind: type, /, *, where: ArrayLike | None = None, **fields: Any) -> None:
        """Sets fields of one component, each from one value a row or one value for all.

        A value keeps its field's type. `where` is a mask of the only rows to write.
        """
        write_columns(kind, self._column(kind), where, fields)
