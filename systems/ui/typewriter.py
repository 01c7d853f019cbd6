"""The dialogue box: typing out, turning pages, and being answered."""

from ecs_hyperview.components.widgets import Answered, UiDialogue, UiLine, UiNode
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.ui.controls import notify
from ecs_hyperview.systems.ui.look import MenuLook
from ecs_hyperview.systems.ui.tree import LayoutItem, MenuTree

PAGE_BREAK = "\f"


def page_of(item: LayoutItem, look: MenuLook) -> tuple[list[str], bool]:
    """The lines of the page that is open, and whether it is the last."""
    dialogue: UiDialogue = item.part
    pages = []
    for passage in item.node.label.split(PAGE_BREAK):
        # The sign that there is more stands in the last em.
        lines = look.wrap(passage, max(item.area.width - look.em, 1), look.em)
        pages += [lines[at : at + dialogue.lines] for at in range(0, len(lines), dialogue.lines)]
    return pages[min(dialogue.page, len(pages) - 1)], dialogue.page >= len(pages) - 1


def type_out(world: World, item: LayoutItem, look: MenuLook, seconds: float | None) -> None:
    """None types the rest of the page."""
    dialogue: UiDialogue = item.part
    lines, is_last = page_of(item, look)
    length = float(sum(map(len, lines)))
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
    if dialogue.typed < sum(map(len, lines)):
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
