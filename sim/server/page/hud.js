// All around the picture during a round: the players, the sand, the tray, the buttons and the results.

import { button, byId, element, face, icon, instant, picture, show } from "./dom.js";
import { askIfDone } from "./popups.js";
import { muted, toggleSound } from "./sounds.js";
import { _, nameOf } from "./words.js";

/** @typedef {import("./messages.js").Party} Party */
/** @typedef {import("./messages.js").Saying} Saying */
/** @typedef {import("./messages.js").Seat} Seat */
/** @typedef {import("./messages.js").Tray} Tray */

const HURRY = 10; // seconds
const PORTRAIT_PIXELS = 192;

/** @param {Party} party @param {Seat} seat */
export function faceOf(party, seat) {
  if (party.phase === "winners") return face(seat.face, seat.wins ? "cheer" : "watch");
  if (party.phase === "measure") return face(seat.face, seat.points ? "cheer" : "wince");
  if (seat.falling) return face(seat.face, "wince");
  return face(seat.face, seat.filled && !seat.building ? "cheer" : "watch");
}

/** @param {Party} party */
export function prize(party) {
  return icon(party.flat ? "card" : "gem");
}

/** @param {Seat} seat @param {HTMLElement} made */
function inColourOf(seat, made) {
  made.style.setProperty("--seat", seat.colour);
  return made;
}

/**
 * @param {Seat} seat @param {Seat | null} own @param {Node} image @param {string} text
 * @param {import("./dom.js").Child[]} more
 */
export function seatRow(seat, own, image, text, ...more) {
  const words = element("span", "words", element("b", "", nameOf(seat)), text);
  const classes = `result${seat === own ? " own" : ""}${seat.away ? " away" : ""}${seat.wins ? " wins" : ""}`;
  return inColourOf(seat, element("div", classes, image, words, ...more));
}

export class Hud {
  /**
   * @param {import("./link.js").Link} link @param {import("./picture.js").Picture} view
   * @param {import("./joining.js").Joining} joining @param {() => void} changed
   */
  constructor(link, view, joining, changed) {
    this.link = link;
    this.picture = view;
    this.joining = joining;
    this.changed = changed;
  }

  /** @param {Party} party */
  show(party) {
    const { you, tray, sand, view, words } = this.link.state;
    const own = party.seats[you?.seat ?? -1] ?? null;
    byId("play").className = tray ? "building" : party.phase;
    this.showSeats(party, own, view?.seat ?? null);
    this.showSand(party, sand ?? null);
    this.showCorner(party, own, tray ?? null);
    this.showPrompt(words?.prompt ?? null);
    this.showCall(party, own, words?.call ?? null);
    this.showResults(party, own);
    if (tray && own) {
      this.showActions(party, own, tray);
      this.showTray(tray);
    }
  }

  /** @param {Party} party @param {Seat | null} own @param {number | null} seen */
  showSeats(party, own, seen) {
    const facts = party.seats.map((seat) => ({ ...seat, laid: 0, height: 0, status: seat.status[0] }));
    show(byId("seats"), [facts, own?.colour, party.phase, seen], () =>
      party.seats.map((seat, number) => {
        const made = element(
          "button",
          `seat${seat === own ? " own" : ""}${seat.away ? " away" : ""}`,
          faceOf(party, seat),
          element("span", "name", nameOf(seat)),
          element("span", "score", prize(party), String(seat.score)),
          element("span", "badge", icon(seat.status[0])),
        );
        made.onclick = () => this.link.send({ type: "look", seat: number === seen ? null : number });
        return inColourOf(seat, made);
      }),
    );
  }

  /** @param {Party} party @param {{left: number, whole: number} | null} sand */
  showSand(party, sand) {
    const glass = byId("sand");
    glass.classList.toggle("hurry", sand !== null && sand.left <= HURRY);
    glass.style.setProperty("--left", String(sand ? sand.left / sand.whole : 0));
    show(glass, [sand?.left, party.round, party.rounds, party.flat], () => [
      sand &&
        element("div", "dial", icon(party.flat ? "clock" : "hourglass"), element("b", "", String(sand.left))),
      element("div", "round", `${party.round} / ${party.rounds}`),
    ]);
  }

  /** @param {Party} party @param {Seat | null} own @param {Tray | null} tray */
  showCorner(party, own, tray) {
    const hint = tray?.hints === 0 ? null : () => this.link.send({ type: "hint" });
    const stop = () => askIfDone(this.link, party.flat);
    const sound = () => {
      toggleSound();
      this.changed();
    };
    const facts = [Boolean(tray), tray?.hints, party.flat, muted(), own?.state, this.joining.offered(party)];
    show(byId("corner"), facts, () => [
      tray && (party.flat ? button(icon("flag"), _("Give up"), stop) : button(icon("done"), _("Done"), stop)),
      tray && button(icon("hint"), _("Hint"), hint),
      this.joining.wayIn(party, own, "primary"),
      button(icon(muted() ? "muted" : "sound"), _("Sound"), sound, "small"),
      own && this.joining.wayOut("small"),
    ]);
  }

