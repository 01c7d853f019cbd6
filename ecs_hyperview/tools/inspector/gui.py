"""Dear ImGui's backend: it gets the window's input, and is drawn through our table of OpenGL."""

import ctypes
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from slimgui import imgui

from ecs_hyperview.backends.interface import Window
from ecs_hyperview.graphics.opengl.programs import link
from ecs_hyperview.graphics.opengl.table import Gl
from ecs_hyperview.graphics.opengl.textures import generate

BUTTONS = {"mouse_left": 0, "mouse_right": 1, "mouse_middle": 2}
PIXELS_PER_SCALE = 600
"""A window that is twice as high gets a panel twice as large."""
_UNSIGNED_SHORT = 0x1403
_KEYS = {
    **{name: f"KEY_{name.upper()}" for name in ("tab", "home", "end", "delete", "backspace")},
    **{name: f"KEY_{name.upper()}" for name in ("enter", "escape", *"acvxyz")},
    **{way: f"KEY_{way.upper()}_ARROW" for way in ("left", "right", "up", "down")},
    **{side + it: f"MOD_{it.upper()}" for side in "lr" for it in ("ctrl", "shift", "alt")},
    "num_enter": "KEY_KEYPAD_ENTER",
}
_VERTEX = """#version 330 core
layout(location = 0) in vec2 place;
layout(location = 1) in vec2 texel;
layout(location = 2) in vec4 tint;
uniform vec2 size;
out vec2 at;
out vec4 color;
void main() {
    at = texel;
    color = tint;
    gl_Position = vec4((2.0 * place / size - 1.0) * vec2(1, -1), 0, 1);
}
"""
_FRAGMENT = """#version 330 core
uniform sampler2D atlas;
in vec2 at;
in vec4 color;
out vec4 result;
void main() {
    vec4 straight = color * texture(atlas, at);
    result = vec4(straight.rgb * straight.a, straight.a);
}
"""


