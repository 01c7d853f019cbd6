"""The object by which a game holds a widget."""

# ruff: noqa: SLF001  (The functions below the class are its private half.)

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Generic, TypedDict, TypeVar, cast

from ecs_hyperview.assets.finding import nearest
from ecs_hyperview.components.rich import Phrase, TextLike, is_plain
from ecs_hyperview.components.rules import CHECKED
from ecs_hyperview.components.text import MAX_CHARACTERS
from ecs_hyperview.components.tooltip import Tooltip
from ecs_hyperview.components.widgets import (
    KINDS,
    Align,
    UiBox,
    UiChoice,
    UiNode,
    UiRebind,
    UiSlider,
    UiTextField,
)
from ecs_hyperview.core.world import World
from ecs_hyperview.kernel.fields.schema import SCHEMAS, Constructor
from ecs_hyperview.systems.ui.menus import Menus
from ecs_hyperview.systems.ui.navigation import keep_focus_in_view, scroll_into_view
from ecs_hyperview.systems.ui.rebinding import bound
from ecs_hyperview.systems.ui.references import CALLBACKS, check_references, name_callbacks

_T = TypeVar("_T")
_PRUNED_EVERY = 64
"""A longer container forgets its closed children only once in so many additions."""
_new_node = Constructor(UiNode, "label")


class Common(TypedDict, total=False):
    """The keywords that every widget takes."""

    name: str
    enabled: bool
    visible: bool
    width: float | None
    height: float | None
    grow: bool | None
    align: Align | None
    tooltip: TextLike


class _NodeField(Generic[_T]):
    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, widget: "Widget | None", owner: Any = None) -> _T:
        value: Any = self if widget is None else getattr(_part(widget, UiNode), self._name)
        return cast(_T, value)

    def __set__(self, widget: "Widget", value: _T) -> None:
        _require(UiNode, self._name, value, widget)
        setattr(_part(widget, UiNode), self._name, value)


class _Label(_NodeField[TextLike]):
    """It reads as the same words in every language, so that a game may act on it."""

    def __get__(self, widget: "Widget | None", owner: Any = None) -> TextLike:
        label = super().__get__(widget, owner)
        return str(label) if isinstance(label, Phrase) and is_plain(label) else label


class Widget:
    """A widget, before and after it is put in a menu. It follows its entity through a load."""

    __slots__ = ("_entity", "_inner", "_parts", "_world")

    label = _Label()
    name = _NodeField[str]()
    enabled = _NodeField[bool]()
    visible = _NodeField[bool]()

    def __init__(self, parts: dict[type, Any], inner: Iterable["Widget"] = ()) -> None:
        self._parts = parts
        """Its components as last seen, so that a closed menu's values can still be read."""
        self._inner: Sequence[Widget] = _as_widgets(inner) if inner else ()
        self._world: World | None = None
        self._entity = 0

    def __repr__(self) -> str:
        kind = next((it.__name__[2:] for it in KINDS if it in self._parts), "Spacer")
        return f"<{kind} {self.label or self.name!r}>"

    def __eq__(self, other: object) -> bool:
        same = isinstance(other, Widget) and self._world is not None
        return self is other or (same and _key(self) == _key(other))

    __hash__ = None  # type: ignore[assignment]

    @property
    def entity(self) -> int:
        self._placed()
        return self._entity

    @property
    def alive(self) -> bool:
        """Whether it is in a menu that has not been closed."""
        return self._world is not None and self._world.has(self._entity, UiNode)

    @property
    def value(self) -> Any:
        """Setting it does not call `on_change`."""
        part = _part(self, *KINDS)
        if isinstance(part, UiRebind):
            return next(iter(bound(self._placed(), part)), None)
        if not hasattr(part, "value"):
            raise AttributeError(f"{self!r} holds no value")
        return part.value

    @value.setter
    def value(self, value: Any) -> None:
        part = _part(self, *KINDS)
        if not hasattr(part, "value"):
            raise AttributeError(f"{self!r} has no value that can be set")
        if isinstance(part, UiChoice):
            if value not in part.options:
                raise ValueError(f"{self!r}: value is {value!r}; it must be one of its options")
            part.index = part.options.index(value)
            return
        _require(type(part), "value", value, self)
        if isinstance(part, UiSlider) and not part.low <= value <= part.high:
            wanted = f"from {part.low:g} to {part.high:g}"
            raise ValueError(f"{self!r}: value is {value!r}; it must be {wanted}")
        if isinstance(part, UiTextField):
            part.caret, part.mark, part.first = len(value), len(value), 0
        part.value = value

    @property
    def tooltip(self) -> TextLike:
        """What shows while the pointer rests on it, or after keys have given it the focus."""
        tip: Tooltip | None = _part(self, Tooltip)
        return "" if tip is None else tip.text

    @tooltip.setter
    def tooltip(self, text: TextLike) -> None:
        _require(Tooltip, "text", text, self)
        if (tip := _part(self, Tooltip)) is not None:
            tip.text = text
        elif self.alive:
            self._placed().add(self._entity, Tooltip(text))
        else:
            self._parts[Tooltip] = Tooltip(text)

    @property
    def children(self) -> list["Widget"]:
        box = _part(self, UiBox)
        if box is None or self._world is None:
            return list(self._inner)
        return [of(self._world, it) for it in box.children if self._world.has(it, UiNode)]

    @property
    def rect(self) -> tuple[float, float, float, float] | None:
        """`(left, top, right, bottom)` on the HUD, or None while it is hidden."""
        tree = self._placed().resource(Menus).tree_of(self._entity)
        return None if tree is None else (*tree.items[self._entity].area,)

    @property
    def focused(self) -> bool:
        tree = self._world and self._world.resource(Menus).tree_of(self._entity)
        return bool(tree and tree.focus and tree.focus.entity == self._entity)

    def focus(self) -> None:
        """Gives it, or the first widget within it, its menu's focus, and scrolls to it."""
        menus = self._placed().resource(Menus)
        tree = menus.tree_of(self._entity)
        if tree is None or not (stops := tree.items[self._entity].stops()):
            raise ValueError(
                f"{self!r} cannot take the focus: it is hidden, disabled or no control"
            )
        tree.menu.focus = stops[0].entity
        scroll_into_view(stops[0], menus.look)
        keep_focus_in_view(menus)

    def add(self, *widgets: "Widget") -> None:
        """Puts more widgets at the end of a container."""
        box, world = _part(self, UiBox), self._world
        if box is None:
            raise TypeError(f"{self!r} is no container, so nothing can be added to it")
        if world is None:
            self._inner = [*self._inner, *_as_widgets(widgets)]
        elif not self.alive:
            raise ValueError(f"{self!r} has been closed, so nothing can be added to it")
        else:
            new, kept = spawn_all(world, _as_widgets(widgets)), box.children
            if len(kept) < _PRUNED_EVERY or len(kept) % _PRUNED_EVERY + len(new) >= _PRUNED_EVERY:
                kept = tuple(filter(world.alive, kept))
            box.children = kept + tuple(new)

    def close(self) -> None:
        """Despawns it, and all within it. May be repeated."""
        if self.alive:
            self._placed().despawn(self._entity)

    def _placed(self) -> World:
        if self._world is None:
            raise ValueError(f"{self!r} is in no menu yet; give it to hv.ui.menu")
        return self._world


