"""Hands the player's input to the menus, and moves on whatever in them takes time."""

from functools import partial

from ecs_hyperview.components.button import Button, ButtonClicked
from ecs_hyperview.components.rich import as_text
from ecs_hyperview.components.rules import Point
from ecs_hyperview.components.text import MAX_CHARACTERS
from ecs_hyperview.components.tooltip import Tooltip
from ecs_hyperview.components.widgets import (
    Answered,
    MenuClosed,
    UiBox,
    UiButton,
    UiChoice,
    UiDialogue,
    UiKeypad,
    UiLabel,
    UiLine,
    UiMenu,
    UiNode,
    UiPicture,
    UiRebind,
    UiSlider,
    UiTextField,
    UiToggle,
    WidgetChanged,
    WidgetPressed,
)
from ecs_hyperview.core.registry import declare
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.system import Phase, System
from ecs_hyperview.core.world import Restored, World
from ecs_hyperview.systems import audio, input, render
from ecs_hyperview.systems.input import CONTROLS, DROP, LEFT_BUTTON, POINTER_SIGNALS, Input, Signal
from ecs_hyperview.systems.ui import editing, navigation, operating, pointing, rebinding, typewriter
from ecs_hyperview.systems.ui.buttons import Buttons
from ecs_hyperview.systems.ui.menus import Menus
from ecs_hyperview.systems.ui.painting import MenuPainter
from ecs_hyperview.systems.ui.references import mark_callbacks
from ecs_hyperview.systems.ui.tooltips import TooltipSystem
from ecs_hyperview.systems.ui.tree import LayoutItem, MenuTree

REPEAT_AFTER_STEPS = 24
REPEAT_EVERY_STEPS = 4


@declare(
    Button,
    ButtonClicked,
    Tooltip,
    UiNode,
    UiMenu,
    UiBox,
    UiLabel,
    UiPicture,
    UiButton,
    UiSlider,
    UiToggle,
    UiChoice,
    UiTextField,
    UiKeypad,
    UiRebind,
    UiDialogue,
    UiLine,
    WidgetPressed,
    WidgetChanged,
    MenuClosed,
    Answered,
    migrations={3: mark_callbacks},
)
def install(world: World) -> None:
    """Menus and Buttons take input. They and Tooltips are drawn."""
    world.ensure_system(MenuSystem)
    world.ensure_system(TooltipSystem)


