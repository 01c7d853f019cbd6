"""Ready menus for the player's options and save slots."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.rich import TextLike, joined, tr
from ecs_hyperview.components.text import MAX_CHARACTERS
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.sharing import SharedPlay, shared_play
from ecs_hyperview.core.stack import find_stack
from ecs_hyperview.core.world import World
from ecs_hyperview.errors import BadFileError
from ecs_hyperview.systems.input import Input, action_label
from ecs_hyperview.systems.options import (
    FULLSCREEN,
    LANGUAGE,
    VOLUMES,
    Options,
    SaveSlots,
    SlotInfo,
    options_of,
)
from ecs_hyperview.systems.translation import language_names, language_of, set_language
from ecs_hyperview.systems.translation import said as said_as
from ecs_hyperview.systems.ui.handle import Widget, without_calls
from ecs_hyperview.systems.ui.menus import Menus
from ecs_hyperview.systems.ui.opening import menu
from ecs_hyperview.systems.ui.system import install
from ecs_hyperview.systems.ui.widgets import (
    back,
    button,
    choice,
    column,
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
    actions: Iterable[str] | Mapping[str, TextLike] | None = None,
    words: Mapping[str, TextLike] | None = None,
    pause: bool = False,
) -> Widget:
    """Opens a menu of volumes, full screen and controls, which keeps what the player chooses.

    An `extra` widget that has a `name` is kept too. `actions` names those that can be rebound,
    by default all, and may map each to its label. `words` replaces the menu's English.
    Online, it opens only for the player who asked for it, and the game goes on.
    """
    if shared := shared_play():
        return _open_privately(world, shared, extra, actions, words)
    world.use(install)
    chosen, look, said = (
        options_of(world),
        world.resource(Menus).look,
        partial(said_as, words or {}),
    )
    rows = [
        slider(said(name.title()), chosen.get(name, 1.0), step=VOLUME_STEP, name=name)
        for name in VOLUMES
    ]
    is_full = chosen.get(FULLSCREEN, world.resource(Input).fullscreen)
    rows += [toggle(said("Full screen"), is_full, name=FULLSCREEN)]
    rows += [*_language_row(world, said), *extra]
    for widget in _with_values(extra):
        _recall(chosen, widget)
    players = _actions_by_player(world, actions)
    for number, labels in players.items():
        title = joined(" ", [said("Player"), f"{number + 1}"])
        title = title if len(players) > 1 else said("Controls")
        rows += [spacer(0), label(title, size=look.small, color=look.highlight, align="left")]
        rows += [
            rebind(said(text), action, player=number, words=words)
            for action, text in labels.items()
        ]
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


def _open_privately(
    world: World,
    shared: SharedPlay,
    extra: Iterable[Widget],
    actions: Iterable[str] | Mapping[str, TextLike] | None,
    words: Mapping[str, TextLike] | None,
) -> Widget:
    """Of the game's widgets it keeps those that are options, without their calls into the game."""
    options_of(world)
    kept = list(map(without_calls, _with_values(extra)))

    def screen(private: World) -> None:
        options(private, *kept, actions=actions, words=words)

    shared.for_actor(lambda: shared.open_privately(screen))
    return column(name="options")


def _language_row(world: World, said: Callable[[str], TextLike]) -> list[Widget]:
    if not (names := _languages(world, str(said("English")))):
        return []
    pick = partial(pick_language, world, tuple(names.items()))
    now = names.get(language_of(world).code) or names.get("en")
    return [choice(said("Language"), names.values(), now, on_change=pick)]


def _languages(world: World, original: str) -> dict[str, str]:
    """A name of its own for each code. The original is left out if a file has its name."""
    names = language_names(world)
    twice = {name for name, count in Counter(names.values()).items() if count > 1}
    names = {code: f"{name} ({code})" if name in twice else name for code, name in names.items()}
    return {"": original} | names if names and original not in names.values() else names


def pick_language(world: World, names: tuple[tuple[str, str], ...], name: str) -> None:
    code = next(code for code, own in names if own == name)
    try:
        set_language(world, code)
    except (OSError, BadFileError) as error:
        _show_failure(world, tr("The translation could not be read"), error, tr("Back"), False)
    else:
        options_of(world).set(LANGUAGE, code)


def reset_controls(world: World) -> None:
    options_of(world).reset_controls()


def options_notice(world: World, failure: TextLike) -> TextLike:
    error = options_of(world).error
    return "" if error is None else joined(": ", [failure, _reason(error)])


def _reason(error: Exception) -> str:
    return (getattr(error, "strerror", None) or str(error))[:MAX_CHARACTERS]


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
    world: World, wanted: Iterable[str] | Mapping[str, TextLike] | None
) -> dict[int, dict[str, TextLike]]:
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
    words: Mapping[str, TextLike] | None = None,
    pause: bool = False,
) -> Widget:
    """Opens a menu of save slots. Picking one closes it, and calls `on_pick(number)`.

    When `saving`, empty slots can be picked too, and the player is asked before one is replaced.
    If `on_pick` cannot write or read its file, the player is told why, and the game goes on.
    """
    world.use(install)
    said, look, rows = partial(said_as, words or {}), world.resource(Menus).look, []
    failure = said("The game could not be saved" if saving else "The game could not be loaded")
    for number in saves.numbers:
        info, title = saves.info(number), joined(" ", [said("Slot"), f"{number}"])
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
        title = joined(": ", [title, info.caption]) if info.caption else title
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
    world: World,
    on_pick: Callable[[int], object],
    number: int,
    failure: TextLike,
    ok: TextLike,
    pause: bool,
) -> None:
    def attempt() -> None:
        stack = find_stack(world)
        try:
            on_pick(number)
        except (OSError, BadFileError) as error:
            top = stack.top if stack else world  # `on_pick` may have changed the scene.
            _show_failure(top, failure, error, ok, pause)

    # Within a step, a save or a load is put off to its end, and would fail there.
    world.between_steps(attempt)


def _show_failure(
    world: World, what: TextLike, error: Exception, ok: TextLike, pause: bool
) -> None:
    world.use(install)
    reason = label(_reason(error), color=world.resource(Menus).look.warning)
    menu(world, label(what), reason, back(ok), overlay=True, pause=pause, name="failure")


def confirm_slot(
    world: World, pick: Callable[[], object], question: TextLike, yes: TextLike, no: TextLike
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


declare(reset_controls, confirm_slot, replace_slot, use_slot, options_notice, pick_language)
