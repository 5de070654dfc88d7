// The window's light, in the GLSL of WebGL 2.

export const VERTEX = `#version 300 es
layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 colour;
layout(location = 3) in vec2 emblem;
uniform mat4 camera, sun, pose;
uniform vec3 toSun, toLamp;
uniform vec4 tint;
uniform float glow;
out vec3 shaded, inSun, onSheet;
out float sunlight;
void main() {
  vec4 point = pose * vec4(corner, 1);
  gl_Position = camera * point;
  vec3 facing = normalize(mat3(pose) * normal);
  vec3 paint = mix(colour, tint.rgb, tint.a);
  float around = 0.64 + 0.06 * facing.z + 0.36 * max(dot(facing, toLamp), 0.0) * (1.0 - 0.8 * facing.z);
  around = mix(around, 0.55 + 0.5 * around + 0.08 * facing.z, glow);
  shaded = paint * around;
  sunlight = (1.0 - glow) * 0.27 * max(dot(facing, toSun), 0.0) / around;
  inSun = (sun * (point + vec4(0.06 * facing, 0))).xyz * 0.5 + 0.5;
  onSheet = vec3(emblem, dot(paint, vec3(0.3, 0.59, 0.11)) > 0.55 ? 0.25 : 1.0);
}`;

export const FRAGMENT = `#version 300 es
precision highp float;
uniform highp sampler2DShadow shadows;
uniform sampler2D emblems;
uniform float opacity, shadowed;
in vec3 shaded, inSun, onSheet;
in float sunlight;
out vec4 pixel;
void main() {
  vec3 colour = mix(shaded, vec3(onSheet.z), 0.42 * texture(emblems, onSheet.xy).r);
  float lit = mix(1.0, texture(shadows, vec3(inSun.xy, min(inSun.z, 1.0))), shadowed);
  pixel = vec4(min(colour * (1.0 + sunlight * lit), 1.0) * opacity, opacity);
}`;

export const DEPTH_VERTEX = `#version 300 es
layout(location = 0) in vec3 corner;
uniform mat4 camera, pose;
void main() { gl_Position = camera * pose * vec4(corner, 1); }`;

export const DEPTH_FRAGMENT = `#version 300 es
void main() {}`;
