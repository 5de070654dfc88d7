// What is seen of the table: the host's items, eased from pose to pose, and the piece that follows the finger.

import { Camera } from "./camera.js";
import { byId, element, face, icon, show } from "./dom.js";
import { placeGuide } from "./guide.js";
import { add, axesOf, rocked, towards, turnedTowards } from "./maths.js";
import { showPlans } from "./plans.js";
import { inColourOf } from "./seats.js";
import { Stage } from "./stage.js";
import { nameOf } from "./words.js";

/** @typedef {import("./messages.js").Item} Item */
/** @typedef {import("./messages.js").Vector} Vector */

const EASE = 22; // per second; quick enough to keep up with a fall, of which 30 poses come each second
const NO_GLIDING = matchMedia("(prefers-reduced-motion: reduce)");
const FROM_ABOVE = 1.5; // cubes from which a new piece comes down
const WOBBLE = 9; // degrees each way, of a ghost that would bring the tower down
const TREMBLE = 0.1; // cubes each way, of the giraffe that sees it
const WOBBLES = 2.5; // per second

export class Picture {
  /** @param {WebGL2RenderingContext} gl @param {() => void} changed Called when `lost` has changed. */
  constructor(gl, changed) {
    this.lost = false; // a phone takes the graphics away when it is short of memory
    this.camera = new Camera();
    this.stage = new Stage(gl, () => this.refresh());
    /** @type {import("./messages.js").State} */
    this.state = {};
    /** @type {number[] | null} The pixel that a finger or the mouse is aiming at. */
    this.aim = null;
    this.dragging = false;
    /** @type {Map<string, Item>} Where each moving thing was last drawn. */
    this.drawn = new Map();
    /** @type {WeakMap<HTMLCanvasElement, string>} What each picture in the tray shows so far. */
    this.portrayed = new WeakMap();
    /** @type {Vector} */
    this.lift = [0, 0, 0];
    this.subject = "";
    this.painted = "";
    this.requested = false;
    this.paintedAt = 0;
    this.moving = false;
    addEventListener("resize", () => this.refresh());
    gl.canvas.addEventListener("webglcontextlost", (event) => {
      event.preventDefault(); // or else it would never be restored
      this.lost = true;
      changed();
    });
    gl.canvas.addEventListener("webglcontextrestored", () => {
      this.stage = new Stage(gl, () => this.refresh());
      this.portrayed = new WeakMap();
      this.lost = false;
      this.refresh();
      changed();
    });
  }

  /** @param {import("./messages.js").State} state */
  show(state) {
    this.state = state;
    const { view, hand, tray, lesson, party } = state;
    const pieces = [state.pieces0, state.pieces1, state.pieces2, state.pieces3];
    const seen = JSON.stringify([
      view,
      pieces,
      hand,
      tray,
      lesson,
      tray ? 0 : party?.seats,
      party?.phase,
      freePart(),
    ]);
    if (seen !== this.painted) this.refresh();
    this.painted = seen;
  }

  /** Paint in the next frame. Nothing is painted while nothing changes. */
  refresh() {
    if (this.requested) return;
    this.requested = true;
    requestAnimationFrame((now) => {
      let seconds = this.moving ? (now - this.paintedAt) / 1000 : 1 / 60;
      if (NO_GLIDING.matches) seconds = Infinity;
      this.paintedAt = now;
      this.requested = this.moving = false;
      if (!this.lost) this.paint(seconds);
      if (this.moving) this.refresh();
    });
  }

  /** @param {number} seconds */
  paint(seconds) {
    const { camera, state } = this;
    const { view, party } = state;
    if (!view || !party) {
      this.stage.paint([], camera);
      show(byId("tags"), null, () => []);
      return;
    }
    const building = party.seats[view.seat ?? -1]?.building ?? false;
    const subject = `${party.dealt} ${view.seat} ${building}`;
    if (subject !== this.subject) {
      this.subject = subject;
      this.drawn.clear();
      const up = building ? 40 : 18;
      camera.reset(party.flat ? 0 : 8, party.flat ? 90 : up, party.flat);
    }
    camera.bounds = view.bounds;
    camera.free = freePart();
    this.moving = camera.update(seconds, this.dragging);
    this.drawPortraits(party.flat);
    this.stage.paint(this.items(view, 1 - Math.exp(-EASE * seconds)), camera);
    this.placeTags(view, party);
    placeGuide(state.lesson ?? null, camera);
    showPlans(state, camera.quarter);
  }

  /** @param {boolean} flat */
  drawPortraits(flat) {
    const canvases = byId("tray").querySelectorAll("canvas");
    this.state.tray?.pieces.forEach(({ item }, number) => {
      const canvas = canvases[number];
      if (!canvas || this.portrayed.get(canvas) === String(item)) return;
      if (this.stage.portray(item, flat ? axesOf(0, 90) : axesOf(58, 32), canvas))
        this.portrayed.set(canvas, String(item));
    });
  }

