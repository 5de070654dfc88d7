// All around the picture during a round: the players, the sand, the tray, the buttons and the results.

import { button, byId, element, face, icon, instant, picture, show } from "./dom.js";
import { muted, toggleSound } from "./sounds.js";
import { _, nameOf, ngettext } from "./words.js";

/** @typedef {import("./messages.js").Party} Party */
/** @typedef {import("./messages.js").Seat} Seat */
/** @typedef {import("./messages.js").Tray} Tray */

const HURRY = 10; // seconds
const NOTICE = 3000; // ms for which a refusal shows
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
export function inColourOf(seat, made) {
  made.style.setProperty("--seat", seat.colour);
  return made;
}

export class Hud {
  /** @param {import("./link.js").Link} link @param {import("./picture.js").Picture} view @param {() => void} changed */
  constructor(link, view, changed) {
    this.link = link;
    this.picture = view;
    this.changed = changed;
    this.asking = false; // whether the player really wants to stop
    /** @type {number | null} */
    this.refusals = null;
    this.noticeEnds = 0;
    /** @type {Map<HTMLCanvasElement, string>} What each picture in the tray shows. */
    this.portrayed = new Map();
  }

  /** @param {Party} party */
  show(party) {
    const { you, tray, sand, view } = this.link.state;
    const own = party.seats[you?.seat ?? -1] ?? null;
    byId("play").className = tray ? "building" : party.phase;
    this.showSeats(party, own, view?.seat ?? null);
    this.showSand(party, sand ?? null);
    this.showCorner(party, tray ?? null);
    this.showPrompt(party, own, tray ?? null);
    this.showCall(party, own);
    this.showResults(party, own);
    this.showQuestion(party.flat, Boolean(tray));
    if (!tray) this.refusals = null;
    if (tray && own) {
      this.showActions(party, own, tray);
      this.showTray(tray);
    }
  }

