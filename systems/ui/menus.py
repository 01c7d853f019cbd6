"""Keeps each menu's tree, and does again only what a write to one of its components calls for."""

from dataclasses import fields

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.rules import Point
from ecs_hyperview.components.theme import Theme
from ecs_hyperview.components.widgets import KINDS, UiBox, UiLine, UiMenu, UiNode
from ecs_hyperview.core.settings import Settings
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.fields.changes import Changes, any_pending
from ecs_hyperview.systems.labels import text_version
from ecs_hyperview.systems.translation import OriginalLayout, language_of
from ecs_hyperview.systems.ui.layout import MenuLayout
from ecs_hyperview.systems.ui.look import MenuLook
from ecs_hyperview.systems.ui.tree import LayoutItem, MenuTree, Rect

_DEFAULT_THEME = Theme()
_PLACING = ("anchor", "margin", "modal", "overlay", "player")
"""The fields of a UiMenu that bear on where things are. The focus does not."""
_UNNOTICED: dict[type, tuple[str, ...]] = {UiBox: ("offset",)}
"""A tree follows these by itself."""
_CONTENTS = {"label", "detail", "value", "index", "caret", "mark", "first", "waiting", "typed"}
"""Fields that change no more than a widget's own size."""


def _noticed(kind: type) -> list[str]:
    return [it.name for it in fields(kind) if it.name not in _UNNOTICED.get(kind, ())]


