"""What each kind of widget looks like."""

import math
from functools import partial

from ecs_hyperview.assets.library import Assets
from ecs_hyperview.components.paint import rgba
from ecs_hyperview.components.rich import as_text, joined
from ecs_hyperview.components.widgets import (
    UiBox,
    UiButton,
    UiChoice,
    UiDialogue,
    UiLabel,
    UiPicture,
    UiRebind,
    UiSlider,
    UiTextField,
    UiToggle,
)
from ecs_hyperview.systems.translation import said
from ecs_hyperview.systems.ui import editing, rebinding, typewriter
from ecs_hyperview.systems.ui.brush import Brush
from ecs_hyperview.systems.ui.layout import ALIGNMENTS, icon_size, track_area, value_area
from ecs_hyperview.systems.ui.look import LONGEST_LINE, faded
from ecs_hyperview.systems.ui.pointing import scroll_bar
from ecs_hyperview.systems.ui.tree import LayoutItem, Rect

DISABLED_OPACITY = 0.4


def draw(brush: Brush, item: LayoutItem, focused: bool, down: bool) -> None:
    look, part = brush.look, item.part
    brush.clip, brush.opacity = item.clip, 1.0 if item.enabled else DISABLED_OPACITY
    brush.mirror = item.area if look.mirrored else None
    match part:
        case UiBox():
            _box(brush, item, focused or down)
        case UiLabel():
            _label(brush, item)
        case UiPicture():
            brush.picture(part.image, item.area)
        case UiButton():
            _button(brush, item, focused, down)
        case UiDialogue():
            _dialogue(brush, item)
        case UiSlider() | UiToggle() | UiChoice() | UiTextField() | UiRebind():
            brush.skin(look.row_focused if focused else look.row, item.area)
            area = value_area(item, look)
            title = area._replace(left=item.area.left + look.inset, right=area.left - look.gap)
            if isinstance(part, UiRebind):
                _rebind(brush, item, title, area)
            else:
                brush.words(item.node.label, title, look.text)
                _VALUES[type(part)](brush, item, area, focused)


def _box(brush: Brush, item: LayoutItem, lit: bool) -> None:
    look = brush.look
    if item.part.panel:
        brush.skin(look.panel, item.area)
    if item.overflow:
        bar, thumb = scroll_bar(item, look)
        width = max(round(look.em * 0.25), 2)
        left = bar.x - width / 2 if item.part.panel else bar.right - width
        for skin, area in ((look.track, bar), (look.fill if lit else look.thumb, thumb)):
            brush.skin(skin, area._replace(left=left, right=left + width))


def _label(brush: Brush, item: LayoutItem) -> None:
    look, area, label = brush.look, item.area, item.part
    size = look.size_of(label)
    color = rgba(label.color or (look.highlight if label.role == "accent" else look.text))
    brush.lines(
        look.fitted(item.node.label, area.width, area.height, size), area, color, item.align
    )


def _button(brush: Brush, item: LayoutItem, focused: bool, down: bool) -> None:
    look, button, label = brush.look, item.part, item.node.label
    skin = look.button_pressed if down else look.button_focused if focused else look.button
    brush.skin(skin, item.area)
    color = look.focused_text if focused else look.text
    area = item.area.inset(min(look.inset, item.area.width / 6))
    align = item.node.align or ("left" if button.detail else "center")
    if button.icon is not None:
        width, height = icon_size(item, look, brush.world.resource(Assets), area.height)
        words = look.width(label) + look.inset if label else 0
        left = area.left + max(area.width - width - words, -look.inset) * ALIGNMENTS[align]
        if align == "left":
            left = item.area.left + look.gap
        brush.picture(button.icon, area.band(height)._replace(left=left, right=left + width))
        area, align = area._replace(left=left + width + look.inset), "left"
    if button.detail:
        upper = area._replace(bottom=area.bottom - look.em * 1.1)
        lower = area._replace(top=area.top + look.em * 1.3)
        brush.words(label, upper, color, align)
        brush.words(button.detail, lower, faded(color, 0.75), align, look.small)
    else:
        brush.words(label, area, color, align)


def _knob(brush: Brush, x: float, y: float, radius: float) -> None:
    x, y, radius = round(x), round(y), max(round(radius), 2)
    brush.skin(brush.look.knob, Rect(x - radius, y - radius, x + radius, y + radius))


def _slider(brush: Brush, item: LayoutItem, area: Rect, focused: bool) -> None:
    look, slider = brush.look, item.part
    track = track_area(item, look).band(max(round(look.em * 0.15), 1) * 2)
    share = min(max((slider.value - slider.low) / ((slider.high - slider.low) or 1), 0), 1)
    x = track.left + track.width * share
    brush.skin(look.track, track)
    brush.skin(look.fill, track._replace(right=x))
    _knob(brush, x, track.y, look.em * (0.5 if focused else 0.4))
    is_share = (slider.low, slider.high) == (0, 1)
    number = f"{slider.value:.0%}" if is_share else f"{slider.value:g}"
    color = look.text if focused else look.muted
    brush.words(
        number, area._replace(left=track.right + look.gap), color, "right", look.sized(0.85)
    )


