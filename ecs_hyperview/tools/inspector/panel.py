"""The inspector's panel at the right of the window, and its use of the mouse in the game."""

from collections.abc import Callable
from functools import partial

from slimgui import imgui

from ecs_hyperview.app.edits.applying import fields_of
from ecs_hyperview.app.edits.values import editable_resources
from ecs_hyperview.app.session import Session
from ecs_hyperview.backends.interface import Window
from ecs_hyperview.core.registry import prefix_of
from ecs_hyperview.saves.problems import describe
from ecs_hyperview.systems.overlay import Overlay
from ecs_hyperview.systems.prefabs import prefabs_of
from ecs_hyperview.systems.render import window_to_hud
from ecs_hyperview.tools.inspector.console import PythonConsole
from ecs_hyperview.tools.inspector.editor import Editor
from ecs_hyperview.tools.inspector.entities import EntitiesTab
from ecs_hyperview.tools.inspector.fields import FieldWidgets
from ecs_hyperview.tools.inspector.gui import BUTTONS, ImGuiBackend, scale_for
from ecs_hyperview.tools.inspector.picking import MousePicker
from ecs_hyperview.tools.time_controls import KEYS, PAUSE, STEP, TimeControls

WIDTH = 320
LEAST_GAME_PIXELS = 240
"""In a window that would leave the game less, the panel lies over it."""
MESSAGE_PIXELS = 46
REFUSED, DONE = (1.0, 0.55, 0.45, 1.0), (0.6, 0.9, 0.6, 1.0)
_FIXED = imgui.WindowFlags.NO_DECORATION | imgui.WindowFlags.NO_MOVE


