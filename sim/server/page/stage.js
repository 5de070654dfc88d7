// Paints a list of items with WebGL 2: lit, with shadows, over the page's jungle.

import { add, axesOf, flatMatrix, poseMatrix } from "./maths.js";
import { Meshes } from "./meshes.js";
import { DEPTH_FRAGMENT, DEPTH_VERTEX, FRAGMENT, VERTEX } from "./shaders.js";

/** @typedef {import("./messages.js").Item} Item */
/** @typedef {import("./messages.js").Vector} Vector */
/** @typedef {{casts?: boolean, glow?: number, opacity?: number, through?: number, tint?: number[]}} Style */

const FAINTLY = 0.22;
/** @type {Record<string, Style>} `through` is the opacity where something hides it. Other styles are scenery. */
const STYLES = {
  piece: { casts: true },
  giraffe: { casts: true },
  failed: { casts: true, tint: [0.62, 0.6, 0.58, 0.8] },
  faded: { opacity: 0.2 },
  mark: { glow: 1 },
  gap: { glow: 1, through: FAINTLY },
  covered: { glow: 1, through: 0.9 },
  goal: { glow: 1, through: 0.5 },
  ghost: { glow: 1, opacity: 0.75, through: FAINTLY, tint: [1, 1, 1, 0.15] },
  hint: { glow: 1, opacity: 0.85, through: FAINTLY, tint: [1, 1, 1, 0.35] },
  unwanted: { casts: true, through: FAINTLY, tint: [0.94, 0.08, 0.55, 0.75] },
};
const SUN = axesOf(-50, 76); // steep, so that a shadow lies nearly under the piece that hangs above it
const SHADOW_PIXELS = 1024;
const SHARPEST = 2; // pixels of the picture to a pixel of the page; more only costs battery

/** @param {WebGL2RenderingContext} gl @param {string} vertex @param {string} fragment */
function linked(gl, vertex, fragment) {
  const program = gl.createProgram();
  for (const [kind, source] of /** @type {const} */ ([
    [gl.VERTEX_SHADER, vertex],
    [gl.FRAGMENT_SHADER, fragment],
  ])) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  /** @type {Record<string, WebGLUniformLocation | null>} */
  const uniforms = {};
  for (const [, names] of `${vertex}${fragment}`.matchAll(/uniform (?:highp )?\w+ (.*);/g)) {
    for (const name of names.split(", ")) uniforms[name] = gl.getUniformLocation(program, name);
  }
  return { program, uniforms };
}

