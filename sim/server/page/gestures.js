// What fingers, the mouse and the keys mean. It all ends in pointing and in moves, which the host judges.

import { byId } from "./dom.js";

const SLIP = 12; // pixels that a finger may move during a tap
const ABOVE_THE_FINGER = 64; // pixels from a finger up to what it aims at, so that it hides nothing

/** @typedef {"tap" | "choose" | "turn" | "carry" | "look"} Doing The second and third begin in the tray. */
/** @typedef {{x: number, y: number, fromX: number, fromY: number, does: Doing}} Touch */

export class Gestures {
  /** @param {import("./link.js").Link} link @param {import("./picture.js").Picture} picture */
  constructor(link, picture) {
    this.link = link;
    this.picture = picture;
    this.camera = picture.camera;
    /** @type {Map<number, Touch>} */
    this.touches = new Map();
    for (const surface of [byId("stage"), byId("tray")]) {
      surface.addEventListener("pointerdown", (event) => this.down(event, surface));
      surface.addEventListener("pointermove", (event) => this.move(event));
      surface.addEventListener("pointerup", (event) => this.up(event));
      surface.addEventListener("pointercancel", (event) => this.forget(event));
    }
    byId("stage").addEventListener("pointerleave", () => this.stopHovering());
    byId("stage").addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    addEventListener("keydown", (event) => this.key(event));
    // Safari zooms at a pinch whatever the page's head says, and a long press would open a menu.
    for (const name of ["gesturestart", "contextmenu"]) {
      byId("play").addEventListener(name, (event) => event.preventDefault());
    }
  }

  get holding() {
    return Boolean(this.link.state.hand?.held);
  }

  /** Where a ghost only shows if the piece fits, lifting the finger lays it. */
  get laysOnLifting() {
    const { party, you } = this.link.state;
    return Boolean(party?.flat || party?.seats[you?.seat ?? -1]?.easy);
  }

  /** @param {PointerEvent} event @param {HTMLElement} surface */
  down(event, surface) {
    const target = /** @type {HTMLElement} */ (event.target);
    const slot = target.closest("[data-piece]");
    if (!slot && (surface.id === "tray" || target.closest("button"))) return;
    if (event.button === 2 && this.holding) {
      this.link.send({ type: "turn", way: "next" });
      return;
    }
    surface.setPointerCapture(event.pointerId);
    const [x, y] = [event.clientX, event.clientY];
    /** @type {Touch} */
    const begun = { x, y, fromX: x, fromY: y, does: "tap" };
    this.touches.set(event.pointerId, begun);
    if (slot?.classList.contains("chosen")) {
      begun.does = "turn"; // unless it is dragged out as it lies
    } else if (slot) {
      begun.does = "choose";
      this.link.send({ type: "choose", piece: Number(slot.getAttribute("data-piece")) });
    } else if (this.touches.size > 1 && !this.picture.dragging) {
      for (const touch of this.touches.values()) touch.does = "look";
    }
  }

  /** @param {PointerEvent} event */
  move(event) {
    const touch = this.touches.get(event.pointerId);
    if (!touch) {
      if (event.pointerType === "mouse" && this.holding && !overTheTray(event)) this.aim(event);
      return;
    }
    const [x, y] = [event.clientX, event.clientY];
    if (touch.does === "tap" && Math.hypot(x - touch.fromX, y - touch.fromY) > SLIP)
      this.beginDrag(touch, event);
    if (["choose", "turn"].includes(touch.does) && !overTheTray(event)) touch.does = "carry";
    if (touch.does === "carry") {
      this.picture.dragging = true;
      this.aim(event);
    } else if (touch.does === "look") {
      this.look(touch, x, y);
    }
    Object.assign(touch, { x, y });
  }