class Inspector:
    """Each method that takes input returns whether the game must not see it."""

    def __init__(self, session: Session, window: Window, time: TimeControls) -> None:
        self._editor, self._time, self._window = Editor(session), time, window
        self._gui = ImGuiBackend(window)
        self._due: list[Callable[[], object]] = []
        """What the author has asked for since the last frame."""
        self._entities = EntitiesTab(self._editor, self._due.append)
        self._fields = FieldWidgets(self._due.append)
        self._console = PythonConsole(self._editor)
        self._picker = MousePicker(self._editor)
        self._picks = True
        self._message = "", DONE
        self._size = 1, 1
        self._pointer = 0.0, 0.0
        self._overlay: Overlay | None = None
        self._line, self._recalled, self._prompts = "", 0, 0
        self._focus_prompt = False

    def room_for_game(self, size: tuple[int, int]) -> tuple[int, int]:
        """The part of a window, from its left, that the panel leaves free."""
        left = size[0] - WIDTH * scale_for(size)
        return (left, size[1]) if left >= LEAST_GAME_PIXELS else size

    def control(self, name: str, level: float) -> bool:
        """A release always goes on to the game, which may have seen the press."""
        io = self._gui.io
        self._gui.control(name, bool(level))
        if not level:
            if name == "mouse_left":
                self._due.append(self._picker.release)
            return False
        if name not in BUTTONS:
            is_authors = name in KEYS or name in ("f1", "f2", "f3")
            return (io.want_text_input or io.want_capture_keyboard) and not is_authors
        if self._is_over_panel():
            return True
        if name == "mouse_left" and self._picks:
            self._due.append(partial(self._picker.press, *self._hud_pointer()))
            return True
        return False

    def pointer(self, x: float, y: float) -> bool:
        self._pointer = x, y
        self._gui.pointer(x, y)
        if self._due and getattr(self._due[-1], "func", None) == self._picker.drag:
            self._due.pop()
        self._due.append(partial(self._picker.drag, *self._hud_pointer()))
        return self._is_over_panel()

    def wheel(self, notches: float) -> bool:
        self._gui.io.add_mouse_wheel_event(0, notches)
        return self._is_over_panel()

    def text(self, characters: str) -> bool:
        self._gui.text(characters)
        return self._gui.io.want_text_input

    def hide(self) -> None:
        self._show_chosen(None)
        self._picker = MousePicker(self._editor)
        self._due.clear()
        self._gui.io.clear_input_keys()
        self._gui.io.clear_input_mouse()

    def update(self) -> None:
        """Makes the changes that were asked for. Call it between steps."""
        due, self._due[:] = [*self._due, self._picker.hold], []
        for action in due:
            try:
                if isinstance(told := action(), str):
                    self._message = told, DONE
            except Exception as error:  # An author's slip must not cost the game.
                self._message = describe(error), REFUSED
        self._show_chosen(self._editor.scene.resource(Overlay))

    def draw(self, size: tuple[int, int]) -> None:
        self._size = size
        with self._gui.frame(size):
            width, height = self._gui.io.display_size
            imgui.set_next_window_pos((width - WIDTH, 0))
            imgui.set_next_window_size((WIDTH, height))
            imgui.set_next_window_bg_alpha(1)
            imgui.begin("Inspector", flags=_FIXED)
            if imgui.is_mouse_clicked(imgui.MouseButton.LEFT):
                self._message = "", DONE
            self._timeline()
            self._tabs()
            imgui.push_style_color(imgui.Col.TEXT, self._message[1])
            imgui.text_wrapped(self._message[0])
            imgui.pop_style_color()
            imgui.end()

    def _timeline(self) -> None:
        time = self._time
        if imgui.button("Play###pause" if time.paused else "Pause###pause", (50, 0)):
            time.key(PAUSE, True)
        imgui.same_line()
        if imgui.button("Step"):
            time.key(STEP, True)
        imgui.same_line()
        _, self._picks = imgui.checkbox("Clicks pick entities", self._picks)
        first, last = time.history.span
        imgui.set_next_item_width(-1)
        label = f"step {self._editor.scene.steps}"
        flags = imgui.SliderFlags.NO_INPUT
        moved, age = imgui.slider_int("##timeline", time.history.age, first, last, label, flags)
        imgui.set_item_tooltip(time.history.problem or "Drag through the last ten seconds")
        if moved:
            self._due.append(partial(time.seek, age))

    def _tabs(self) -> None:
        tabs = {
            "Entities": self._entities.show,
            "Resources": self._resources,
            "Prefabs": self._prefabs,
            "Console": self._prompt,
        }
        imgui.begin_tab_bar("tabs")
        for name, show in tabs.items():
            if imgui.begin_tab_item(name)[0]:
                imgui.begin_child(name, (0, -MESSAGE_PIXELS))
                show()
                imgui.end_child()
                imgui.end_tab_item()
            elif name == "Prefabs":
                self._picker.placing = None
        imgui.end_tab_bar()

    def _resources(self) -> None:
        resources = editable_resources(self._editor.scene)
        for name in sorted(resources, key=lambda it: bool(prefix_of(type(resources[it])))):
            resource = resources[name]
            if fields_of(resource) or isinstance(resource, list | dict):
                imgui.push_id(name)
                if imgui.collapsing_header(name.removeprefix("hv."))[0]:
                    self._fields.show(resource, partial(self._editor.set, None, name))
                imgui.pop_id()

    def _prefabs(self) -> None:
        files = prefabs_of(self._editor.scene)
        hint = "Choose one, and click in the game." if files else "This scene has loaded none."
        imgui.text_wrapped(hint)
        for file, prefabs in files.items():
            imgui.separator_text(file)
            for name in prefabs.names:
                is_chosen = self._picker.placing == (file, name)
                if imgui.selectable(f"{name}##{file}", is_chosen)[0]:
                    self._picker.placing = None if is_chosen else (file, name)

    def _prompt(self) -> None:
        console = self._console
        imgui.begin_child("output", (0, -imgui.get_frame_height_with_spacing()))
        for line in console.output:
            imgui.text_wrapped(line)
        if imgui.get_scroll_y() >= imgui.get_scroll_max_y():
            imgui.set_scroll_here_y(1)
        imgui.end_child()
        imgui.align_text_to_frame_padding()
        imgui.text(console.prompt.strip())
        imgui.same_line()
        imgui.set_next_item_width(-1)
        if self._focus_prompt or imgui.is_window_appearing():
            self._focus_prompt = False
            imgui.set_keyboard_focus_here()
        # An active field keeps its own text, so a line from the history needs a new one.
        flags = imgui.InputTextFlags.ENTER_RETURNS_TRUE
        entered, self._line = imgui.input_text(f"##line{self._prompts}", self._line, flags)
        keys = imgui.Key.KEY_UP_ARROW, imgui.Key.KEY_DOWN_ARROW
        back, on = (imgui.is_item_active() and imgui.is_key_pressed(key) for key in keys)
        if entered:
            self._due.append(partial(console.enter, self._line))
            self._line, self._recalled, self._focus_prompt = "", 0, True
        elif back or on:
            self._recalled = min(max(self._recalled + back - on, 0), len(console.history))
            self._line = console.history[-self._recalled] if self._recalled else ""
            self._prompts, self._focus_prompt = self._prompts + 1, True

    def _show_chosen(self, overlay: Overlay | None) -> None:
        for it, shows in ((self._overlay, False), (overlay, True)):
            if it is not None:
                it.shows_chosen = shows
        self._overlay = overlay

    def _is_over_panel(self) -> bool:
        is_beside = self._pointer[0] >= self._size[0] - WIDTH * scale_for(self._size)
        return is_beside or imgui.is_popup_open("", imgui.PopupFlags.ANY_POPUP)

    def _hud_pointer(self) -> tuple[float, float]:
        return window_to_hud(self._editor.scene, *self._pointer, self.room_for_game(self._size))