def _toggle(brush: Brush, item: LayoutItem, area: Rect, _: bool) -> None:
    look, on = brush.look, item.part.value
    switch = area._replace(left=area.right - look.em * 2.2).band(round(look.em * 0.6) * 2)
    brush.skin(look.fill if on else look.track, switch)
    half = switch.height / 2
    _knob(brush, switch.right - half if on else switch.left + half, switch.y, half * 0.75)


def _choice(brush: Brush, item: LayoutItem, area: Rect, focused: bool) -> None:
    look = brush.look
    color = look.highlight if focused else look.muted
    brush.chevron(area.left + look.em * 0.4, area.y, 2, color)
    brush.chevron(area.right - look.em * 0.4, area.y, 0, color)
    brush.words(as_text(item.part.value), area.inset(look.em), look.text, "center")


def _text_field(brush: Brush, item: LayoutItem, area: Rect, focused: bool) -> None:
    look, field = brush.look, item.part
    brush.skin(look.well, area.band(round(look.em * 0.8) * 2))
    brush.mirror = None
    inner = editing.text_area(item, look).band(round(look.em * 0.6) * 2)
    brush.clip = brush.clip.within(inner.inset(-look.em / 10, -look.em))
    first = field.first if focused else 0
    shown = field.value[first:][:LONGEST_LINE]

    def x_of(index: int) -> float:
        line = look.line(shown[: max(index - first, 0)])
        return inner.left + min(line.width, line.drawn_width)

    start, end = editing.selection(field)
    if focused and start != end:
        brush.solid(inner._replace(left=x_of(start), right=x_of(end)), faded(look.accent, 0.75))
    if field.value:
        brush.line(look.line(shown), inner, look.text)
    else:
        brush.words(field.placeholder, inner, faded(look.text, 0.4))
    if focused:
        x, half = x_of(field.caret), max(look.em / 20, 0.6)
        brush.solid(inner._replace(left=x - half, right=x + half), look.highlight)


def _rebind(brush: Brush, item: LayoutItem, title: Rect, area: Rect) -> None:
    look, rebind, world = brush.look, item.part, brush.world
    say = partial(said, dict(rebind.words))
    caps, clashes = area.band(round(look.em * 0.75) * 2), rebinding.conflicts(world, rebind)
    if clashes:
        also = joined(" ", [say("Also"), joined(", ", list(dict.fromkeys(clashes.values())))])
        note = title._replace(top=title.top + look.em * 1.05)
        brush.words(also, note, look.warning, size=look.sized(0.65))
        title = title._replace(bottom=title.bottom - look.em * 0.75)
    brush.words(item.node.label, title, look.text)
    if rebind.waiting:
        brush.skin(look.well, caps)
        left = math.ceil(rebind.waiting * world.step_seconds)
        prompt = joined(" ", [say("Press a key or button"), f"({left})"])
        brush.words(prompt, caps.inset(look.gap), look.highlight, "center", look.small)
        return
    controls, half = rebinding.bound(world, rebind), caps.x - look.gap / 4
    halves = (caps._replace(right=half), caps._replace(left=half + look.gap / 2))
    for on_pad, cap in enumerate(halves):
        own = [it for it in controls if rebinding.is_on_pad(it) == on_pad]
        names = [joined("+", [*map(say, rebinding.key_labels(world, it))]) for it in own]
        while (
            len(names) > 1 and look.width(joined(" / ", names), look.small) > cap.width - look.gap
        ):
            names.pop()
        color = look.muted if not own else look.text if clashes.keys().isdisjoint(own) else None
        brush.skin(look.well, cap)
        words = joined(" / ", names) or "-"
        brush.words(words, cap.inset(look.gap / 2), color or look.warning, "center", look.small)


def _dialogue(brush: Brush, item: LayoutItem) -> None:
    look, area = brush.look, item.area
    (lines, is_last), typed = typewriter.page_of(item, look), int(item.part.typed)
    page, length = typewriter.shown_page(item, look), typewriter.length_of(lines)
    brush.lines(page, area, look.text, "left", typed * typewriter.length_of(page) // (length or 1))
    if typed >= length and not (is_last and item.part.choices):
        brush.chevron(area.right - look.em * 0.4, area.bottom - look.em * 0.4, 1, look.highlight)


_VALUES = {UiSlider: _slider, UiToggle: _toggle, UiChoice: _choice, UiTextField: _text_field}