class MenuSystem(System):
    """Repeats held keys and types dialogue out. Presses reach menus earlier, in InputSystem."""

    __rollback__ = ("_held", "_claimed", "_was_open", "_open")

    phase, priority = Phase.SCRIPTS, 50
    defers_errors = while_paused = True

    def install(self) -> None:
        world = self.world
        for plugin in (input.install, render.install, audio.install):
            world.use(plugin)
        self._menus = menus = world.add_resource(Menus(world))
        self._keys = keys = world.resource(Input)
        self._held: dict[int, tuple[str, int, int]] = {}
        """By player: the control that repeats, its menu, and the steps until it next does."""
        self._claimed: set[str] = set()
        self._was_open = False
        self._open: set[int] = set()
        self._seen: list[MenuTree] | None = None
        self._sourced: list[LayoutItem] = []
        keys.intercept(self._take)
        Buttons(menus)
        world.on_unuse(lambda: setattr(keys, "covered", None))
        keys.covered = lambda point: menus.hit_test(point) is not None
        world.resource(render.Stage).add_source(MenuPainter(menus))
        world.on_remove(UiBox, self._despawn_children)
        world.on_remove(UiNode, self._closed)
        world.on_add(UiMenu, self._opened, existing=True)
        world.on(Restored, self._restored)
        world.use(install)

    def process(self) -> None:
        if not (self._menus.table.entities or self._was_open):
            return
        world, menus = self.world, self._menus
        for entity, line in world.query(UiLine):
            if world.steps > line.asked + 1:
                world.despawn(entity)
        self._repeat()
        for tree in menus.shown():
            if tree.dialogue:
                typewriter.type_out(world, tree.dialogue, menus.look, world.step_seconds)
            if tree.menu.down is not None and not self._keys.is_down(LEFT_BUTTON):
                tree.menu.down = None
            if tree.menu.focus and (fallback := tree.focus) and fallback.entity != tree.menu.focus:
                tree.menu.focus = fallback.entity
                navigation.scroll_into_view(fallback, menus.look)
        waiting = [row.part for _, row in self._waiting()]
        for rebind in waiting:
            rebind.waiting -= 1
        self._refresh_labels()
        world.between_steps(partial(navigation.keep_focus_in_view, menus))
        self._claim(any(rebind.waiting for rebind in waiting))
        self._pause()
        self._was_open = bool(menus.table.entities)

    def _take(self, signal: Signal, edge: int, player: int) -> bool:
        """Returns whether the game must not see the signal."""
        menus, name = self._menus, signal[0]
        if not menus.table.entities:
            return False
        for tree, row in self._waiting():
            if name not in CONTROLS or self._may_use(tree, name, player):
                if name in CONTROLS:
                    rebinding.offer(self.world, row, name, edge, partial(self._may_use, tree))
                return edge > 0 or name == "text"
        if name in POINTER_SIGNALS:
            pointing.move(menus, self._pointer())
        elif name == "wheel":
            return pointing.wheel(menus, self._pointer(), signal[1])
        elif name in ("text", "paste"):
            if (field := self._typed_in()) and signal[1]:
                editing.write(self.world, field[1], menus.look, signal[1])
            return field is not None
        elif signal == DROP:
            for tree in menus.shown():
                tree.menu.down = None
        elif name == LEFT_BUTTON and edge < 0:
            pointing.release(menus, self._pointer())
        elif name == LEFT_BUTTON and edge > 0:
            return pointing.press(menus, self._pointer())
        elif edge > 0 and name.startswith("mouse_"):
            return menus.hit_test(self._pointer()) is not None
        elif edge > 0 and name in CONTROLS:
            return self._press(name, player)
        return False

    def _press(self, control: str, player: int) -> bool:
        if control in operating.ACCEPT and self._is_between_lines(player):
            return True
        tree = self._tree_for(control, player)
        if tree is None:
            return False
        if not tree.menu.modal and control in ("escape", "enter", "num_enter"):
            # A field on the HUD has the keyboard only until then.
            if control != "escape":
                operating.handle_key(self._menus, tree, control)
            tree.menu.focus = None
            return True
        self._held.pop(player, None)
        key = operating.menu_key(self._keys, tree, control, player)
        if key in operating.REPEATING:
            self._held[player] = (control, tree.root.entity, REPEAT_AFTER_STEPS)
        return operating.handle_key(self._menus, tree, key)

    def _tree_for(self, control: str, player: int) -> MenuTree | None:
        field = None if control in input.GAMEPAD else self._typed_in()
        is_typed = control not in operating.MENU_CONTROLS
        if field and (is_typed or self._may_use(field[0], control, player)):
            return field[0]
        return self._menus.active(player)

    def _may_use(self, tree: MenuTree, control: str, player: int | None = None) -> bool:
        """Whether a control is this menu's player's, or a key that is free for anyone."""
        bound_by = self._keys.bound_by(control)
        player = (bound_by or 0) if player is None else player
        if tree.menu.player in (None, player):
            return True
        if player or control in input.GAMEPAD or bound_by is not None:
            return False
        return control not in operating.MENU_CONTROLS or self._menus.active(0) is None

    def _is_between_lines(self, player: int) -> bool:
        line, tree = self._menus.answered(player), self._menus.active(player)
        if line is None or self.world.resource(Settings).paused:
            return False
        return tree is None or tree.root.entity < line

    def _repeat(self) -> None:
        for player, (control, menu, steps) in sorted(self._held.items()):
            tree = self._tree_for(control, player)
            if tree is None or tree.root.entity != menu or not self._keys.is_down(control, player):
                self._held.pop(player, None)
                continue
            self._held[player] = (control, menu, (steps or REPEAT_EVERY_STEPS) - 1)
            if not steps:
                key = operating.menu_key(self._keys, tree, control, player)
                operating.handle_key(self._menus, tree, key)

    def _pointer(self) -> Point:
        return self._keys.locate(self._keys.devices.pointer)[1]

    def _focused(self, kind: type) -> list[tuple[MenuTree, LayoutItem]]:
        if not self.world.table(kind).entities:
            return []
        found = ((tree, tree.focus) for tree in reversed(self._menus.interactive()))
        return [(tree, item) for tree, item in found if item and isinstance(item.part, kind)]

    def _typed_in(self) -> tuple[MenuTree, LayoutItem] | None:
        return next(iter(self._focused(UiTextField)), None)

    def _waiting(self) -> list[tuple[MenuTree, LayoutItem]]:
        return [(tree, row) for tree, row in self._focused(UiRebind) if row.part.waiting]

    def _refresh_labels(self) -> None:
        if (shown := self._menus.shown()) is not self._seen:
            self._seen, self._sourced = shown, [it for tree in shown for it in tree.sourced]
        for item in self._sourced:
            self.world.call(_refresh, item)

    def _claim(self, is_rebinding: bool) -> None:
        """Keeps the window from acting on keys that a menu wants."""
        tree, field = self._menus.active(), self._typed_in()
        if tree and tree.menu.player is not None:
            tree = self._menus.active(self._keys.bound_by("escape") or 0)
        wanted: set[str] = set()
        if is_rebinding:
            wanted |= CONTROLS
        elif field or (tree and (tree.menu.on_back or operating.back_button(tree))):
            wanted.add("escape")
        self._keys.claimed -= self._claimed
        self._keys.claimed |= wanted
        self._claimed, self._keys.typing = wanted, field is not None

    def _pausing(self) -> list[UiMenu]:
        pairs = zip(*self._menus.table.columns, strict=True)
        return [menu for menu, node in pairs if menu.pause and node.visible]

    def _pause(self) -> None:
        pausing, settings = self._pausing(), self.world.resource(Settings)
        settings.hold_pause("menus", bool(pausing))
        for menu in pausing:
            menu.was_paused = bool(settings.paused_by_game)

    def _opened(self, entity: int, _: UiMenu) -> None:
        self._open.add(entity)
        self._was_open = True
        self._pause()

    def _despawn_children(self, entity: int, box: UiBox) -> None:
        if not self.world.alive(entity):
            for child in box.children:
                if self.world.has(child, UiNode):
                    self.world.despawn(child)

    def _closed(self, entity: int, node: UiNode) -> None:
        if entity in self._open and not self.world.alive(entity):
            self._open.remove(entity)
            self._pause()
            self.world.emit(MenuClosed(entity, node.name))

    def _restored(self, event: Restored) -> None:
        if event.rollback:
            return
        self._held.clear()
        self._menus.focus_layouts.clear()
        navigation.keep_focus_in_view(self._menus)
        self._open = set(self._menus.table.entities)
        if pausing := self._pausing():
            self.world.resource(Settings).paused = any(menu.was_paused for menu in pausing)
        self._pause()


def _refresh(item: LayoutItem) -> None:
    words = as_text(item.part.source())
    words = words[:MAX_CHARACTERS] if isinstance(words, str) else words
    if words != item.node.label:
        item.node.label = words
