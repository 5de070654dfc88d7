// Getting a seat and giving it up: the code, the form, and the seats of those who are away.

import { button, element, face, icon, picture, show, toggle } from "./dom.js";
import { recall, remember } from "./memory.js";
import { askIfLeaving } from "./popups.js";
import { _, nameOf } from "./words.js";

/** @typedef {import("./messages.js").Party} Party */
/** @typedef {import("./messages.js").Seat} Seat */

const CODE_DIGITS = 6;
const NAME_LETTERS = 24;
const DRAFT_GAP = 250; // ms

/** @param {string} problem @param {(code: string) => void} enter */
export function codeForm(problem, enter) {
  const field = Object.assign(element("input", "code"), { inputMode: "numeric", autocomplete: "off" });
  field.setAttribute("aria-label", _("Code"));
  field.oninput = () => {
    const digits = field.value.replace(/\D/g, "");
    if (digits.length === CODE_DIGITS) enter(digits);
  };
  return [
    picture("title.svg", "title"),
    element("h1", "", _("Type the code from the computer's screen")),
    field,
    problem !== "" && element("p", "problem", problem),
  ];
}

/** What this page's person has chosen so far, and whether they only watch. */
export class Joining {
  /** @param {import("./link.js").Link} link @param {() => void} changed */
  constructor(link, changed) {
    this.link = link;
    this.changed = changed;
    this.watching = recall("watching") !== "" && recall("watching") === location.hash;
    this.choices = {
      face: recall("face"),
      adult: recall("adult") === "true",
      easy: recall("easy") === "true",
      handicap: false,
    };
    this.announced = false; // whether this lobby has heard of this person
    /** @type {{wish: Record<string, unknown>, socket: WebSocket | null} | null} */
    this.unanswered = null;
    this.draftTimer = 0;
    this.field = Object.assign(element("input", ""), { maxLength: NAME_LETTERS, autocomplete: "off" });
    this.field.value = recall("name");
    this.field.oninput = () => this.draftSoon();
    this.field.onkeydown = (event) => {
      if (event.key === "Enter") this.field.blur();
    };
    // These are redrawn one by one, because a field that leaves the page loses the focus.
    this.absent = element("div", "absent");
    this.faces = element("div", "faces");
    this.options = element("div", "row");
  }

  /** An open form keeps a seat. It asks by itself only once, so a forgotten phone holds up no game. */
  announce() {
    const { party, you } = this.link.state;
    this.followUp();
    if (!this.link.online || party?.phase !== "lobby" || this.watching) this.announced = false;
    else if (you?.seat !== null) this.announced = true;
    else if (!this.announced) this.draft();
  }

  /** A connection may be dead for some seconds before that shows, so a wish for a seat is made again. */
  followUp() {
    const { online, socket, state } = this.link;
    if (!this.unanswered || !online) return;
    if (state.you?.seat !== null || state.refused) this.unanswered = null;
    else if (this.unanswered.socket !== socket) this.askForASeat(this.unanswered.wish);
  }

  /** @param {Record<string, unknown>} wish */
  askForASeat(wish) {
    this.cancelDraft();
    this.announced = true;
    this.unanswered = { wish, socket: this.link.socket };
    this.link.send({ type: "join", ...wish });
  }

  draftSoon() {
    this.draftTimer ||= setTimeout(() => this.draft(), DRAFT_GAP);
  }

  draft() {
    this.cancelDraft();
    const { party, you } = this.link.state;
    if (party?.phase !== "lobby" || you?.seat !== null) return;
    // Seats that are all kept under a name hold the start anyway, and a draft would hide one of the names.
    const kept = party.seats.filter((seat) => seat.state === "free");
    if (you.choosing === null && (!party.room || (kept.length && kept.every((seat) => seat.name)))) return;
    this.announced = true;
    this.settleFace(party);
    this.link.send({ type: "join", name: this.name, ...this.choices, draft: true });
  }

  cancelDraft() {
    clearTimeout(this.draftTimer);
    this.draftTimer = 0;
  }

  get name() {
    return this.field.value.trim() || animalName(this.choices.face);
  }

  join() {
    remember("name", this.field.value.trim());
    for (const [key, value] of Object.entries(this.choices)) remember(key, String(value));
    this.askForASeat({ name: this.name, ...this.choices });
  }

  /** Play on as the person of that seat. @param {Party} party @param {Seat} seat */
  take(party, seat) {
    const { name, face, adult, easy, handicap } = seat;
    this.askForASeat({ seat: party.seats.indexOf(seat), name, face, adult, easy, handicap });
  }

  /** Open the form again. @param {Seat} own */
  change({ name, face, adult, easy, handicap }) {
    this.choices = { face, adult, easy, handicap };
    this.field.value = name === animalName(face) ? "" : name;
    this.link.send({ type: "leave" });
    this.watch(false);
  }