def scale_for(size: tuple[int, int]) -> int:
    return max(1, size[1] // PIXELS_PER_SCALE)


class ImGuiBackend:
    def __init__(self, window: Window) -> None:
        self._window = window
        self._context = imgui.create_context()
        imgui.set_current_context(self._context)
        self.io = io = imgui.get_io()
        io.ini_filename = None
        io.backend_flags |= imgui.BackendFlags.RENDERER_HAS_TEXTURES
        io.config_drag_click_to_input_text = True
        imgui.get_style().indent_spacing = 12
        self._painter: _Painter | None = None
        self._scale, self._time = 1, time.perf_counter()

    def control(self, name: str, is_down: bool) -> None:
        if name in BUTTONS:
            self.io.add_mouse_button_event(BUTTONS[name], is_down)
        elif name in _KEYS:
            self.io.add_key_event(imgui.Key[_KEYS[name]], is_down)

    def pointer(self, x: float, y: float) -> None:
        self.io.add_mouse_pos_event(x / self._scale, y / self._scale)

    def text(self, characters: str) -> None:
        for character in characters:
            if character.isprintable():
                self.io.add_input_character(ord(character))

    @contextmanager
    def frame(self, size: tuple[int, int]) -> Iterator[None]:
        """The block makes widgets, which its end draws."""
        io, now = self.io, time.perf_counter()
        self._scale = scale = scale_for(size)
        io.display_size = size[0] / scale, size[1] / scale
        io.display_framebuffer_scale = scale, scale
        io.delta_time, self._time = max(now - self._time, 1e-6), now
        imgui.new_frame()  # type: ignore[no-untyped-call]
        if io.key_ctrl and imgui.is_key_pressed(imgui.Key.KEY_V):
            imgui.set_clipboard_text(self._window.clipboard)
        yield
        copies = any(map(imgui.is_key_pressed, (imgui.Key.KEY_C, imgui.Key.KEY_X)))
        if io.key_ctrl and io.want_text_input and copies:
            self._window.clipboard = imgui.get_clipboard_text()
        imgui.render()
        self._painter = self._painter or _Painter(self._window.gl)
        self._painter.paint(imgui.get_draw_data(), size, scale)


class _Painter:
    """What it makes goes with the window's context."""

    def __init__(self, gl: Gl) -> None:
        self._gl, self._program = gl, link(gl, _VERTEX, _FRAGMENT)
        self._size = gl.glGetUniformLocation(self._program, b"size")
        self._array = generate(gl, gl.glGenVertexArrays)
        self._vertices = generate(gl, gl.glGenBuffers)
        gl.glBindVertexArray(self._array)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._vertices)
        gl.glBindBuffer(gl.GL_ELEMENT_ARRAY_BUFFER, generate(gl, gl.glGenBuffers))
        layout = (
            (2, gl.GL_FLOAT, False, imgui.VERTEX_BUFFER_POS_OFFSET),
            (2, gl.GL_FLOAT, False, imgui.VERTEX_BUFFER_UV_OFFSET),
            (4, gl.GL_UNSIGNED_BYTE, True, imgui.VERTEX_BUFFER_COL_OFFSET),
        )
        for location, (*form, offset) in enumerate(layout):
            gl.glEnableVertexAttribArray(location)
            gl.glVertexAttribPointer(location, *form, imgui.VERTEX_SIZE, offset)
        gl.glBindVertexArray(0)

    def paint(self, data: Any, size: tuple[int, int], scale: int) -> None:
        gl = self._gl
        gl.glActiveTexture(gl.GL_TEXTURE0)
        for texture in data.textures or ():
            self._serve(texture)
        gl.glViewport(0, 0, *size)
        gl.glEnable(gl.GL_BLEND)
        gl.glBlendFuncSeparate(*(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA) * 2)
        gl.glEnable(gl.GL_SCISSOR_TEST)
        gl.glUseProgram(self._program)
        gl.glUniform2fv(self._size, 1, (ctypes.c_float * 2)(size[0] / scale, size[1] / scale))
        gl.glBindVertexArray(self._array)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._vertices)
        for drawn in data.commands_lists:
            vertices = drawn.vtx_buffer_size * imgui.VERTEX_SIZE, drawn.vtx_buffer_data
            indices = drawn.idx_buffer_size * imgui.INDEX_SIZE, drawn.idx_buffer_data
            gl.glBufferData(gl.GL_ARRAY_BUFFER, *vertices, gl.GL_STREAM_DRAW)
            gl.glBufferData(gl.GL_ELEMENT_ARRAY_BUFFER, *indices, gl.GL_STREAM_DRAW)
            for command in drawn.commands:
                left, top, right, bottom = (round(it * scale) for it in command.clip_rect)
                gl.glScissor(left, size[1] - bottom, max(right - left, 0), max(bottom - top, 0))
                gl.glBindTexture(gl.GL_TEXTURE_2D, command.tex_ref.get_tex_id())
                offset = command.idx_offset * imgui.INDEX_SIZE
                gl.glDrawElements(gl.GL_TRIANGLES, command.elem_count, _UNSIGNED_SHORT, offset)
        gl.glDisable(gl.GL_SCISSOR_TEST)
        gl.glBindVertexArray(0)
        gl.glUseProgram(0)

    def _serve(self, texture: Any) -> None:
        """Makes, renews or deletes a texture, as ImGui asks."""
        gl, status = self._gl, imgui.TextureStatus
        if texture.status == status.WANT_CREATE:
            texture.set_tex_id(generate(gl, gl.glGenTextures))
        if texture.status in (status.WANT_CREATE, status.WANT_UPDATES):
            gl.glBindTexture(gl.GL_TEXTURE_2D, texture.get_tex_id())
            gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR)
            pixels = texture.get_pixels()
            form = texture.width, texture.height, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE
            gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, *form, pixels.ctypes.data)
            texture.set_status(status.OK)
        elif texture.status == status.WANT_DESTROY and texture.unused_frames > 0:
            gl.glDeleteTextures(1, ctypes.c_uint(texture.get_tex_id()))
            texture.set_tex_id(0)
            texture.set_status(status.DESTROYED)
