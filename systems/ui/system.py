"""Hands the player's input to the menus, and moves on whatever in them takes time."""

from ecs_hyperview.components.rules import Point
from ecs_hyperview.components.text import MAX_CHARACTERS
from ecs_hyperview.components.widgets import (
    MenuClosed,
    UiBox,
    UiLabel,
    UiLine,
    UiMenu,
    UiNode,
    UiRebind,
    UiTextField,
)
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.system import System
from ecs_hyperview.core.world import Restored, World
from ecs_hyperview.systems import audio, input, render
from ecs_hyperview.systems.input import CONTROLS, POINTER_SIGNALS, Input, Signal
from ecs_hyperview.systems.ui import dialogue, editing, operating, pointing, rebinding
from ecs_hyperview.systems.ui.menus import Menus
from ecs_hyperview.systems.ui.painting import MenuPainter
from ecs_hyperview.systems.ui.tree import MenuTree, Place

REPEAT_AFTER_STEPS = 24
REPEAT_EVERY_STEPS = 4
CLICK = "mouse_left"


def install(world: World) -> None:
    """Menus take input, and are drawn."""
    world.ensure_system(MenuSystem)


class MenuSystem(System):
    """Repeats held keys and types dialogue out. Presses reach menus earlier, in InputSystem."""

    reports_writes = while_paused = True

    def install(self) -> None:
        world = self.world
        for plugin in (input.install, render.install, audio.install):
            world.use(plugin)
        self._menus = menus = world.add_resource(Menus(world))
        self._keys = keys = world.resource(Input)
        self._held: dict[int, tuple[str, int, int]] = {}
        """By player: the control that repeats, its menu, and the steps until it next does."""
        self._claimed: set[str] = set()
        self._pausing = self._was_open = False
        self._open: set[int] = set()
        self._seen: list[MenuTree] | None = None
        self._sourced: list[Place] = []
        keys.intercept(self._take)
        keys.covered = lambda point: menus.under(point) is not None
        world.resource(render.Stage).add_source(MenuPainter(menus))
        world.on_remove(UiBox, self._despawn_children)
        world.on_remove(UiNode, self._report_closing)
        world.on_add(UiMenu, self._note_opening, existing=True)
        world.on(Restored, self._start_afresh)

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
                dialogue.type_out(world, tree.dialogue, menus.look, world.step_seconds)
            if tree.menu.down is not None and not self._keys.is_down(CLICK):
                tree.menu.down = None
        if waiting := self._waiting():
            waiting.part.waiting -= 1
        self._ask_sources()
        self._claim()
        self._pause()
        self._was_open = bool(menus.table.entities)

    def _take(self, signal: Signal, edge: int, player: int) -> bool:
        """Returns whether the game must not see the signal."""
        menus, name = self._menus, signal[0]
        if not menus.table.entities:
            return False
        if (waiting := self._waiting()) is not None:
            if edge > 0 and name == "escape":
                waiting.part.waiting = 0
            elif edge > 0 and name in CONTROLS:
                rebinding.assign(self.world, waiting, name)
            return edge > 0 or name == "text"
        if name in POINTER_SIGNALS:
            pointing.move(menus, self._pointer())
        elif name == "wheel":
            return pointing.wheel(menus, self._pointer(), signal[1])
        elif name in ("text", "paste"):
            if (field := self._typed_in()) and signal[1]:
                editing.write(self.world, field[1], menus.look, signal[1])
            return field is not None
        elif name == CLICK and edge < 0:
            pointing.release(menus, self._pointer())
        elif name == CLICK and edge > 0:
            return pointing.press(menus, self._pointer())
        elif edge > 0 and name.startswith("mouse_"):
            return menus.under(self._pointer()) is not None
        elif edge > 0 and name in CONTROLS:
            return self._press(name, player)
        return False

    def _press(self, control: str, player: int) -> bool:
        tree = self._tree_for(control, player)
        if tree is None:
            return False
        if not tree.menu.modal and control in ("escape", "enter", "num_enter"):
            # A field on the HUD has the keyboard only until then.
            if control != "escape":
                operating.operate(self._menus, tree, control)
            tree.menu.focus = None
            return True
        self._held.pop(player, None)
        meant = operating.meaning(self._keys, tree, control, player)
        if meant in operating.REPEATING:
            self._held[player] = (control, tree.root.entity, REPEAT_AFTER_STEPS)
        return operating.operate(self._menus, tree, meant)

    def _tree_for(self, control: str, player: int) -> MenuTree | None:
        field = None if control in input.GAMEPAD else self._typed_in()
        return field[0] if field else self._menus.active(player)

    def _repeat(self) -> None:
        for player, (control, menu, steps) in sorted(self._held.items()):
            tree = self._tree_for(control, player)
            if tree is None or tree.root.entity != menu or not self._keys.is_down(control):
                self._held.pop(player, None)
                continue
            self._held[player] = (control, menu, (steps or REPEAT_EVERY_STEPS) - 1)
            if not steps:
                meant = operating.meaning(self._keys, tree, control, player)
                operating.operate(self._menus, tree, meant)

    def _pointer(self) -> Point:
        return self._keys.locate(self._keys.devices.pointer)[1]

    def _focused(self, kind: type) -> list[tuple[MenuTree, Place]]:
        found = ((tree, tree.focus) for tree in reversed(self._menus.live()))
        return [(tree, place) for tree, place in found if place and isinstance(place.part, kind)]

    def _typed_in(self) -> tuple[MenuTree, Place] | None:
        return next(iter(self._focused(UiTextField)), None)

    def _waiting(self) -> Place | None:
        return next((it for _, it in self._focused(UiRebind) if it.part.waiting), None)

    def _ask_sources(self) -> None:
        if (shown := self._menus.shown()) is not self._seen:
            places = (place for tree in shown for place in tree.places.values())
            self._seen = shown
            self._sourced = [it for it in places if isinstance(it.part, UiLabel) and it.part.source]
        for place in self._sourced:
            self.world.call(_refresh, place)

    def _claim(self) -> None:
        """Keeps the window from acting on keys that a menu wants."""
        tree, field = self._menus.active(), self._typed_in()
        wanted: set[str] = set()
        if self._waiting():
            wanted |= CONTROLS
        elif field or (tree and (tree.menu.on_back or operating.back_button(tree))):
            wanted.add("escape")
        self._keys.claimed -= self._claimed
        self._keys.claimed |= wanted
        self._claimed, self._keys.typing = wanted, field is not None

    def _pause(self) -> None:
        menus, nodes = self._menus.table.columns
        wanted = any(menu.pause and node.visible for menu, node in zip(menus, nodes, strict=True))
        if wanted != self._pausing:
            self._pausing = self.world.resource(Settings).paused = wanted

    def _note_opening(self, entity: int, _: UiMenu) -> None:
        self._open.add(entity)
        self._was_open = True
        self._pause()

    def _despawn_children(self, entity: int, box: UiBox) -> None:
        if not self.world.alive(entity):
            for child in box.children:
                if self.world.has(child, UiNode):
                    self.world.despawn(child)

    def _report_closing(self, entity: int, node: UiNode) -> None:
        if entity in self._open and not self.world.alive(entity):
            self._open.remove(entity)
            self._pause()
            self.world.emit(MenuClosed(entity, node.name))

    def _start_afresh(self, _: Restored) -> None:
        self._held.clear()
        self._open = set(self._menus.table.entities)
        self._pause()


def _refresh(place: Place) -> None:
    words = str(place.part.source())[:MAX_CHARACTERS]
    if words != place.node.label:
        place.node.label = words
