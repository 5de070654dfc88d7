"""The stage's GLSL. Software OpenGL pays for every pixel, so the light is worked out at the corners."""

SOLID_VERTEX = """
layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 colour;
layout(location = 3) in vec2 emblem;
uniform mat4 camera, sun, pose;
uniform vec3 to_sun, to_lamp;
uniform vec4 tint;
out vec3 shaded, in_sun;
out float sunlight;
out vec3 on_sheet;
void main() {
    vec4 point = pose * vec4(corner, 1);
    gl_Position = camera * point;
#ifndef DEPTH
    vec3 facing = normalize(mat3(pose) * normal);
    vec3 paint = mix(colour, tint.rgb, tint.a);
    float around = 0.64 + 0.06 * facing.z + 0.36 * max(dot(facing, to_lamp), 0.0) * (1.0 - 0.8 * facing.z);
#ifdef MARK
    around = 0.55 + 0.5 * around + 0.08 * facing.z;
#endif
    shaded = paint * around;
    sunlight = 0.27 * max(dot(facing, to_sun), 0.0) / around;
    in_sun = (sun * (point + vec4(0.06 * facing, 0))).xyz * 0.5 + 0.5;
    on_sheet = vec3(emblem, dot(paint, vec3(0.3, 0.59, 0.11)) > 0.55 ? 0.25 : 1.0);
#endif
}
"""

SOLID_FRAGMENT = """
uniform sampler2DShadow shadows;
uniform sampler2D emblems;
uniform float opacity;
in vec3 shaded, in_sun;
in float sunlight;
in vec3 on_sheet;
out vec4 pixel;
void main() {
#ifndef DEPTH
    vec3 colour = shaded;
#ifdef PIECE
    colour = mix(colour, vec3(on_sheet.z), 0.42 * texture(emblems, on_sheet.xy).r);
#endif
#ifdef UNSHADOWED
    colour *= 1.0 + sunlight;
#elif !defined(MARK)
#ifdef SOFT
    float lit = 0.0;
    for (int n = 0; n < 9; n++) lit += texture(shadows, in_sun + vec3(n % 3 - 1, n / 3 - 1, 0) / 900.0) / 9.0;
#else
    float lit = texture(shadows, in_sun);
#endif
    colour *= 1.0 + sunlight * lit;
#endif
    pixel = vec4(colour, opacity);
#endif
}
"""

BACKDROP_VERTEX = """
uniform vec2 shown;  // the share of the painting's width and height that fills the window
out vec2 on_painting;
const vec2 CORNERS[6] = vec2[](vec2(0, 0), vec2(1, 0), vec2(1, 1), vec2(0, 0), vec2(1, 1), vec2(0, 1));
void main() {
    vec2 corner = CORNERS[gl_VertexID] - 0.5;
    gl_Position = vec4(2.0 * corner, 1, 1);
    on_painting = 0.5 + corner * shown * vec2(1, -1);
}
"""

BACKDROP_FRAGMENT = """
uniform sampler2D painting;
in vec2 on_painting;
out vec4 pixel;
void main() { pixel = vec4(texture(painting, on_painting).rgb, 1); }
"""
