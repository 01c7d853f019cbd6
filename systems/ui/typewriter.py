"""The dialogue box: typing out, turning pages, and being answered."""

import math
import re
from itertools import pairwise

from ecs_hyperview.components.markup import split, substitute
from ecs_hyperview.components.widgets import Answered, UiDialogue, UiLine, UiNode
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.glyphs.runs import ShapedLine
from ecs_hyperview.systems.ui.controls import notify
from ecs_hyperview.systems.ui.layout import DIALOGUE_WIDTH
from ecs_hyperview.systems.ui.look import MenuLook
from ecs_hyperview.systems.ui.tree import LayoutItem, MenuTree

PAGE_BREAK = re.compile("\f")


def page_of(item: LayoutItem, look: MenuLook) -> tuple[list[ShapedLine], bool]:
    """The lines of the page that is open, and whether it is the last.

    They are of the original text, so that a dialogue takes the same presses in every language.
    """
    pages = [page for passage in _passages(item, look.original) for page in passage]
    return pages[min(item.part.page, len(pages) - 1)], item.part.page >= len(pages) - 1


def shown_page(item: LayoutItem, look: MenuLook) -> list[ShapedLine]:
    """The part of the translation that stands for the open page, small enough to fit the box."""
    text = look.shown(item.node.label)
    if not look.language.code or text == look.original.shown(item.node.label):
        return page_of(item, look)[0]
    counts, passages = [len(it) for it in _passages(item, look.original)], split(PAGE_BREAK, text)
    if len(passages) != len(counts):
        counts, passages = [sum(counts)], [substitute(PAGE_BREAK, "\n", text)]
    pages: list[list[ShapedLine]] = []
    for count, passage in zip(counts, passages, strict=True):
        for size in look.fitting_sizes(look.em):
            lines = look.wrap(passage, _line_width(item, look), size)
            edges = [math.ceil(len(lines) * page / count) for page in range(count + 1)]
            own = [lines[min(start, end - 1) : end] for start, end in pairwise(edges)]
            if max(map(look.height, own)) <= item.area.height:
                break
        pages += own
    return pages[min(item.part.page, len(pages) - 1)]


def _passages(item: LayoutItem, look: MenuLook) -> list[list[list[ShapedLine]]]:
    """The pages of each part between page breaks."""
    passages, height = [], item.part.lines * look.line_height(look.em)
    for passage in split(PAGE_BREAK, look.shown(item.node.label)):
        pages: list[list[ShapedLine]] = []
        room = 0
        for line in look.wrap(passage, _line_width(item, look), look.em):
            if look.line_height(line.size) > room:
                pages.append([])
                room = height
            pages[-1].append(line)
            room -= look.line_height(line.size)
        passages.append(pages)
    return passages


def _line_width(item: LayoutItem, look: MenuLook) -> float:
    """The sign that there is more stands in the last em. Long answers do not widen the lines."""
    return max(min(item.area.width, look.em * DIALOGUE_WIDTH - 1) - look.em, 1)


def length_of(lines: list[ShapedLine]) -> int:
    """In characters."""
    return sum(len(line.text) for line in lines)


def type_out(world: World, item: LayoutItem, look: MenuLook, seconds: float | None) -> None:
    """None types the rest of the page."""
    dialogue: UiDialogue = item.part
    lines, is_last = page_of(item, look)
    length = float(length_of(lines))
    more = length if seconds is None or dialogue.speed is None else dialogue.speed * seconds
    dialogue.typed = min(dialogue.typed + more, length)
    if is_last and dialogue.typed == length and dialogue.choices is not None:
        choices = world.find(dialogue.choices, UiNode)
        if choices is not None:
            choices.visible = True


def advance(world: World, tree: MenuTree, item: LayoutItem, look: MenuLook) -> None:
    """Shows the rest of the page, or else the next page, or else ends."""
    dialogue: UiDialogue = item.part
    lines, is_last = page_of(item, look)
    if dialogue.typed < length_of(lines):
        type_out(world, item, look, None)
    elif not is_last:
        dialogue.page, dialogue.typed = dialogue.page + 1, 0.0
    elif dialogue.choices is None:
        answer(world, tree, dialogue, None)


def answer(world: World, tree: MenuTree, dialogue: UiDialogue, choice: LayoutItem | None) -> None:
    root, words = tree.root, choice.node.label if choice else None
    if line := world.find(root.entity, UiLine):
        # The sequence reads the answer, and despawns the box, when it next runs.
        line.answer = choice.parent.children.index(choice) if choice and choice.parent else 0
        root.node.visible = False
    else:
        world.despawn(root.entity)
    event = Answered(root.entity, root.node.name, words)
    notify(world, event, dialogue.on_answer, *([] if choice is None else [words]))
