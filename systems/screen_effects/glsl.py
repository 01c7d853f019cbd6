"""The built-in effects, written as a game's own shader would be. Colours are premultiplied."""

from ecs_hyperview.graphics.styles import ShaderSource

BLUR_TAPS = 8
"""Samples to each side."""

_START = """
in vec2 uv;
uniform sampler2D image;
uniform vec2 image_size;
out vec4 color;
"""


def _shader(name: str, uniforms: str, body: str) -> ShaderSource:
    return ShaderSource(name, f"{_START}{uniforms}\nvoid main() {{{body}}}\n")


BRIGHT = _shader(
    "Bloom",
    "uniform float threshold;",
    """
    color = texture(image, uv);
    float brightest = max(color.r, max(color.g, color.b));
    color.rgb *= clamp((brightest - threshold) / max(1.0 - threshold, 1e-3), 0.0, 1.0);
    """,
)

BLUR = _shader(
    "Bloom",
    "uniform vec2 stride;",
    f"""
    float total = 0.0;
    color = vec4(0.0);
    for (int tap = -{BLUR_TAPS}; tap <= {BLUR_TAPS}; tap++) {{
        float weight = exp(-4.0 * float(tap * tap) / {BLUR_TAPS**2}.0);
        color += weight * texture(image, uv + stride * float(tap));
        total += weight;
    }}
    color /= total;
    """,
)

GLOW = _shader(
    "Bloom",
    "uniform sampler2D glow; uniform float strength;",
    """
    color = texture(image, uv);
    color.rgb += strength * texture(glow, uv).rgb;
    """,
)

VIGNETTE = _shader(
    "Vignette",
    "uniform float strength, start; uniform vec4 shade;",
    """
    float out_by = length(uv - 0.5) * sqrt(2.0);
    float share = strength * shade.a * smoothstep(min(start, 0.999), 1.0, out_by);
    color = mix(texture(image, uv), vec4(shade.rgb, 1.0), share);
    """,
)

GRADE = _shader(
    "ColorGrade",
    "uniform float brightness, contrast, saturation; uniform vec4 tint;",
    """
    color = texture(image, uv);
    vec3 graded = (color.rgb * brightness - 0.5 * color.a) * contrast + 0.5 * color.a;
    graded = mix(vec3(dot(graded, vec3(0.2126, 0.7152, 0.0722))), graded, saturation);
    color.rgb = clamp(graded, 0.0, color.a) * tint.rgb;
    """,
)

PIXELATE = _shader(
    "Pixelate",
    "uniform float side;",
    """
    vec2 middle = (floor(uv * image_size / side) + 0.5) * side;
    color = texelFetch(image, ivec2(min(middle, image_size - 1.0)), 0);
    """,
)
