"""Aseprite's export of one tag, which still lists every tag by its frames in the whole sprite."""

import re
import warnings
from collections.abc import Sequence
from dataclasses import replace

from ecs_hyperview.assets.sheets.clips import Tag, split_number


def exported_tags(
    tags: list[Tag], names: Sequence[str], files: Sequence[str], label: str
) -> tuple[list[Tag], int]:
    """The tags of the frames that are here, and the sprite's number for the first of those.

    `files` are the names of the export's files, which may say which tag it is.
    """
    count = len(names)
    fitting = [tag for tag in tags if tag.last - tag.first + 1 == count]
    if not fitting or all(tag.last < count for tag in tags):
        return tags, 0
    number = (split_number(names[0]) or ("", 0))[1]
    words = _words(" ".join([names[0], *files]))
    # Newer versions number the exported frames from 0, so only a later start tells anything.
    by_number = [tag for tag in fitting if tag.first == number > 0]
    by_name = [tag for tag in fitting if _words(tag.name) in words]
    by_name = [tag for tag in by_name if len(tag.name) == max(len(t.name) for t in by_name[:64])]
    starts = {tag.first for tag in by_number or by_name or fitting}
    if len(starts) > 1:
        listed = ", ".join(repr(tag.name) for tag in fitting[:8])
        warnings.warn(
            f"{label} holds one of the tags {listed}, but does not say which, so it has none of "
            "them; put the tag's name in the file's name",
            stacklevel=2,
        )
        return [], 0
    start = starts.pop()
    inside = (tag for tag in tags if start <= tag.first and tag.last < start + count)
    return [replace(tag, first=tag.first - start, last=tag.last - start) for tag in inside], start


def _words(text: str) -> str:
    return " " + " ".join(re.findall(r"[^\W_]+", text[:1024].casefold())) + " "