  /** @param {boolean} watching */
  watch(watching) {
    this.cancelDraft();
    this.unanswered = null;
    if (watching) this.link.send({ type: "watch" });
    this.watching = watching;
    remember("watching", watching ? location.hash : "");
    this.changed();
  }

  /** @param {Partial<Joining["choices"]>} choices */
  choose(choices) {
    Object.assign(this.choices, choices);
    this.draftSoon();
    this.changed();
  }

  /** Choose a face that nobody else has, if need be. Gives all such faces. @param {Party} party */
  settleFace(party) {
    const own = party.seats[this.link.state.you?.choosing ?? -1];
    const others = party.seats.filter((seat) => seat !== own && seat.state !== "free");
    const free = party.faces.filter((name) => others.every((seat) => seat.face !== name));
    if (!free.includes(this.choices.face))
      this.choices.face = own?.face ?? free[Math.floor(Math.random() * free.length)];
    return free;
  }

  /** Whether there is a seat for a watcher. @param {Party} party */
  offered(party) {
    return party.room || party.seats.some((seat) => seat.open);
  }

  /** For a watcher, and for someone whose seat the computer plays.
   * @param {Party} party @param {Seat | null} own @param {string} classes
   */
  wayIn(party, own, classes) {
    if (own) return own.bot && button(icon("person"), _("Play myself"), () => this.take(party, own), classes);
    return this.offered(party) && button(icon("play"), _("Play"), () => this.watch(false), classes);
  }

  /** @param {string} classes */
  wayOut(classes) {
    const { party } = this.link.state;
    if (party?.solo) {
      const end = () => this.link.send({ type: "board", which: "end" });
      const ask = () => (this.link.state.tray ? askIfLeaving(this.link, end) : end());
      return button(icon("home"), _("Back to the table"), ask, classes);
    }
    const ask = () => askIfLeaving(this.link, () => this.watch(true));
    return button(icon("exit"), _("Leave the game"), ask, classes);
  }

  /** Instead of the form, while nobody new can join. @param {Party} party @param {string} reason */
  closed(party, reason) {
    const advice = _("Tap a name to play in that seat.");
    return [
      picture("title.svg", "title"),
      this.offered(party) ? this.absent : element("h2", "", reason),
      this.offered(party) && element("p", "", advice),
      button(icon("eye"), _("Just watch"), () => this.watch(true), "wide"),
    ];
  }

  form() {
    this.field.placeholder = _("Your name");
    this.field.setAttribute("aria-label", _("Your name"));
    const play = button(icon("play"), _("Play"), () => this.join(), "wide primary");
    const watch = button(icon("eye"), _("Just watch"), () => this.watch(true), "wide");
    return [
      element("div", "half", picture("title.svg", "title"), this.absent, this.field, this.faces),
      element("div", "half", this.options, play, watch),
    ];
  }

  /** The parts of both sheets that change with the table. @param {Party} party */
  update(party) {
    const absent = party.seats.filter((seat) => seat.open && seat.name);
    const facts = party.seats.map((seat) => absent.includes(seat) && [seat.name, seat.face]);
    show(this.absent, facts, () => {
      const seats = absent.map((seat) => button(face(seat.face), nameOf(seat), () => this.take(party, seat)));
      return seats.length ? [element("h2", "", _("Who are you?")), element("div", "row", ...seats)] : [];
    });
    const free = this.settleFace(party);
    show(this.faces, [free, this.choices.face], () =>
      party.faces.map((name) => {
        const chosen = name === this.choices.face;
        const choose = free.includes(name) ? () => this.choose({ face: name }) : null;
        return toggle(face(name, chosen ? "cheer" : "watch"), animalName(name), chosen, choose);
      }),
    );
    show(this.options, [party.flat, this.choices], () => this.ways(party.flat));
  }

  /** @param {boolean} flat */
  ways(flat) {
    const { adult, easy, handicap } = this.choices;
    const easily = toggle(icon("easy"), _("Easy mode"), easy, () => this.choose({ easy: !easy }));
    if (flat) {
      return [
        easily,
        toggle(icon("handicap"), _("One tile fewer"), handicap, () => this.choose({ handicap: !handicap })),
      ];
    }
    return [
      toggle(icon("child"), _("Child"), !adult, () => this.choose({ adult: false })),
      toggle(icon("adult"), _("Adult"), adult, () => this.choose({ adult: true })),
      easily,
    ];
  }
}

/** @param {string} name */
function animalName(name) {
  /** @type {Record<string, string>} */
  const names = {
    lion: _("Lion"),
    elephant: _("Elephant"),
    frog: _("Frog"),
    parrot: _("Parrot"),
    hippo: _("Hippo"),
    tiger: _("Tiger"),
    panda: _("Panda"),
    crocodile: _("Crocodile"),
  };
  return names[name] ?? name;
}
