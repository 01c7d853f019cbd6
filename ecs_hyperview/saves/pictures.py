"""The pixels of pictures that a game gave to `assets.add`, which no file holds."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image
from pybase64 import b64decode, b64encode_as_string

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.assets.limits import MAX_PIXELS
from ecs_hyperview.assets.picture import Picture
from ecs_hyperview.components.picture import Cut, ImageRef, Region
from ecs_hyperview.saves.problems import Fault, at, expect, shown

MAX_SAVED_PIXELS = 2 * MAX_PIXELS
"""In all the pictures of one save together."""

_texts = WeakKeyDictionary[Picture, str]()


def write_pictures(pictures: Mapping[str, Picture]) -> dict[str, str]:
    """Each picture as a PNG in base64. A picture is compressed only once."""
    for picture in pictures.values():
        if picture not in _texts:
            file = BytesIO()
            Image.fromarray(picture.pixels).save(file, "PNG", compress_level=3)
            _texts[picture] = b64encode_as_string(file.getvalue())
    return {name: _texts[pictures[name]] for name in sorted(pictures)}


def read_pictures(texts: Mapping[str, Any], assets: Assets) -> dict[str, Image.Image]:
    """The saved pictures that the scene lacks, or has with other pixels."""
    changed, pixels = {}, 0
    for name, text in texts.items():
        live = assets.added.get(name)
        with at(f"picture {shown(name)}"):
            if live is not None and _texts.get(live) == expect(text, str, "its pixels"):
                continue
            with Image.open(BytesIO(b64decode(text, validate=True)), formats=["PNG"]) as file:
                pixels += file.width * file.height
                if pixels > MAX_SAVED_PIXELS:
                    raise Fault(f"takes the save past its limit of {MAX_SAVED_PIXELS:,} pixels")
                image = Image.fromarray(np.asarray(file.convert("RGBA")))
        if live is None or not np.array_equal(live.pixels, np.asarray(image)):
            changed[name] = image
    return changed


@contextmanager
def with_pictures(assets: Assets, coming: Mapping[str, Image.Image]) -> Iterator[None]:
    """Lends the scene the pictures that it lacks, for checks that look them up there."""
    lacking = [name for name in coming if name not in assets.added]
    try:
        for name in lacking:
            assets.add(name, coming[name])
        yield
    finally:
        for name in lacking:
            assets.remove(name)


def check_images(
    images: Iterable[tuple[ImageRef, str]], assets: Assets, coming: Mapping[str, Image.Image]
) -> None:
    """Refuses an image that would be missing or bad once the `coming` pictures are added."""
    trial = Assets()
    for name, picture in coming.items():
        with at(f"picture {shown(name)}"):
            trial.add(name, picture)
    for image, place in images:
        root = image
        while isinstance(root, Region | Cut):
            root = root.source
        with at(place):
            (trial if root in coming else assets).check(image)
