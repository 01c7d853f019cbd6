"""The dialogue box, by itself or as a step of a sequence."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypedDict, Unpack

from ecs_hyperview.components.picture import ImageRef
from ecs_hyperview.components.rich import Phrase, TextLike
from ecs_hyperview.components.rules import Point
from ecs_hyperview.components.sequence import Call, Step, Steps, Until, as_step
from ecs_hyperview.components.widgets import UiBox, UiDialogue, UiLabel, UiLine, UiMenu, UiNode
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.world import World
from ecs_hyperview.systems.ui.handle import Widget, checked, make
from ecs_hyperview.systems.ui.menus import Menus
from ecs_hyperview.systems.ui.opening import show
from ecs_hyperview.systems.ui.system import install
from ecs_hyperview.systems.ui.widgets import button, column, panel, picture, row, spacer

PORTRAIT_EMS = 5.4
ANSWER_EMS = 9


class DialogueOptions(TypedDict, total=False):
    """The keywords that `dialogue` and `say` share."""

    speaker: TextLike
    portrait: ImageRef | None
    speed: float | None
    lines: int
    anchor: Point
    player: int | None
    name: str


def dialogue(
    world: World,
    text: TextLike,
    *,
    choices: Iterable[TextLike] = (),
    on_answer: Callable[..., object] | None = None,
    pause: bool = False,
    **options: Unpack[DialogueOptions],
) -> Widget:
    """Opens a box that types `text` out, a page at a time, and then offers any choices.

    At its end it closes, and calls `on_answer(choice)`, or `on_answer()` if there were none.
    """
    root, answers, typing, settings = _build(world, text, _listed(choices), on_answer, **options)
    show(world, root, settings, pause)
    typing.choices = answers.entity if answers.children[-1].children else None
    return root


def say(
    world: World,
    text: TextLike,
    *,
    choices: Iterable[TextLike] | Mapping[Any, Steps | None] = (),
    then: Callable[..., object] | None = None,
    default: TextLike | None = None,
    **options: Unpack[DialogueOptions],
) -> Step:
    """A step of a sequence, which opens a dialogue box and waits for the player to end it.

    `choices` may map each answer to the steps that follow it. `then` is called as `on_answer` is,
    and may return steps. A sequence that is skipped answers `default`, or else the first choice.
    """
    answers = _listed(choices)
    _build(world, text, answers, then, **options)  # To refuse a mistake now, not in mid-scene.
    if default is not None and default not in answers:
        raise ValueError(f"default is {default!r}; it must be one of the choices {answers}")
    paths = choices.values() if isinstance(choices, Mapping) else ()
    branches = tuple(as_step([] if path is None else path) for path in paths)
    first = 0 if default is None else answers.index(default)
    return Call(open_line, world, text, dict(options), first, (answers, branches, then))


def open_line(
    world: World, text: TextLike, options: dict[str, Any], default: int, ending: tuple[Any, ...]
) -> list[Step]:
    entity = dialogue(world, text, choices=ending[0], **options).entity
    world.add(entity, UiLine(asked=world.steps, answer=default))
    return [Until(line_is_over, world, entity), Call(close_line, world, entity, default, *ending)]


def line_is_over(world: World, entity: int) -> bool:
    if line := world.find(entity, UiLine):
        line.asked = world.steps
    return line is None or not world.get(entity, UiNode).visible


def close_line(
    world: World,
    entity: int,
    default: int,
    answers: tuple[TextLike, ...],
    branches: tuple[Step, ...],
    then: Callable[..., object] | None,
) -> list[Step]:
    line = world.find(entity, UiLine)
    chosen = default if line is None else line.answer
    world.despawn(entity)
    told = [] if then is None else [Call(then, *answers[chosen : chosen + 1])]
    return [*told, *branches[chosen : chosen + 1]]


def _listed(choices: Iterable[TextLike]) -> tuple[TextLike, ...]:
    if isinstance(choices, str | Phrase):
        raise TypeError(f"choices takes a list of answers, not the text {choices!r}")
    return tuple(choices)


def _build(
    world: World,
    text: TextLike,
    choices: tuple[TextLike, ...],
    on_answer: Callable[..., object] | None,
    *,
    speaker: TextLike = "",
    portrait: ImageRef | None = None,
    speed: float | None = 45.0,
    lines: int = 3,
    anchor: Point = (0.5, 1.0),
    player: int | None = None,
    name: str = "",
) -> tuple[Widget, Widget, UiDialogue, UiMenu]:
    if not isinstance(world, World):
        raise TypeError(f"dialogue takes the scene first, and then its text; got {world!r:.60}")
    world.use(install)
    look = world.resource(Menus).look
    typing = UiDialogue(lines=lines, speed=speed, on_answer=on_answer)
    words = column(
        make(speaker, UiLabel(role="accent"), {"visible": bool(speaker)}), gap=look.gap / 2
    )
    words.add(make(text, typing, {}))
    side = look.em * PORTRAIT_EMS
    face = [] if portrait is None else [picture(portrait, width=side, height=side)]
    box = panel(row(*face, words, gap=look.inset), padding=look.inset, align="left")
    least = min(look.em * ANSWER_EMS, look.screen[0] * 0.85) + 2 * look.gap
    frame = UiBox(gap=look.gap / 2, padding=look.gap, panel=True, min_width=least)
    buttons = make("", frame, {"grow": False}, map(button, choices))
    answers = row(spacer(), buttons, visible=False)
    # The answers appear on the side towards the middle, so that the text does not move.
    order = (answers, box) if anchor[1] >= 0.5 else (box, answers)
    settings = UiMenu(anchor=anchor, player=player)
    return checked(make("", UiBox(), {"name": name}, order), settings), answers, typing, settings


declare(open_line, line_is_over, close_line)
