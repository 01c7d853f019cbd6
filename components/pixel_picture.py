"""A picture that carries its own pixels."""

from dataclasses import dataclass, field

from ecs_hyperview.components.picture import MadePicture


@dataclass(frozen=True, slots=True)
class PixelPicture(MadePicture):
    """Pixels that come from no file, such as a piece cut off a Terrain."""

    width: int
    height: int
    data: str = field(repr=False)
    """Row by row, red, green, blue and alpha, through zlib and base64."""

    def __post_init__(self) -> None:
        sides = (self.width, self.height)
        if not all(type(side) is int and side > 0 for side in sides) or type(self.data) is not str:
            raise ValueError("a PixelPicture needs a whole width and height above 0, and text")