class Menus:
    """A world resource. It holds no game state."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.table = world.table(UiMenu, UiNode)
        self.focus_layouts: dict[int, list[Rect]] = {}
        """For each focused widget that is in view, where it and its containers were laid out."""
        self._changes: list[Changes] = []
        self._contents: list[int] = []
        """For each of those, the mask of its _CONTENTS."""
        self._changed: set[int] = set()
        self._reworded: set[int] = set()
        self._layouts: dict[int, MenuLayout] = {}
        self._shown: list[MenuTree] | None = None
        self._looks: tuple[MenuLook, MenuLook] | None = None
        self._look_key: object = None
        self._renamed: Changes | None = None
        self._names: dict[int, str] = {}
        self._named: dict[str, set[int]] = {}

    @property
    def look(self) -> MenuLook:
        """That by which menus are laid out and worked."""
        return self._current_looks()[0]

    @property
    def drawn_look(self) -> MenuLook:
        """The same, unless the world has OriginalLayout."""
        return self._current_looks()[1]

    def _current_looks(self) -> tuple[MenuLook, MenuLook]:
        world = self.world
        theme, size = world.find_resource(Theme) or _DEFAULT_THEME, world.resource(Settings).size
        fixed = world.find_resource(OriginalLayout) is not None
        key = (theme, size, text_version(world), fixed)
        if self._looks is None or key != self._look_key:
            language = language_of(world)
            look = MenuLook(world, theme, size, language, language.right_to_left and not fixed)
            self._looks, self._look_key = (look.original if fixed else look, look), key
            self._layouts, self._shown = {}, None
        return self._looks

    def shown(self) -> list[MenuTree]:
        """The menus on the screen, from the back to the front."""
        if not (self.table.entities or self._layouts):
            return []
        look, spare = self.look, {}
        if any_pending(self._changes) or self._changed or self._reworded or not self._changes:
            spare = self._follow_writes()
        for layout in self._layouts.values():
            if layout.tree.scrolling:
                layout.tree.follow_scrolling()
        if self._shown is None:
            self._shown = [self._tree(entity, look, spare) for entity in self._uncovered()]
        return self._shown

    def _follow_writes(self) -> dict[int, LayoutItem]:
        """Drops the trees that are out of date, and returns their items that are not."""
        spare: dict[int, LayoutItem] = {}
        changed, reworded = self._changed, self._reworded
        if not self._changes:
            noticed: dict[type, list[str]] = {UiMenu: list(_PLACING)}
            noticed |= {kind: _noticed(kind) for kind in (UiNode, *KINDS)}
            for kind, names in noticed.items():
                changes = self.world.changes(kind, *names)
                self._changes.append(changes)
                self._contents.append(changes.mask(*_CONTENTS.intersection(names)))
        for changes, contents in zip(self._changes, self._contents, strict=True):
            if changes.pending:
                taken = changes.take()
                if any(mask | contents != contents for mask in taken.values()):
                    self._shown = None
                for layout in self._layouts.values():
                    for entity in taken.keys() & layout.tree.members:
                        (reworded if taken[entity] | contents == contents else changed).add(entity)
        if changed:
            for entity, layout in list(self._layouts.items()):
                if not changed.isdisjoint(layout.tree.members):
                    spare |= self._layouts.pop(entity).tree.items
                    changed.update(box.entity for box in layout.tree.boxes)
            for entity in changed | reworded if spare else ():
                spare.pop(entity, None)
            changed.clear()
        if reworded:
            for entity, layout in list(self._layouts.items()):
                if items := [layout.tree.items[it] for it in reworded if it in layout.tree.items]:
                    self._layouts.pop(entity)  # So that one which raises is made anew.
                    shown, self._shown = self._shown, None
                    layout.remeasure(items)
                    self._layouts[entity], self._shown = layout, shown
            reworded.clear()
        return spare

    def latest_named(self, name: str) -> int | None:
        if self._renamed is None:
            self._renamed = self.world.changes(UiNode, "name")
        for entity in self._renamed.take():
            if old := self._names.pop(entity, ""):
                self._named[old].remove(entity)
                if not self._named[old]:
                    del self._named[old]
            if (node := self.world.find(entity, UiNode)) and node.name:
                self._names[entity] = node.name
                self._named.setdefault(node.name, set()).add(entity)
        return max(self._named.get(name, ()), default=None)

    def tree_of(self, entity: int) -> MenuTree | None:
        """That of the menu which has this widget visible, even if another menu covers it."""
        self.shown()
        trees = (self._tree(root, self.look, {}) for root in self.table.entities)
        return next((it for it in trees if entity in it.items and it.root.node.visible), None)

    def interactive(self, shown: list[MenuTree] | None = None) -> list[MenuTree]:
        """The menus that no overlay blocks. One player's leaves the other players theirs."""
        live: list[MenuTree] = []
        for tree in shown or self.shown():
            if dims(tree):
                own = (None, tree.menu.player)
                live = [it for it in live if own[1] is not None and it.menu.player not in own]
            live.append(tree)
        return live

    def answered(self, player: int | None = None) -> int | None:
        """A dialogue box that has ended, and whose sequence has yet to go on to the next line."""
        for entity, _, menu, node in self.world.query(UiLine, UiMenu, UiNode):
            if not node.visible and (player is None or menu.player in (None, player)):
                return entity
        return None

    def active(self, player: int | None = None) -> MenuTree | None:
        """The menu that gets a player's keys. With None, the front one of any player."""
        for tree in reversed(self.interactive()):
            if tree.menu.modal and (player is None or tree.menu.player in (None, player)):
                return tree
        return None

    def hit_test(self, point: Point) -> tuple[MenuTree, LayoutItem] | None:
        for tree in reversed(self.interactive()):
            if item := tree.hit_test(point):
                return tree, item
        return None

    def _uncovered(self) -> list[int]:
        """Of menus that take keys, a later one covers those that the same player uses."""
        back: list[int] = []
        front: list[int] = []
        covered: set[int | None] = set()
        for entity, menu, node in reversed(list(self.world.query(UiMenu, UiNode))):
            if node.visible and not menu.modal:
                back.append(entity)
            elif node.visible and covered.isdisjoint((None, menu.player)):
                front.append(entity)
                if not menu.overlay:
                    covered.add(menu.player)
        return back[::-1] + front[::-1]

    def _tree(self, entity: int, look: MenuLook, spare: dict[int, LayoutItem]) -> MenuTree:
        if entity not in self._layouts:
            tree = MenuTree(self.world, entity, spare)
            self._layouts[entity] = MenuLayout(tree, look, self.world.resource(Assets))
        return self._layouts[entity].tree


def dims(tree: MenuTree) -> bool:
    return bool(tree.menu.modal and tree.menu.overlay)
