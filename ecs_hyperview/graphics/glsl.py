"""The shaders of the OpenGL renderer. `figures.py` has the same formulas for Pillow's."""

import re

from ecs_hyperview.graphics.pictures import Formula
from ecs_hyperview.graphics.styles import ShaderSource
from ecs_hyperview.kernel.quads.shadows import PADDING, SPREAD

TABLE_WIDTH = 1024
"""Texels in a row of the texture that holds a table."""

VERTEX = """#version 330 core
layout(location = 0) in vec4 vertex;
layout(location = 1) in vec4 color;
layout(location = 2) in vec4 first;
layout(location = 3) in vec4 second;
uniform vec4 hv_to_clip;
uniform vec2 hv_to_share;
out vec2 uv;
out vec2 hv_place;
flat out vec4 hv_tint;
flat out vec4 hv_first;
flat out vec4 hv_second;
void main() {
    gl_Position = vec4(vertex.xy * hv_to_clip.xy + hv_to_clip.zw, 0.0, 1.0);
    uv = vertex.zw;
    hv_place = vertex.xy * hv_to_share;
    hv_tint = color;
    hv_first = first;
    hv_second = second;
}
"""

_INPUTS = """
in vec2 hv_place;
flat in vec4 hv_tint;
flat in vec4 hv_first;
flat in vec4 hv_second;
uniform sampler2D hv_light;
"""

_OURS = f"""
in vec2 uv;
uniform sampler2D image;
out vec4 hv_result;
vec4 row(int at) {{ return texelFetch(image, ivec2(at % {TABLE_WIDTH}, at / {TABLE_WIDTH}), 0); }}
float share(float value) {{ return clamp(value, 0.0, 1.0); }}
const float PADDING = {PADDING:.1f}, SPREAD = {SPREAD:.1f};
"""

_COVERS = {
    Formula.BOX: """
    vec2 p = (uv * 2.0 - 1.0) * hv_first.xy;
    vec2 q = abs(p) - hv_first.zw + hv_second.x;
    float d = length(max(q, 0.0)) + min(max(q.x, q.y), 0.0) - hv_second.x;
    float cover = share(0.5 - d) - share(0.5 - d - hv_second.y);
    if (hv_second.z >= -1.0) {
        float past = abs(p.y) * hv_second.z - p.x * hv_second.w;
        if (p.x * hv_second.z + abs(p.y) * hv_second.w < 0.0) past = sign(past) * length(p);
        cover *= share(0.5 - past);
    }
    """,
    Formula.PATH: """
    vec2 p = hv_first.xy + uv * hv_first.zw;
    float nearest = 1e30, cover = 0.0;
    bool inside = false;
    int start = int(hv_second.x), end = start + 2 * int(hv_second.y);
    for (int at = start; at < end; at += 2) {
        vec4 ends = row(at);
        vec2 edge = ends.zw - ends.xy, to = p - ends.xy;
        float free = dot(to, edge) / max(dot(edge, edge), 1e-12), along = share(free);
        float d = length(to - along * edge);
        if (hv_second.z > 0.0) {
            nearest = min(nearest, d);
            bool crosses = (ends.y > p.y) != (ends.w > p.y);
            if (crosses && (to.y * edge.x > to.x * edge.y) == (edge.y > 0.0)) inside = !inside;
        } else {
            vec4 look = row(at + 1);
            float radius = mix(look.x, look.y, along);
            float body = share(0.5 - d + radius) - share(0.5 - d - radius);
            float fade = look.w - look.z;
            cover = max(cover, body * (look.z + min(fade * along, fade * free)));
        }
    }
    if (hv_second.z > 0.0) cover = share(inside ? 0.5 + nearest : 0.5 - nearest);
    """,
    Formula.LIGHT: """
    vec2 p = uv * 2.0 - 1.0;
    float d = length(p), fall = max(1.0 - d * d, 0.0);
    float cover = hv_first.x * fall * fall;
    if (hv_first.w < 3.1415) {
        float off = acos(clamp(dot(p, hv_first.yz) / max(d, 1e-9), -1.0, 1.0));
        cover *= share(0.5 + (hv_first.w - off) / hv_second.z);
    }
    if (hv_second.y > 0.0) {
        vec2 q = p / max(max(abs(p.x), abs(p.y)), 1e-9);
        float around = abs(q.x) >= abs(q.y) ? (q.x > 0.0 ? 1.0 + q.y : 5.0 - q.y)
                                            : (q.y > 0.0 ? 3.0 - q.x : 7.0 + q.x);
        float ray = around * hv_second.y / 2.0 - 0.5 + PADDING;
        int start = int((ray - SPREAD + 1.0) / 4.0);
        vec4 rays = vec4(0.0, 1.0, 2.0, 3.0) + float(4 * start) - ray, lit = vec4(0.0);
        start += int(hv_second.x);
        for (int at = 0; at < 3; at++) {
            vec4 weight = max(SPREAD - abs(rays + float(4 * at)), 0.0);
            lit += weight * clamp((row(start + at) - d) * hv_second.w + 0.5, 0.0, 1.0);
        }
        cover *= dot(lit, vec4(1.0)) / (SPREAD * SPREAD);
    }
    """,
}