  /** @param {Touch} touch @param {PointerEvent} event */
  beginDrag(touch, event) {
    const { party, tray } = this.link.state;
    if (this.picture.dragging) {
      touch.does = "look";
    } else if (party?.flat && tray) {
      if (!this.holding) this.link.send({ type: "take", ...this.camera.ray(touch.fromX, touch.fromY) });
      touch.does = "carry";
    } else {
      touch.does = this.holding && event.pointerType !== "mouse" ? "carry" : "look";
    }
  }

  /** @param {PointerEvent} event */
  aim(event) {
    const y = event.clientY - (event.pointerType === "touch" ? ABOVE_THE_FINGER : 0);
    this.picture.aim = [event.clientX, y];
    this.link.point(this.camera.ray(event.clientX, y));
    this.picture.refresh();
  }

  /** One finger or two walk around the table, and two that spread come closer.
   * @param {Touch} touch @param {number} x @param {number} y
   */
  look(touch, x, y) {
    if (this.picture.dragging) return;
    const other = [...this.touches.values()].find((one) => one !== touch);
    this.camera.orbit((x - touch.x) / this.touches.size, (y - touch.y) / this.touches.size);
    if (other) {
      const before = Math.hypot(touch.x - other.x, touch.y - other.y);
      this.camera.magnify(Math.hypot(x - other.x, y - other.y) / Math.max(before, 1));
    }
    this.picture.refresh();
  }

  /** @param {PointerEvent} event */
  up(event) {
    const does = this.touches.get(event.pointerId)?.does;
    const { tray } = this.link.state;
    this.forget(event);
    const mouse = event.pointerType === "mouse";
    if (!tray) return;
    if (does === "carry" && overTheTray(event)) {
      this.link.send({ type: "back" });
    } else if (does === "carry" && (mouse || this.laysOnLifting)) {
      this.link.send({ type: "lay" });
    } else if (does === "turn" && tray.chosen !== null) {
      this.link.send({ type: "choose", piece: tray.chosen });
    } else if (does === "tap" && this.picture.dragging) {
      this.link.send({ type: "turn", way: "next" }); // by a second finger, while the first carries it
    } else if (does === "tap" && mouse && this.holding) {
      this.link.send({ type: "lay" });
    } else if (does === "tap") {
      this.link.send({ type: "tap", ...this.camera.ray(event.clientX, event.clientY) });
    }
  }

  /** @param {PointerEvent} event */
  forget(event) {
    this.touches.delete(event.pointerId);
    this.picture.dragging = [...this.touches.values()].some((touch) => touch.does === "carry");
    this.stopHovering();
  }

  stopHovering() {
    if (this.picture.dragging) return;
    this.picture.aim = null;
    this.picture.refresh();
  }

  /** @param {WheelEvent} event */
  wheel(event) {
    event.preventDefault();
    this.camera.magnify(event.deltaY < 0 ? 1.08 : 1 / 1.08);
    this.picture.refresh();
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const onAButton = event.target instanceof HTMLButtonElement && [" ", "Enter"].includes(event.key);
    const { tray, party } = this.link.state;
    if (!tray || onAButton || event.ctrlKey || event.metaKey || event.repeat) return;
    /** @type {Record<string, Parameters<import("./messages.js").Send>[0]>} */
    const moves = {
      " ": { type: "turn", way: "next" },
      r: { type: "turn", way: "z" },
      f: { type: "turn", way: party?.flat ? "flip" : this.camera.left },
      Enter: { type: "lay" },
      Escape: { type: "back" },
      i: { type: "hint" },
    };
    // A key also counts by its place, for French digits need Shift, and Russian keys have other letters.
    const place = event.code.replace(/^(Digit|Numpad|Key)/, "").toLowerCase();
    const move = moves[event.key] ?? moves[place];
    if (/^[1-9]$/.test(place)) this.link.send({ type: "choose", piece: Number(place) - 1 });
    else if (move) this.link.send(move);
  }
}

/** @param {PointerEvent} event */
function overTheTray({ clientX, clientY }) {
  const { left, right, top, bottom } = byId("tray").getBoundingClientRect();
  return left <= clientX && clientX <= right && top <= clientY && clientY <= bottom;
}
