"""Base64, which is most of a snapshot. The build puts digits.pxi in the place of this module."""

from base64 import b64decode, b64encode


def to_text(data: bytes) -> str:
    return b64encode(data).decode("ascii")


def to_bytes(text: str) -> bytes:
    """Raises ValueError for any character that is no digit, and for wrong padding."""
    return b64decode(text, validate=True)