_FLASH = "hv_color.rgb = mix(hv_color.rgb, hv_first.rgb * hv_color.a, hv_first.a);"
_LIGHT = """
    hv_color.rgb *= texture(hv_light, hv_place).rgb;
    hv_color.rgb = min(hv_color.rgb, hv_tint.a > 0.0 ? hv_color.a : 1.0);
"""

_COMMENT = re.compile(r"//.*?$|/\*.*?\*/", re.DOTALL | re.MULTILINE)
_VERSION = re.compile(r"^[ \t]*#[ \t]*version\b.*$", re.MULTILINE)
_OUTPUT = re.compile(r"\bout\s+(?:\w+\s+)?vec4\s+(\w+)\s*;")
_MAIN = re.compile(r"\bvoid(\s+)main\b")


def fragment(figure: Formula | None, flash: bool, lit: bool) -> str:
    """The shader for a figure, or with None for a picture."""
    color = "texture(image, uv)" if figure is None else "vec4(cover)"
    cover = _COVERS[figure] if figure else ""
    return f"#version 330 core\n{_OURS}{_main(cover, color, 'hv_result', flash, lit)}"


def fragment_around(shader: ShaderSource, straight: bool, flash: bool, lit: bool) -> str:
    """A game's shader, with its lines numbered as they are, and then our tint, flash and light.

    With `straight`, its colour is not yet multiplied by its alpha.
    """
    text = _COMMENT.sub(lambda found: " " + "\n" * found[0].count("\n"), shader.text)
    output = _OUTPUT.search(text)
    if output is None or not _MAIN.search(text):
        raise ValueError("it needs `void main()`, and an output such as `out vec4 color;`")
    version = found[0] if (found := _VERSION.search(text)) else "#version 330 core"
    body = _MAIN.sub(r"void\1hv_main", _VERSION.sub("", text))
    start = f"hv_main(); vec4 hv_own = clamp({output[1]}, 0.0, 1.0);"
    color = "vec4(hv_own.rgb * hv_own.a, hv_own.a)" if straight else "hv_own"
    return f"{version}\n#line 1\n{body}\n{_main(start, color, output[1], flash, lit)}"


def for_es(source: str) -> str:
    """The same shader under the heading that WebGL 2 needs."""
    precision = "precision highp float; precision highp int; precision highp sampler2D;"
    return _VERSION.sub(f"#version 300 es\n{precision}", source, count=1).lstrip()


def _main(start: str, color: str, output: str, flash: bool, lit: bool) -> str:
    return f"""{_INPUTS}
void main() {{
    {start}
    vec4 hv_color = {color} * hv_tint;
    {_FLASH * flash}{_LIGHT * lit}
    {output} = hv_color;
}}
"""