  /** @param {Saying | null} prompt */
  showPrompt(prompt) {
    show(byId("prompt"), prompt, () => [
      prompt && element("div", `pill ${prompt[2]}`, icon(prompt[0]), element("span", "", prompt[1])),
    ]);
  }

  /** @param {Party} party @param {Seat | null} own @param {Saying | null} call */
  showCall(party, own, call) {
    const caller = party.phase === "build" ? party.seats[party.caller ?? -1] : undefined;
    const dealing = party.phase === "deal";
    show(byId("call"), [dealing, dealing && party.wait, call, caller?.name], () => {
      const title = picture("title.svg", "title");
      if (dealing) return [element("div", "count", party.wait ? String(party.wait) : title)];
      if (call?.[0] === "title") return [element("div", "shout", title)];
      if (call) return [element("div", "shout", icon(call[0]), element("div", `pill ${call[2]}`, call[1]))];
      if (!caller || caller === own) return [];
      const who = element("div", "pill", face(caller.face, "cheer"), element("span", "", nameOf(caller)));
      return [element("div", "shout aside", title, who)];
    });
  }

  /** @param {Party} party @param {Seat} own @param {Tray} tray */
  showActions(party, own, tray) {
    const holding = tray.chosen !== null;
    const fits = holding && Boolean(this.link.state.hand?.ghost.length);
    /** @param {string} name @param {string} text @param {() => Parameters<import("./messages.js").Send>[0]} move */
    const action = (name, text, move, classes = "") =>
      instant(button(icon(name), text, () => this.link.send(move()), classes));
    /** @param {string} name @param {string} text @param {() => string} way */
    const turning = (name, text, way) => action(name, text, () => ({ type: "turn", way: way() }));
    show(byId("actions"), [own.easy, party.flat], () => {
      let turns = [
        turning("spin", _("Spin"), () => "z"),
        turning("tip", _("Tip over"), () => this.picture.camera.left),
      ];
      if (party.flat)
        turns = [turning("turn", _("Turn"), () => "next"), turning("flip", _("Flip"), () => "flip")];
      if (own.easy) turns = [turning("easy", _("Another way"), () => "next")];
      return [
        action("put-back", _("Put back"), () => ({ type: "back" })),
        ...turns,
        action("lower", _("Lay it"), () => ({ type: "lay" }), "primary"),
      ];
    });
    for (const one of byId("actions").querySelectorAll("button")) one.disabled = !holding;
    byId("actions").classList.toggle("fits", fits);
  }

  /** @param {Tray} tray */
  showTray(tray) {
    const parent = byId("tray");
    parent.style.setProperty("--half", String(Math.ceil(tray.pieces.length / 2)));
    const names = tray.pieces.map((piece) => piece.name);
    show(parent, names, () => {
      return names.map((name, number) => {
        const canvas = Object.assign(element("canvas", ""), {
          width: PORTRAIT_PIXELS,
          height: PORTRAIT_PIXELS,
        });
        const slot = element("div", "slot", canvas);
        slot.setAttribute("data-piece", String(number));
        slot.setAttribute("role", "button");
        slot.setAttribute("aria-label", name);
        return slot;
      });
    });
    tray.pieces.forEach(({ spare }, number) => {
      const slot = parent.children[number];
      slot.classList.toggle("gone", !spare);
      slot.classList.toggle("chosen", number === tray.chosen);
    });
  }

  /** @param {Party} party @param {Seat | null} own */
  showResults(party, own) {
    const measuring = party.phase === "measure";
    const facts = party.seats.map((seat) => [seat.name, seat.points, seat.status, seat === own]);
    show(byId("results"), measuring && [facts, own?.ready, party.last], () => {
      if (!measuring) return [];
      const rows = party.seats.map((seat) =>
        seatRow(seat, own, faceOf(party, seat), seat.status[1], prizes(party, seat.points)),
      );
      const onward = party.last ? _("Who has won?") : _("Next round");
      return [...rows, own && readyButton(own, party.last ? "trophy" : "next", onward, this.link)];
    });
  }
}

/** @param {Seat} own @param {string} name @param {string} text @param {import("./link.js").Link} link */
export function readyButton(own, name, text, link) {
  const toggle = () => link.send({ type: "ready", ready: !own.ready });
  const made = own.ready
    ? button(icon("hourglass"), _("Waiting for the others"), toggle, "wide")
    : button(icon(name), text, toggle, "wide primary");
  made.append(element("b", "wait"));
  return made;
}

/** @param {Party} party */
export function showWait(party) {
  for (const place of document.querySelectorAll(".wait")) place.textContent = String(party.wait ?? "");
}

/** @param {Party} party @param {number} count */
function prizes(party, count) {
  return element("span", "prizes", ...Array.from({ length: count }, () => prize(party)));
}
