"""The one way to check what a file holds: msgspec, against types that describe the format."""

from typing import Annotated, Any, TypeAlias, TypeVar

import msgspec
from msgspec import Meta

from ecs_hyperview.assets.parsing import FormatError

MAX_NUMBER = 10**9
"""The largest coordinate, length or count in a file."""

Number: TypeAlias = Annotated[float, Meta(ge=-MAX_NUMBER, le=MAX_NUMBER)]
Integer: TypeAlias = Annotated[int, Meta(ge=-MAX_NUMBER, le=MAX_NUMBER)]
Count: TypeAlias = Annotated[int, Meta(ge=0, le=MAX_NUMBER)]
Size: TypeAlias = Annotated[int, Meta(ge=1, le=MAX_NUMBER)]
Fraction: TypeAlias = Annotated[float, Meta(ge=0, le=1)]

_T = TypeVar("_T")


def checked(value: Any, kind: type[_T], what: str = "", *, strict: bool = False) -> _T:
    """The value as a `kind`, or a FormatError that gives the path to the fault within `what`.

    Unless `strict`, a number or a flag may be spelt as text, as XML spells them all.
    """
    try:
        return msgspec.convert(value, kind, strict=strict, str_keys=True)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise FormatError(f"{what}: {error}" if what else str(error)) from None
    except RecursionError:
        raise FormatError("it is nested too deeply to read") from None
