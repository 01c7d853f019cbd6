"""All of OpenGL that the renderer uses. OpenGL 3.3 and WebGL 2 both have every entry."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

FUNCTIONS = """
ActiveTexture AttachShader BindBuffer BindFramebuffer BindRenderbuffer BindTexture BindVertexArray
BlendFuncSeparate BufferData CheckFramebufferStatus Clear ClearBufferfv ClearColor CompileShader
CreateProgram CreateShader DeleteBuffers DeleteFramebuffers DeleteProgram DeleteRenderbuffers
DeleteShader DeleteTextures DeleteVertexArrays Disable DisableVertexAttribArray DrawElements Enable
EnableVertexAttribArray Finish FramebufferRenderbuffer FramebufferTexture2D GenBuffers
GenFramebuffers GenRenderbuffers GenTextures GenVertexArrays GetActiveUniform GetIntegerv
GetProgramInfoLog GetProgramiv GetShaderInfoLog GetShaderiv GetString GetUniformLocation
GetUniformfv LinkProgram PixelStorei ReadPixels RenderbufferStorage Scissor ShaderSource TexImage2D
TexParameteri TexSubImage2D Uniform1fv Uniform1i Uniform1iv Uniform1uiv Uniform2fv Uniform2iv
Uniform3fv Uniform3iv Uniform4fv Uniform4iv UniformMatrix2fv UniformMatrix3fv UniformMatrix4fv
UseProgram VertexAttribPointer Viewport
"""
CONSTANTS = """
ACTIVE_UNIFORMS ARRAY_BUFFER BLEND BOOL BOOL_VEC2 BOOL_VEC3 BOOL_VEC4 CLAMP_TO_EDGE COLOR
COLOR_ATTACHMENT0 COLOR_BUFFER_BIT COMPILE_STATUS CULL_FACE DEPTH_TEST DST_COLOR
ELEMENT_ARRAY_BUFFER FLOAT FLOAT_MAT2 FLOAT_MAT3 FLOAT_MAT4 FLOAT_VEC2 FLOAT_VEC3 FLOAT_VEC4
FRAGMENT_SHADER FRAMEBUFFER FRAMEBUFFER_BINDING FRAMEBUFFER_COMPLETE INT INT_VEC2 INT_VEC3 INT_VEC4
LINEAR LINK_STATUS MAX_TEXTURE_SIZE NEAREST ONE ONE_MINUS_SRC_ALPHA ONE_MINUS_SRC_COLOR
PACK_ALIGNMENT RENDERBUFFER RENDERER RGBA RGBA16F RGBA32F RGBA8 SAMPLER_2D SCISSOR_TEST STATIC_DRAW
STREAM_DRAW TEXTURE0 TEXTURE_2D TEXTURE_MAG_FILTER TEXTURE_MIN_FILTER TEXTURE_WRAP_S TEXTURE_WRAP_T
TRIANGLES UNPACK_ALIGNMENT UNPACK_ROW_LENGTH UNSIGNED_BYTE UNSIGNED_INT VERSION VERTEX_SHADER
VIEWPORT ZERO
"""


class NoContextError(RuntimeError):
    """This process cannot use OpenGL 3.3."""


class Gl:
    """One context's functions, which take ctypes arguments, and constants, by their C names."""

    def __init__(self, find: Callable[[str], Any], is_es: bool = False) -> None:
        """A backend's `find` is given each name, such as "glClear" or "GL_BLEND"."""
        self.is_es = is_es
        """Whether it takes GLSL ES, as WebGL does."""
        self.renderer: Any = None
        """That of this context, once it has drawn."""
        for prefix, names in (("gl", FUNCTIONS), ("GL_", CONSTANTS)):
            for name in names.split():
                setattr(self, prefix + name, find(prefix + name))

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...
