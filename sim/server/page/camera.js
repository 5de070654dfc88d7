// The player's eye. It circles what the host wants shown, and glides when that changes.

import { add, axesOf, clamp, dot, towards, viewMatrix } from "./maths.js";

/** @typedef {import("./messages.js").Vector} Vector */

const FOCAL = 2; // heights of the screen from the eye to the picture
const FLAT_FOCAL = 12; // a card is seen almost without perspective
const GLIDE = 7; // per second

export class Camera {
  constructor() {
    this.flat = false;
    this.around = 0; // degrees
    this.up = 0;
    this.zoom = 1;
    this.free = new DOMRect(0, 0, 1, 1); // the part of the screen that nothing covers
    /** @type {[Vector, Vector]} */
    this.bounds = [
      [0, 0, 0],
      [1, 1, 1],
    ];
    /** @type {number[] | null} The point that it looks at, and its distance. */
    this.now = null;
    this.axes = axesOf(0, 0);
    /** @type {Vector} */
    this.eye = [0, 0, 0];
  }

  /** Forget how the player has looked around. @param {number} around @param {number} up @param {boolean} flat */
  reset(around, up, flat) {
    Object.assign(this, { around, up, flat, zoom: 1, now: null });
  }

  /** @param {number} dx @param {number} dy Pixels that a finger has moved. */
  orbit(dx, dy) {
    if (this.flat) return;
    this.around -= 0.45 * dx;
    this.up = clamp(this.up + 0.35 * dy, 3, 88);
  }

  /** @param {number} factor */
  magnify(factor) {
    this.zoom = clamp(this.zoom * factor, 0.4, 3);
  }

  /** In pixels. */
  get focal() {
    return (this.flat ? FLAT_FOCAL : FOCAL) * innerHeight;
  }

  get middle() {
    return [this.free.x + this.free.width / 2, this.free.y + this.free.height / 2];
  }

  /** The point and the distance at which the bounds fill the free part of the screen. */
  fit() {
    const [low, high] = this.bounds;
    const corners = [0, 1, 2, 3, 4, 5, 6, 7].map(
      (n) => /** @type {Vector} */ ([0, 1, 2].map((axis) => ((n >> axis) & 1 ? high : low)[axis])),
    );
    const centre = add(low, add(high, low, -1), 0.5);
    let target = centre;
    let distance = 1;
    [this.free.width, this.free.height].forEach((pixels, axis) => {
      const slope = Math.max(pixels, 1) / (2 * this.focal);
      const seen = corners.map((corner) => this.axes.map((along) => dot(along, add(corner, centre, -1))));
      const most = Math.max(...seen.map((point) => point[axis] + point[2] * slope));
      const least = Math.min(...seen.map((point) => point[axis] - point[2] * slope));
      target = add(target, this.axes[axis], (most + least) / 2);
      distance = Math.max(distance, (most - least) / (2 * slope));
    });
    return [...target, distance];
  }

  /** Glide on, unless it must keep `still` under a finger. Says whether it has further to go.
   * @param {number} seconds @param {boolean} still
   */
  update(seconds, still) {
    this.axes = axesOf(this.around, this.up);
    const goal = still && this.now ? this.now : this.fit();
    this.now = towards(this.now ?? goal, goal, 1 - Math.exp(-GLIDE * seconds));
    const [x, y, z, distance] = this.now;
    this.eye = add([x, y, z], this.axes[2], distance / this.zoom);
    return this.now !== goal;
  }

  get matrix() {
    const distance = (this.now?.[3] ?? 1) / this.zoom;
    const [near, far] = [Math.max(distance / 8, distance - 60), distance + 80];
    const [x, y] = this.middle;
    const lens = [
      [(2 * this.focal) / innerWidth, 0, 1 - (2 * x) / innerWidth, 0],
      [0, (2 * this.focal) / innerHeight, (2 * y) / innerHeight - 1, 0],
      [0, 0, (far + near) / (near - far), (2 * far * near) / (near - far)],
      [0, 0, -1, 0],
    ];
    return viewMatrix(lens, this.axes, this.eye);
  }

  /** Where a point appears, in pixels. @param {Vector} point */
  project(point) {
    const [right, up, back] = this.axes.map((axis) => dot(axis, add(point, this.eye, -1)));
    const pixels = this.focal / Math.max(-back, 0.01);
    return [this.middle[0] + right * pixels, this.middle[1] - up * pixels];
  }

  /** From the eye through a pixel. @param {number} x @param {number} y @returns {import("./messages.js").Ray} */
  ray(x, y) {
    const [right, up, back] = this.axes;
    const aside = add(add([0, 0, 0], right, x - this.middle[0]), up, this.middle[1] - y);
    const along = add(aside, back, -this.focal);
    return { start: this.eye, along: add([0, 0, 0], along, 1 / Math.hypot(...along)) };
  }

  /** The point under a pixel that is as far away as `anchor`. @param {number} x @param {number} y @param {Vector} anchor */
  under(x, y, anchor) {
    const { start, along } = this.ray(x, y);
    return add(start, along, dot(add(anchor, start, -1), this.axes[2]) / dot(along, this.axes[2]));
  }

  /** The quarter turns, from 0 to 3, that the eye has gone around the table. */
  get quarter() {
    return ((Math.round(this.around / 90) % 4) + 4) % 4;
  }

  /** The direction of the grid that the player sees as left: "x", "y", "-x" or "-y". */
  get left() {
    return ["-x", "-y", "x", "y"][this.quarter];
  }
}