def make(label: TextLike, part: object, common: Common, inner: Iterable[Widget] = ()) -> Widget:
    """A widget of one of the KINDS, or with None a spacer. Its fields are checked at once."""
    if part and not common and type(label) is str and len(label) <= MAX_CHARACTERS:
        # Lists have thousands of these, whose UiNode cannot be out of range.
        try:
            SCHEMAS[type(part)].check(0, part)
            return Widget({UiNode: _new_node(label), type(part): part}, inner)
        except ValueError:
            pass  # It is raised again below, with the widget's name.
    return checked(Widget({}, inner), *_common_parts(label, common), part)


def _common_parts(label: TextLike, common: Common) -> list[object]:
    for key in common.keys() - Common.__optional_keys__:
        guess = nearest(key, (*Common.__optional_keys__, *CALLBACKS))
        advice = f"; did you mean {guess!r}?" if guess and guess != key else ""
        raise TypeError(f"the widget {label!r} takes no {key!r}{advice}")
    fields: dict[str, Any] = {**common}
    tip = [Tooltip(fields.pop("tooltip"))] if "tooltip" in fields else []
    return [UiNode(label=label, **fields), *tip]


def checked(widget: Widget, *more: object) -> Widget:
    """The widget with more components, unless one of their fields is out of range."""
    try:
        for part in more:
            if part is not None:
                widget._parts[kind := type(part)] = part
                SCHEMAS[kind].check(0, part)
    except ValueError:  # Which names an entity, and not the widget.
        for kind, part in widget._parts.items():
            for field in CHECKED[kind]:
                _require(kind, field, getattr(part, field), widget)
        raise
    return widget


def of(world: World, entity: int) -> Widget:
    widget = Widget(dict(world.components(entity)))
    widget._world, widget._entity = world, entity
    return widget


def spawn_all(world: World, widgets: list[Widget]) -> list[int]:
    """Spawns all of the widgets, or none."""
    everything = _walk(widgets, [])
    parts = [widget._parts for widget in everything if widget._world is None]
    if len(set(map(id, parts))) < len(everything):
        counts = Counter(map(id, everything))
        widget = next(it for it in everything if it._world is not None or counts[id(it)] > 1)
        raise ValueError(f"{widget!r} has been put in a menu already; make another")
    check_references(world, parts)
    if not world.steps_begun:
        name_callbacks(world, parts)
    spawn = world.spawn
    for widget in everything:
        if widget._inner:
            widget._parts[UiBox].children = tuple([child._entity for child in widget._inner])
            widget._inner = ()
        widget._entity, widget._world = spawn(*widget._parts.values()), world
    return [widget._entity for widget in widgets]


def _walk(widgets: Sequence[Widget], found: list[Widget]) -> list[Widget]:
    """Children come before their container."""
    for widget in widgets:
        if widget._inner:
            _walk(widget._inner, found)
        found.append(widget)
    return found


def _part(widget: Widget, *kinds: type) -> Any:
    if widget._world is not None and widget.alive:
        widget._parts = dict(widget._world.components(widget._entity))
    return next((widget._parts[kind] for kind in kinds if kind in widget._parts), None)


def _key(widget: Any) -> tuple[int, int]:
    return id(widget._world), widget._entity


def _require(kind: type, field: str, value: object, widget: Widget) -> None:
    rule = CHECKED[kind].get(field)
    if rule is not None and not rule.allows(value):
        raise ValueError(f"{widget!r:.60}: {field} is {value!r:.80}; it must be {rule.wanted}")


def _as_widgets(things: Iterable[object]) -> list[Widget]:
    widgets = []
    for thing in things:
        if not isinstance(thing, Widget):
            advice = "; put * in front of it" if isinstance(thing, list | tuple | Iterator) else ""
            raise TypeError(
                f"expected a widget, such as hv.ui.label(...), not {thing!r:.80}{advice}"
            )
        widgets.append(thing)
    return widgets


def without_calls(widget: Widget) -> Widget:
    """Makes one that holds a value call nothing of the game's."""
    part = _part(widget, *KINDS)
    for name in ("on_change", "on_submit"):
        if hasattr(part, name):
            setattr(part, name, None)
    return widget
