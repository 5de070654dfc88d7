// All around the picture during a round: the players, the sand, the prompt, the tray and the buttons.

import { button, byId, element, face, icon, instant, picture, pill, show } from "./dom.js";
import { askIfDone } from "./popups.js";
import { showResults, whoWins } from "./results.js";
import { faceOf, inColourOf, looking, prize, stars } from "./seats.js";
import { muted, toggleSound } from "./sounds.js";
import { _, nameOf } from "./words.js";

/** @typedef {import("./messages.js").Party} Party */
/** @typedef {import("./messages.js").Saying} Saying */
/** @typedef {import("./messages.js").Seat} Seat */
/** @typedef {import("./messages.js").Tray} Tray */

const HURRY = 10; // seconds
const PORTRAIT_PIXELS = 192;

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
    const over = ["measure", "winners"].includes(party.phase);
    byId("play").className = tray ? "building" : over ? "over" : "";
    byId("stage").className = party.flat || view?.seat === null ? "broad" : "tall";
    this.showSeats(party, own, view?.seat ?? null);
    this.showSand(party, sand ?? null);
    this.showCorner(party, own, tray ?? null);
    this.showPrompt(party.phase === "winners" ? whoWins(party, own) : (words?.prompt ?? null));
    this.showCall(party, own, words?.call ?? null);
    showResults(over, party, own, this.link);
    if (tray && own) {
      this.showActions(party, own, tray);
      this.showTray(tray);
    }
  }

  /** @param {Party} party @param {Seat | null} own @param {number | null} seen */
  showSeats(party, own, seen) {
    const facts = party.seats.map((seat) => ({
      ...seat,
      laid: 0,
      height: 0,
      result: 0,
      status: seat.status[0],
    }));
    show(byId("seats"), [facts, own?.colour, party.phase, party.solo, seen], () =>
      party.seats.map((seat, number) => {
        const made = element(
          "button",
          `seat${seat === own ? " own" : ""}${seat.away ? " away" : ""}`,
          faceOf(party, seat),
          element("span", "name", nameOf(seat)),
          party.solo ? stars(party.solo.stars) : element("span", "score", prize(party), String(seat.score)),
          !party.solo && element("span", "badge", icon(seat.status[0])),
        );
        return looking(inColourOf(seat, made), number, this.link);
      }),
    );
  }

  /** @param {Party} party @param {{left: number, whole: number} | null} sand */
  showSand(party, sand) {
    const glass = byId("sand");
    glass.classList.toggle("hurry", sand !== null && sand.left <= HURRY);
    glass.style.setProperty("--left", String(sand ? sand.left / sand.whole : 0));
    const round = !party.solo && party.phase !== "winners" && `${party.round} / ${party.rounds}`;
    show(glass, [sand?.left, round, party.flat], () => [
      sand &&
        element("div", "dial", icon(party.flat ? "clock" : "hourglass"), element("b", "", String(sand.left))),
      round && element("div", "round", round),
    ]);
  }

  /** @param {Party} party @param {Seat | null} own @param {Tray | null} tray */
  showCorner(party, own, tray) {
    const offersHints = tray?.hints !== 0 && !this.link.state.lesson;
    const hint = offersHints ? () => this.link.send({ type: "hint" }) : null;
    const stop = () => askIfDone(this.link, party.flat);
    const sound = () => {
      toggleSound();
      this.changed();
    };
    const way = [own?.state, this.joining.offered(party), Boolean(party.solo)];
    show(byId("corner"), [Boolean(tray), offersHints, party.flat, muted(), way], () => [
      tray && (party.flat ? button(icon("flag"), _("Give up"), stop) : button(icon("done"), _("Done"), stop)),
      tray && button(icon("hint"), _("Hint"), hint),
      this.joining.wayIn(party, own, "primary"),
      muted()
        ? button(icon("muted"), _("Sound on"), sound, "small")
        : button(icon("sound"), _("Sound off"), sound, "small"),
      own && this.joining.wayOut("small"),
    ]);
  }

  /** @param {Saying | null} prompt */
  showPrompt(prompt) {
    show(byId("prompt"), prompt, () => [prompt && pill(prompt)]);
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
    const { hand } = this.link.state;
    const sweeping = tray.sweep && !holding;
    /** @param {string} name @param {string} text @param {() => Parameters<import("./messages.js").Send>[0]} move */
    const action = (name, text, move, classes = "") =>
      instant(button(icon(name), text, () => this.link.send(move()), classes));
    /** @param {string} name @param {string} text @param {() => string} way */
    const turning = (name, text, way) => action(name, text, () => ({ type: "turn", way: way() }));
    show(byId("actions"), [own.easy, party.flat, sweeping], () => {
      if (sweeping) return [action("broom", _("Sweep up"), () => ({ type: "sweep" }), "sweep")];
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
    for (const one of byId("actions").querySelectorAll("button")) {
      one.disabled = one.matches(".primary") ? !hand?.ghost.length : !(holding || sweeping);
    }
    byId("actions").className = hand?.danger === 1 ? "doomed" : hand?.worrying ? "risky" : "";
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
}
