"""What `snapshot` gives."""

from collections.abc import Callable
from typing import Any

from pybase64 import b64encode_as_string

from ecs_hyperview.kernel.state.lazy_bytes import LazyBytes
from ecs_hyperview.saves.recorder import Capture
from ecs_hyperview.saves.tagged_values import CODECS


class Snapshot(LazyBytes):
    """A scene's state at one time. It serves as `bytes`, which are made when first needed."""

    def __init__(self, capture: Capture, encode: Callable[[Capture], bytes]) -> None:
        self.provisional = False
        """Whether it is of a step under way, and will be taken again when that ends."""
        self._capture, self._encode = capture, encode
        self._data: bytes | None = None

    @property
    def capture(self) -> Capture:
        """What it holds. Not for games."""
        self.provisional = False
        return self._capture

    @capture.setter
    def capture(self, capture: Capture) -> None:
        self._capture, self.provisional = capture, False

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return bytes  # For `isinstance`, which `json.loads` asks.

    def __bytes__(self) -> bytes:
        if self._data is None:
            self._data = self._encode(self.capture)
        return self._data

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(bytes, name):
            raise AttributeError(f"a snapshot has no attribute {name!r}")
        return getattr(bytes(self), name)

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        return len(bytes(self))

    def __getitem__(self, place: Any) -> Any:
        return bytes(self)[place]

    def __contains__(self, part: Any) -> bool:
        return part in bytes(self)

    def __add__(self, other: bytes) -> bytes:
        return bytes(self) + other

    def __eq__(self, other: Any) -> bool:
        return other is self or (isinstance(other, bytes) and bytes(self) == bytes(other))

    def __hash__(self) -> int:
        return hash(bytes(self))

    def __reduce_ex__(self, _: Any) -> Any:
        return bytes, (bytes(self),)

    def __repr__(self) -> str:
        return f"<Snapshot of step {self._capture.steps}>"


CODECS[Snapshot] = CODECS[bytes]._replace(write=lambda it: b64encode_as_string(bytes(it)))
