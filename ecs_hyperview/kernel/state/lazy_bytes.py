"""A base for what stands for bytes that are made on demand.

The build puts lazy_bytes.pxi in the place of this module, since before Python 3.12 only C can
offer a buffer.
"""


class LazyBytes:
    """A subclass gives `__bytes__`, and can then be written to a file or compressed."""

    def __buffer__(self, flags: int) -> memoryview:
        return memoryview(self.__bytes__())

    def __bytes__(self) -> bytes:
        raise NotImplementedError
