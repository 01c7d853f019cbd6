"""Ready menus for the player's options and save slots."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.text import MAX_CHARACTERS
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.stack import find_stack
from ecs_hyperview.core.world import World
from ecs_hyperview.errors import BadFileError
from ecs_hyperview.systems.input import Input
from ecs_hyperview.systems.options import (
    FULLSCREEN,
    VOLUMES,
    Options,
    SaveSlots,
    SlotInfo,
    options_of,
)
from ecs_hyperview.systems.ui.handle import Widget
from ecs_hyperview.systems.ui.menus import Menus
from ecs_hyperview.systems.ui.opening import menu
from ecs_hyperview.systems.ui.rebinding import action_label
from ecs_hyperview.systems.ui.system import install
from ecs_hyperview.systems.ui.widgets import (
    back,
    button,
    heading,
    label,
    rebind,
    row,
    scroll,
    slider,
    spacer,
    toggle,
)

VOLUME_STEP = 0.05
SLOT_EMS = 24


def options(
    world: World,
    /,
    *extra: Widget,
    actions: Iterable[str] | Mapping[str, str] | None = None,
    words: Mapping[str, str] | None = None,
    pause: bool = False,
) -> Widget:
    """Opens a menu of volumes, full screen and controls, which keeps what the player chooses.

    An `extra` widget that has a `name` is kept too. `actions` names those that can be rebound,
    by default all, and may map each to its label. `words` replaces the menu's English.
    """
    world.use(install)
    chosen, look, said = options_of(world), world.resource(Menus).look, _translator(words)
    rows = [
        slider(said(name.title()), chosen.get(name, 1.0), step=VOLUME_STEP, name=name)
        for name in VOLUMES
    ]
    is_full = chosen.get(FULLSCREEN, world.resource(Input).fullscreen)
    rows += [toggle(said("Full screen"), is_full, name=FULLSCREEN), *extra]
    for widget in _with_values(extra):
        _recall(chosen, widget)
    players = _actions_by_player(world, actions)
    for number, labels in players.items():
        title = f"{said('Player')} {number + 1}" if len(players) > 1 else said("Controls")
        rows += [spacer(0), label(title, size=look.small, color=look.highlight, align="left")]
        rows += [rebind(said(text), action, player=number) for action, text in labels.items()]
    reset = [button(said("Reset controls"), partial(reset_controls, world))] if players else []
    ending = row(*reset, back(said("Back")))
    notice = partial(options_notice, world, said("Options cannot be kept"))
    return menu(
        world,
        heading(said("Options")),
        scroll(*rows),
        label(notice, size=look.small, color=look.warning),
        ending,
        name="options",
        pause=pause,
    )


def reset_controls(world: World) -> None:
    options_of(world).reset_controls()


def options_notice(world: World, failure: str) -> str:
    error = options_of(world).error
    return "" if error is None else f"{failure}: {_reason(error)}"


def _reason(error: Exception) -> str:
    return (getattr(error, "strerror", None) or str(error))[:MAX_CHARACTERS]


def _translator(words: Mapping[str, str] | None) -> Callable[[str], str]:
    return lambda english: (words or {}).get(english, english)


def _with_values(widgets: Iterable[Widget]) -> Iterator[Widget]:
    for widget in widgets:
        if isinstance(widget, Widget) and widget.name and hasattr(widget, "value"):
            yield widget
        yield from _with_values(getattr(widget, "children", ()))


def _recall(chosen: Options, widget: Widget) -> None:
    chosen.follow(widget.name, widget.value)
    with suppress(ValueError):  # The game may have changed the widget's range since.
        widget.value = chosen.get(widget.name, widget.value)


def _actions_by_player(
    world: World, wanted: Iterable[str] | Mapping[str, str] | None
) -> dict[int, dict[str, str]]:
    """Also binds here the actions of the scenes below, such as the game under a pause menu."""
    keys, stack = world.resource(Input), find_stack(world)
    for scene in reversed(list(stack or ())):
        for number, player in enumerate(scene.resource(Input).everyone):
            own = keys.player(number)
            for action, controls in player.default_bindings.items():
                if action not in own.default_bindings and controls:
                    own.bind(action, *controls)
    names = wanted.split() if isinstance(wanted, str) else None if wanted is None else list(wanted)
    labels = wanted if isinstance(wanted, Mapping) else {}
    found = {}
    for number, player in enumerate(keys.everyone):
        # A Button's action has no controls, and is no business of the player's.
        usual = [action for action, controls in player.default_bindings.items() if controls]
        known = [it for it in (usual if names is None else names) if it in player.default_bindings]
        if known:
            found[number] = {action: labels.get(action) or action_label(action) for action in known}
    for action in names or ():
        if not any(action in listed for listed in found.values()):
            raise ValueError(f"{action!r} cannot be rebound before scene.input.bind names it")
    return found


def slots(
    world: World,
    saves: SaveSlots,
    on_pick: Callable[[int], object],
    *,
    saving: bool = False,
    words: Mapping[str, str] | None = None,
    pause: bool = False,
) -> Widget:
    """Opens a menu of save slots. Picking one closes it, and calls `on_pick(number)`.

    When `saving`, empty slots can be picked too, and the player is asked before one is replaced.
    If `on_pick` cannot write or read its file, the player is told why, and the game goes on.
    """
    world.use(install)
    said, look, rows = _translator(words), world.resource(Menus).look, []
    failure = said("The game could not be saved" if saving else "The game could not be loaded")
    for number in saves.numbers:
        info, title = saves.info(number), f"{said('Slot')} {number}"
        pick: Callable[[], object] = partial(
            use_slot, world, on_pick, number, failure, said("Back"), pause
        )
        if info is None:
            rows.append(button(title, pick, detail=said("Empty"), closes=True, enabled=saving))
            continue
        if saving:
            question = (said("Replace this save?"), said("Replace"), said("Cancel"))
            pick = partial(confirm_slot, world, pick, *question)
        picture, assets = info.thumbnail, world.resource(Assets)
        icon = None if picture is None else assets.add(f"save slot {number}", picture)
        title = f"{title}: {info.caption}" if info.caption else title
        rows.append(button(title, pick, icon=icon, detail=_summary(info), closes=not saving))
    return menu(
        world,
        *(
            heading(said("Save" if saving else "Load")),
            scroll(*rows),
            spacer(0),
            back(said("Back")),
        ),
        width=look.em * SLOT_EMS,
        name="slots",
        pause=pause,
    )


def use_slot(
    world: World, on_pick: Callable[[int], object], number: int, failure: str, ok: str, pause: bool
) -> None:
    def attempt() -> None:
        stack = find_stack(world)
        try:
            on_pick(number)
        except (OSError, BadFileError) as error:
            top = stack.top if stack else world  # `on_pick` may have changed the scene.
            top.use(install)
            reason = label(_reason(error), color=top.resource(Menus).look.warning)
            menu(top, label(failure), reason, back(ok), overlay=True, pause=pause, name="failure")

    # Within a step, a save or a load is put off to its end, and would fail there.
    world.between_steps(attempt)


def confirm_slot(
    world: World, pick: Callable[[], object], question: str, yes: str, no: str
) -> None:
    tree = world.resource(Menus).active()
    agree = partial(replace_slot, world, tree.root.entity if tree else 0, pick)
    menu(world, label(question), row(back(no), button(yes, agree, closes=True)), overlay=True)


def replace_slot(world: World, listing: int, pick: Callable[[], object]) -> None:
    world.despawn(listing)
    pick()


def _summary(info: SlotInfo) -> str:
    minutes, seconds = divmod(int(info.seconds), 60)
    played = f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return f"{played}    {info.saved_at:%Y-%m-%d %H:%M}" if info.saved_at else played


declare(reset_controls, confirm_slot, replace_slot, use_slot, options_notice)