  /** @param {Party} party @param {Seat | null} own @param {number | null} seen */
  showSeats(party, own, seen) {
    const facts = party.seats.map((seat) => ({ ...seat, laid: 0, height: 0, own: seat === own }));
    show(byId("seats"), [facts, party.phase, seen], () =>
      party.seats.map((seat, number) => {
        const badge = badgeOf(party, seat);
        const made = element(
          "button",
          `seat${seat === own ? " own" : ""}${seat.away ? " away" : ""}`,
          faceOf(party, seat),
          element("span", "name", nameOf(seat)),
          element("span", "score", prize(party), String(seat.score)),
          badge !== "" && element("span", "badge", icon(badge)),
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

  /** @param {Party} party @param {Tray | null} tray */
  showCorner(party, tray) {
    const hint = tray?.hints === 0 ? null : () => this.link.send({ type: "hint" });
    const stop = () => this.ask(true);
    const sound = () => {
      toggleSound();
      this.changed();
    };
    show(byId("corner"), [Boolean(tray), tray?.hints, party.flat, muted()], () => [
      tray && (party.flat ? button(icon("flag"), _("Give up"), stop) : button(icon("done"), _("Done"), stop)),
      tray && button(icon("hint"), _("Hint"), hint),
      button(icon(muted() ? "muted" : "sound"), _("Sound"), sound, "small"),
    ]);
  }

  /** @param {boolean} asking */
  ask(asking) {
    this.asking = asking;
    this.changed();
  }

  /** @param {boolean} flat @param {boolean} building */
  showQuestion(flat, building) {
    this.asking &&= building;
    const yes = () => {
      this.link.send({ type: "done" });
      this.ask(false);
    };
    show(byId("question"), this.asking, () => [
      this.asking &&
        element(
          "div",
          "card",
          element("h1", "", flat ? _("Give up this card?") : _("Is your tower finished?")),
          element(
            "div",
            "row",
            button(icon(flat ? "mini" : "junior"), _("Not yet"), () => this.ask(false), "large"),
            button(icon(flat ? "flag" : "done"), _("Yes"), yes, "large primary"),
          ),
        ),
    ]);
  }

  /** @param {Party} party @param {Seat | null} own @param {Tray | null} tray */
  showPrompt(party, own, tray) {
    if (tray && tray.refused[0] !== this.refusals) {
      if (this.refusals !== null) this.noticeEnds = performance.now() + NOTICE;
      this.refusals = tray.refused[0];
      setTimeout(this.changed, NOTICE + 10);
    }
    /** @type {string[]} */
    let prompt = [];
    if (tray?.hint && tray.chosen === null) prompt = ["hint", hintWords(tray.hint)];
    else if (tray && performance.now() < this.noticeEnds) prompt = ["warning", refusalWords(tray.refused[1])];
    else if (tray && own) prompt = advice(party, own, tray);
    else if (own?.bot) prompt = ["computer", _("The computer is playing for you.")];
    else if (own && party.phase === "build" && !own.building)
      prompt = ["eye", _("The others are still playing.")];
    const gems = prompt[0] === "up" && tray ? tray.gems : 0;
    show(byId("prompt"), [prompt, gems], () => [
      prompt.length > 0 &&
        element(
          "div",
          `pill ${prompt[0]}`,
          icon(prompt[0]),
          element("span", "", prompt[1]),
          prizes(party, gems),
        ),
    ]);
  }

  /** @param {Party} party @param {Seat | null} own */
  showCall(party, own) {
    const caller = party.phase === "build" ? party.seats[party.caller ?? -1] : undefined;
    const stopped = party.phase === "stop" && !party.flat;
    show(
      byId("call"),
      [party.phase === "deal", party.phase === "deal" && party.wait, stopped, caller?.name],
      () => {
        if (party.phase === "deal") {
          return [element("div", "count", party.wait ? String(party.wait) : picture("title.svg", "title"))];
        }
        if (stopped) return [element("div", "shout", icon("stop"))];
        if (!caller) return [];
        const who = element("div", "pill", face(caller.face, "cheer"), element("span", "", nameOf(caller)));
        return [element("div", `shout${caller === own ? "" : " aside"}`, picture("title.svg", "title"), who)];
      },
    );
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
      this.portrayed.clear();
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
    tray.pieces.forEach(({ item, spare }, number) => {
      const slot = parent.children[number];
      const canvas = /** @type {HTMLCanvasElement} */ (slot.firstChild);
      slot.classList.toggle("gone", !spare);
      slot.classList.toggle("chosen", number === tray.chosen);
      if (this.portrayed.get(canvas) !== String(item)) this.picture.portraits.set(canvas, item);
      this.portrayed.set(canvas, String(item));
    });
  }

  /** @param {Party} party @param {Seat | null} own */
  showResults(party, own) {
    const measuring = party.phase === "measure";
    const facts = party.seats.map((seat) => [seat.name, seat.points, seat.height, seat === own]);
    show(byId("results"), measuring && [facts, own?.ready, party.last], () => {
      if (!measuring) return [];
      const rows = party.seats.map((seat, number) => {
        const words = element(
          "span",
          "words",
          element("b", "", nameOf(seat)),
          resultWords(party, seat, number),
        );
        const row = element("div", `result${seat === own ? " own" : ""}`, faceOf(party, seat), words);
        row.append(prizes(party, seat.points));
        return inColourOf(seat, row);
      });
      const onward = party.last ? _("Who has won?") : _("Next round");
      return [...rows, own && readyButton(own, party.last ? "trophy" : "next", onward, this.link)];
    });
    showWait(party);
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

/** @param {Party} party @param {Seat} seat */
function badgeOf(party, seat) {
  if (seat.away) return "no-wifi";
  if (seat.ready || (party.phase === "build" && !seat.building)) return "done";
  return "";
}

/** @param {Party} party @param {Seat} seat @param {number} number */
function resultWords(party, seat, number) {
  if (party.flat && party.caller === number) return _("Ubongo!");
  if (party.flat) return seat.filled ? _("Filled in time") : _("Not filled");
  return seat.filled ? ngettext("{n} cube high", "{n} cubes high", seat.height) : _("Wrong base");
}

/** @param {Party} party @param {Seat} own @param {Tray} tray */
function advice(party, own, tray) {
  if (own.falling) return ["fallen", _("Oops! Build it again.")];
  if (own.filled) return ["up", _("Build higher!")];
  if (own.laid === 0 && tray.chosen === null) return ["drag", _("Drag a piece onto the white squares.")];
  if (tray.chosen !== null && own.laid < 2) return ["tap", _("Tap the piece to turn it.")];
  if (tray.marks.some((mark) => mark[1] === "mark"))
    return ["warning", _("A piece sticks out. Tap it to take it.")];
  if (own.adult) return ["board", _("Fill the white squares two cubes high.")];
  return [party.flat ? "card" : "board", _("Fill all the white squares.")];
}

/** @param {Tray["hint"]} hint */
function hintWords(hint) {
  if (hint === "thinking") return _("Thinking of a hint…");
  if (hint === "lay") return _("This piece fits here. Tap it!");
  if (hint === "take") return _("The pink piece must come off. Tap it!");
  if (hint === "done") return _("Stand long pieces on end, with their weight in the middle.");
  return _("No hint was found.");
}

/** @param {string} reason */
function refusalWords(reason) {
  if (reason === "take") return _("Take off the pieces above it first.");
  if (reason === "choose") return _("That piece is in your tower.");
  return _("It does not fit there. Turn it, or move it.");
}