export class Stage {
  /** @param {WebGL2RenderingContext} gl @param {() => void} stale Called when it could paint more than last time. */
  constructor(gl, stale) {
    this.gl = gl;
    this.canvas = /** @type {HTMLCanvasElement} */ (gl.canvas);
    this.meshes = new Meshes(gl, stale);
    this.solid = linked(gl, VERTEX, FRAGMENT);
    this.depth = linked(gl, DEPTH_VERTEX, DEPTH_FRAGMENT);
    this.shadows = this.makeShadows();
    this.hasEmblems = false;
    this.fetchEmblems(stale);
    gl.useProgram(this.solid.program);
    gl.uniform1i(this.solid.uniforms.emblems, 1);
    gl.uniform3fv(this.solid.uniforms.toSun, SUN[2]);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.CULL_FACE);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.polygonOffset(2, 4);
  }

  makeShadows() {
    const gl = this.gl;
    const [depths, framebuffer] = [gl.createTexture(), gl.createFramebuffer()];
    gl.bindTexture(gl.TEXTURE_2D, depths);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT16, SHADOW_PIXELS, SHADOW_PIXELS);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, depths, 0);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    return framebuffer;
  }

  /** @param {() => void} arrived */
  fetchEmblems(arrived) {
    const [gl, sheet] = [this.gl, new Image()];
    sheet.onload = () => {
      gl.activeTexture(gl.TEXTURE1);
      gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, sheet);
      gl.generateMipmap(gl.TEXTURE_2D);
      gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, 4);
      this.hasEmblems = true;
      arrived();
    };
    sheet.src = "emblems.png";
  }

  /** @param {Item[]} items @param {import("./camera.js").Camera} camera */
  paint(items, camera) {
    const { gl, canvas } = this;
    const sharpness = Math.min(devicePixelRatio, SHARPEST);
    const [width, height] = [Math.round(innerWidth * sharpness), Math.round(innerHeight * sharpness)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const sun = this.paintShadows(items.filter((item) => STYLES[item[1]]?.casts));
    gl.viewport(0, 0, width, height);
    this.paintItems(items, camera.matrix, camera.axes, sun);
  }

  /** Draw one item alone on a small canvas. Says whether all that it needs has arrived.
   * @param {Item} item @param {Vector[]} axes @param {HTMLCanvasElement} onto
   */
  portray(item, axes, onto) {
    const mesh = this.meshes.get(item[0]);
    if (!mesh) return false;
    const side = Math.min(onto.width, this.canvas.width, this.canvas.height);
    this.gl.viewport(0, this.canvas.height - side, side, side);
    this.paintItems([item], flatMatrix(axes, item[2], Math.max(mesh.radius, 1.7), 50), axes, null);
    const context = onto.getContext("2d");
    context?.clearRect(0, 0, onto.width, onto.height);
    context?.drawImage(this.canvas, 0, 0, side, side, 0, 0, onto.width, onto.height);
    return this.hasEmblems;
  }

  /** Gives the matrix of the sun's view, or null if nothing casts a shadow. @param {Item[]} casters */
  paintShadows(casters) {
    if (!casters.length) return null;
    const gl = this.gl;
    /** @type {Vector} */
    let middle = [0, 0, 0];
    for (const item of casters) middle = add(middle, item[2], 1 / casters.length);
    const reaches = casters.map(
      (item) => Math.hypot(...add(item[2], middle, -1)) + (this.meshes.get(item[0])?.radius ?? 0),
    );
    const radius = 4 * Math.ceil(Math.max(...reaches) / 4 + 0.25); // in steps, so that edges do not shimmer
    const sun = flatMatrix(SUN, /** @type {Vector} */ (middle.map((n) => 4 * Math.round(n / 4))), radius + 4);
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.shadows);
    gl.viewport(0, 0, SHADOW_PIXELS, SHADOW_PIXELS);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    gl.useProgram(this.depth.program);
    gl.uniformMatrix4fv(this.depth.uniforms.camera, false, sun);
    gl.enable(gl.POLYGON_OFFSET_FILL);
    for (const item of casters) this.draw(item, this.depth.uniforms.pose);
    gl.disable(gl.POLYGON_OFFSET_FILL);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    return sun;
  }

  /** @param {Item[]} items @param {number[]} camera @param {Vector[]} axes @param {number[] | null} sun */
  paintItems(items, camera, [right, up, back], sun) {
    const { gl, solid } = this;
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.useProgram(solid.program);
    gl.uniformMatrix4fv(solid.uniforms.camera, false, camera);
    gl.uniformMatrix4fv(solid.uniforms.sun, false, sun ?? camera);
    gl.uniform1f(solid.uniforms.shadowed, sun ? 1 : 0);
    const lamp = add(add(back, right, -0.45), up, 0.2);
    gl.uniform3fv(solid.uniforms.toLamp, add([0, 0, 0], lamp, 1 / Math.hypot(...lamp)));
    for (const item of items.filter((one) => !STYLES[one[1]]?.opacity)) this.drawStyled(item, 1);
    gl.enable(gl.BLEND);
    gl.depthMask(false);
    gl.depthFunc(gl.GREATER);
    for (const item of items) {
      const through = STYLES[item[1]]?.through;
      if (through) this.drawStyled(item, through);
    }
    gl.depthFunc(gl.LEQUAL);
    gl.depthMask(true);
    for (const item of items.filter((one) => STYLES[one[1]]?.opacity)) {
      // Its depths go first, so that only its nearest faces are seen.
      gl.colorMask(false, false, false, false);
      this.drawStyled(item, 1);
      gl.colorMask(true, true, true, true);
      this.drawStyled(item, STYLES[item[1]].opacity ?? 1);
    }
    gl.disable(gl.BLEND);
  }

  /** @param {Item} item @param {number} opacity */
  drawStyled(item, opacity) {
    const [gl, { uniforms }, style] = [this.gl, this.solid, STYLES[item[1]] ?? {}];
    gl.uniform4fv(uniforms.tint, style.tint ?? [0, 0, 0, 0]);
    gl.uniform1f(uniforms.glow, style.glow ?? 0);
    gl.uniform1f(uniforms.opacity, opacity);
    this.draw(item, uniforms.pose);
  }

  /** @param {Item} item @param {WebGLUniformLocation | null} pose */
  draw([id, , position, turn], pose) {
    const mesh = this.meshes.get(id);
    if (!mesh) return;
    this.gl.uniformMatrix4fv(pose, false, poseMatrix(position, turn));
    this.gl.bindVertexArray(mesh.corners);
    this.gl.drawArrays(this.gl.TRIANGLES, 0, mesh.count);
  }
}