  /** @param {import("./messages.js").View} view @param {number} share Of the way to each pose. */
  items(view, share) {
    const { state } = this;
    const [x, y, z] = this.camera.axes[2];
    const behindTheGiraffe = x > 1.2 * Math.abs(y) && z < 0.98;
    const swing = this.swing();
    /** @type {Item[]} */
    const items = view.scenery.map(([mesh, style, position, turn]) => {
      if (style !== "giraffe") return [mesh, style, position, turn];
      return [mesh, behindTheGiraffe ? "faded" : style, add(position, [TREMBLE * swing, 0, 0]), turn];
    });
    const before = this.drawn;
    this.drawn = new Map();
    const layers = [state.pieces0, state.pieces1, state.pieces2, state.pieces3];
    for (const { seat, offset } of view.places) {
      for (const [mesh, style, position, turn] of layers[seat] ?? []) {
        let key = `${seat} ${mesh}`;
        while (this.drawn.has(key)) key += "+"; // a box may have two pieces alike
        /** @type {Item} */
        const goal = [mesh, style, add(position, offset), turn];
        /** @type {Item} */
        const above = [mesh, style, add(goal[2], [0, 0, before.size ? FROM_ABOVE : 0]), turn];
        items.push(this.eased(key, before.get(key) ?? above, goal, share));
      }
    }
    this.drawn.set("table", view.scenery[0]); // so that a first piece comes down too
    if (state.hand?.held) items.push(this.heldItem(state.hand, state.hand.held, before.get("held"), share));
    items.push(...(state.tray?.marks ?? []));
    for (const [mesh, style, position, turn] of state.hand?.ghost ?? []) {
      items.push([mesh, style, position, rocked(turn, WOBBLE * swing)]);
    }
    return items;
  }

  /** It goes to and fro between minus and plus the ghost's danger. Where nothing may move, it leans. */
  swing() {
    const danger = this.state.hand?.danger ?? 0;
    if (NO_GLIDING.matches) return danger;
    this.moving ||= danger > 0;
    return danger * Math.sin((2 * Math.PI * WOBBLES * this.paintedAt) / 1000);
  }

  /** Under a finger the held piece follows at once, however late the host's answer with its ghost may be.
   * @param {import("./messages.js").Hand} hand @param {Item} held @param {Item | undefined} before @param {number} share
   */
  heldItem(hand, held, before, share) {
    const from = before?.[0] === held[0] ? before : held;
    this.lift = from === held ? hand.lift : towards(this.lift, hand.lift, share);
    if (!this.aim) return this.eased("held", from, held, share);
    this.moving ||= this.lift !== hand.lift;
    const position = add(this.camera.under(this.aim[0], this.aim[1], hand.anchor), this.lift);
    return this.eased(
      "held",
      [from[0], from[1], position, from[3]],
      [held[0], held[1], position, held[3]],
      share,
    );
  }

  /** @param {string} key @param {Item} from @param {Item} goal @param {number} share */
  eased(key, from, goal, share) {
    /** @type {Item} */
    const item = [goal[0], goal[1], towards(from[2], goal[2], share), turnedTowards(from[3], goal[3], share)];
    this.moving ||= item[2] !== goal[2] || item[3] !== goal[3];
    this.drawn.set(key, item);
    return item;
  }

  /** A name lies in front of each board, unless one is building on it.
   * @param {import("./messages.js").View} view @param {import("./messages.js").Party} party
   */
  placeTags(view, party) {
    const places = this.state.tray ? [] : view.places;
    const own = party.seats[this.state.you?.seat ?? -1];
    const seats = places.map(({ seat }) => party.seats[seat]);
    const marks = seats.map((seat) => (seat.crowned ? "crown" : seat.result[2] === "bad" && seat.result[0]));
    byId("tags").className = places.length > 2 && !party.flat ? "crowded" : "";
    show(byId("tags"), [seats.map((seat) => [seat.name, seat.face, seat === own]), marks], () =>
      seats.map((seat, n) => {
        const label = [
          face(seat.face),
          element("span", "name", nameOf(seat)),
          marks[n] !== false && icon(marks[n]),
        ];
        return element("div", "tag", inColourOf(seat, element("div", seat === own ? "own" : "", ...label)));
      }),
    );
    places.forEach(({ tag }, n) => {
      const [x, y] = this.camera.project(tag);
      /** @type {HTMLElement} */ (byId("tags").children[n]).style.transform = `translate(${x}px, ${y}px)`;
    });
  }
}

/** The layout keeps this part of the screen clear of every button and word. */
function freePart() {
  return byId("free").getBoundingClientRect();
}
