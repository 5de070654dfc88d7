// Vectors, quaternions and the 4 × 4 matrices of WebGL, which lie column by column.

/** @typedef {import("./messages.js").Vector} Vector */
/** @typedef {import("./messages.js").Quaternion} Quaternion */

/** a + share × b. @param {Vector} a @param {Vector} b @returns {Vector} */
export function add(a, b, share = 1) {
  return [a[0] + share * b[0], a[1] + share * b[1], a[2] + share * b[2]];
}

/** @param {Vector} a @param {Vector} b */
export function dot(a, b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/** A share of the way from one list of numbers to another. Near enough is there.
 * @template {number[]} Numbers
 * @param {Numbers} from @param {Numbers} to @param {number} share
 * @returns {Numbers}
 */
export function towards(from, to, share) {
  if (from.every((value, n) => Math.abs(value - to[n]) < 0.01)) return to;
  return /** @type {Numbers} */ (from.map((value, n) => value + (to[n] - value) * share));
}

/** @param {Quaternion} from @param {Quaternion} to @param {number} share @returns {Quaternion} */
export function turnedTowards(from, to, share) {
  const alike = from.reduce((sum, value, n) => sum + value * to[n], 0);
  const near = /** @type {Quaternion} */ (alike < 0 ? from.map((value) => -value) : from);
  return towards(near, to, share);
}

/** A turn, and then a small one about the y axis. @param {Quaternion} turn @param {number} degrees @returns {Quaternion} */
export function rocked([x, y, z, w], degrees) {
  const half = (degrees * Math.PI) / 360;
  return [x + half * z, y + half * w, z - half * x, w - half * y];
}

/** Right, up, and towards someone who looks from so many degrees around and up.
 * @param {number} around @param {number} up @returns {[Vector, Vector, Vector]}
 */
export function axesOf(around, up) {
  const [a, u] = [(around * Math.PI) / 180, (up * Math.PI) / 180];
  return [
    [Math.cos(a), Math.sin(a), 0],
    [-Math.sin(a) * Math.sin(u), Math.cos(a) * Math.sin(u), Math.cos(u)],
    [Math.sin(a) * Math.cos(u), -Math.cos(a) * Math.cos(u), Math.sin(u)],
  ];
}

/** @param {Vector} position @param {Quaternion} turn It need not have length 1. */
export function poseMatrix(position, [x, y, z, w]) {
  const s = 2 / (x * x + y * y + z * z + w * w);
  return [
    ...[1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w), 0],
    ...[s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w), 0],
    ...[s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y), 0],
    ...position,
    1,
  ];
}

/** `lens`, given row by row, applied to what an eye sees along its axes.
 * @param {number[][]} lens @param {Vector[]} axes @param {Vector} eye
 */
export function viewMatrix(lens, axes, eye) {
  const seen = [...axes.map((axis) => [...axis, -dot(axis, eye)]), [0, 0, 0, 1]];
  return [0, 1, 2, 3].flatMap((column) =>
    lens.map((row) => row.reduce((sum, value, n) => sum + value * seen[n][column], 0)),
  );
}

/** A view without perspective of the ball around `middle`.
 * @param {Vector[]} axes @param {Vector} middle @param {number} radius @param {number} [depth]
 */
export function flatMatrix(axes, middle, radius, depth = radius) {
  const lens = [
    [1 / radius, 0, 0, 0],
    [0, 1 / radius, 0, 0],
    [0, 0, -1 / depth, 0],
    [0, 0, 0, 1],
  ];
  return viewMatrix(lens, axes, middle);
}
