"""The inspector's first tab: the list of entities, and the components of the chosen one."""

import dataclasses
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from slimgui import imgui

from ecs_hyperview.components.gob import Gob
from ecs_hyperview.components.prefab import FromPrefab
from ecs_hyperview.core.registry import prefix_of
from ecs_hyperview.core.world import World
from ecs_hyperview.saves.names import default_name
from ecs_hyperview.systems.overlay import Overlay
from ecs_hyperview.tools.inspector.classes import addable_classes, draft_of
from ecs_hyperview.tools.inspector.editor import Editor
from ecs_hyperview.tools.inspector.fields import FieldWidgets, Path

LIST_PIXELS = 110
SEARCH_SECONDS = 0.5
"""How old the result of a search may get."""


class EntitiesTab:
    def __init__(self, editor: Editor, later: Callable[[Callable[[], object]], None]) -> None:
        self._editor, self._later, self._fields = editor, later, FieldWidgets(later)
        self._query = self._class_query = ""
        self._found: list[int] = []
        self._searched: tuple[object, float] = None, 0.0
        self._listed: int | None = None
        """The chosen entity, when the list was last scrolled to it."""
        self._classes: list[type] = []
        self._draft: Any = None
        self._tuned: set[tuple[int, type, str]] = set()

    def show(self) -> None:
        scene = self._editor.scene
        overlay = scene.resource(Overlay)
        imgui.set_next_item_width(-1)
        _, self._query = imgui.input_text_with_hint("##search", "Search", self._query)
        imgui.begin_child("list", (0, LIST_PIXELS), imgui.ChildFlags.BORDERS | _RESIZABLE)
        self._list(scene, overlay)
        imgui.end_child()
        if (entity := overlay.inspected) is None or not scene.alive(entity):
            imgui.text_wrapped("Click an entity, here or in the game. Drag it to move it.")
            return
        imgui.align_text_to_frame_padding()
        imgui.text(f"Entity {entity}")
        imgui.same_line()
        self._adding(scene, entity)
        imgui.same_line()
        if imgui.button("Despawn"):
            self._later(partial(self._editor.despawn, entity))
        imgui.begin_child("components")
        parts = scene.components(entity)
        for kind in sorted(parts, key=lambda it: (bool(prefix_of(it)), it is not Gob)):
            self._component(entity, parts[kind], FromPrefab in parts)
        imgui.end_child()

    def _list(self, scene: World, overlay: Overlay) -> None:
        """Only the rows in view are made."""
        found, pitch = self._search(scene), imgui.get_text_line_height_with_spacing()
        if overlay.inspected != self._listed and overlay.inspected in found:
            imgui.set_scroll_y(max(found.index(overlay.inspected) - 2, 0) * pitch)
        self._listed = overlay.inspected
        top, first = imgui.get_cursor_pos_y(), int(imgui.get_scroll_y() / pitch)
        imgui.set_cursor_pos_y(top + first * pitch)
        for entity in found[first : first + int(imgui.get_window_height() / pitch) + 1]:
            label = f"{title_of(scene, entity)}###{entity}"
            if imgui.selectable(label, entity == overlay.inspected)[0]:
                overlay.choose(entity)
                self._listed = entity
        imgui.set_cursor_pos_y(top + len(found) * pitch)
        imgui.dummy((0, 0))

    def _search(self, scene: World) -> list[int]:
        if not self._query.strip():
            return scene.table().entities
        key, now = (scene, self._query), time.monotonic()
        if key != self._searched[0] or now > self._searched[1] + SEARCH_SECONDS:
            self._found, self._searched = search(scene, self._query), (key, now)
        return [entity for entity in self._found if scene.alive(entity)]

    def _component(self, entity: int, part: object, has_prefab: bool) -> None:
        kind, editor = type(part), self._editor

        def set_at(path: Path, value: object) -> None:
            editor.set(entity, default_name(kind), path, value)
            if has_prefab and path and kind is not FromPrefab:
                self._tuned.add((entity, kind, path[0]))

        def save(field: str) -> str:
            told = editor.write_back(entity, kind, field)
            self._tuned.discard((entity, kind, field))
            return told

        def saver(field: str) -> Callable[[], object] | None:
            is_tuned = has_prefab and (entity, kind, field) in self._tuned
            return partial(save, field) if is_tuned else None

        imgui.push_id(default_name(kind))
        flags = imgui.TreeNodeFlags.NONE if prefix_of(kind) else imgui.TreeNodeFlags.DEFAULT_OPEN
        is_open, is_kept = imgui.collapsing_header(kind.__name__, True, flags)
        if not is_kept:
            self._later(partial(editor.remove, entity, kind))
        if is_open:
            self._fields.show(part, set_at, saver)
        imgui.pop_id()

    def _adding(self, scene: World, entity: int) -> None:
        """A class is chosen, and then its fields are filled in, before the game sees any of it."""
        if imgui.button("Add component"):
            self._classes, self._draft, self._class_query = addable_classes(scene), None, ""
            imgui.open_popup("add")
        imgui.set_next_window_size((300, 300))
        if not imgui.begin_popup("add"):
            return
        if self._draft is None:
            if imgui.is_window_appearing():
                imgui.set_keyboard_focus_here()
            _, self._class_query = imgui.input_text_with_hint("##class", "Class", self._class_query)
            for number, kind in enumerate(self._classes):
                fits = self._class_query.lower() in kind.__name__.lower()
                if fits and not scene.has(entity, kind):
                    label = f"{kind.__name__}##{number}"
                    if imgui.selectable(label, flags=imgui.SelectableFlags.NO_AUTO_CLOSE_POPUPS)[0]:
                        self._later(lambda kind=kind: setattr(self, "_draft", draft_of(kind)))  # type: ignore[misc]
        else:
            if imgui.button(f"Add {type(self._draft).__name__}"):
                self._later(partial(self._editor.add, entity, self._draft))
                imgui.close_current_popup()
            self._fields.show(self._draft, self._set_in_draft)
        imgui.end_popup()

    def _set_in_draft(self, path: Path, value: object) -> None:
        if not path:
            self._draft = value
            return
        holder = self._draft
        for key in path[:-1]:
            holder = getattr(holder, key) if dataclasses.is_dataclass(holder) else holder[key]
        if isinstance(holder, list | dict):
            holder[path[-1]] = value
        else:
            setattr(holder, path[-1], value)


_RESIZABLE = imgui.ChildFlags.RESIZE_Y


def title_of(scene: World, entity: int) -> str:
    """Its id, its prefab or picture, and its components, with the game's own first."""
    parts = scene.components(entity)
    words = [str(entity)]
    if origin := parts.get(FromPrefab):
        words.append(".".join((origin.name, *origin.child)))
    elif (gob := parts.get(Gob)) and isinstance(gob.image, str):
        words.append(gob.image)
    kinds = sorted(parts, key=lambda it: bool(prefix_of(it)))
    return " ".join([*words, *(kind.__name__ for kind in kinds)])


def search(scene: World, query: str) -> list[int]:
    """The entities whose titles hold each of the words."""
    words = query.lower().split()
    titles = ((entity, title_of(scene, entity).lower()) for entity in scene.table().entities)
    return [entity for entity, title in titles if all(word in title for word in words)]
