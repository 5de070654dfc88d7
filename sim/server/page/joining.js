// Getting in: typing the code, and choosing a name, a face and a way to play.

import { button, element, face, icon, picture } from "./dom.js";
import { recall, remember } from "./memory.js";
import { _ } from "./words.js";

const CODE_DIGITS = 6;
const NAME_LETTERS = 16;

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

/** What a newcomer has chosen so far. It outlasts a redrawing of the form. */
export class Newcomer {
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
    /** @type {number | null} The seat that was kept for this player. */
    this.seat = null;
    this.field = Object.assign(element("input", ""), { maxLength: NAME_LETTERS, autocomplete: "off" });
    this.field.value = recall("name");
    this.field.onkeydown = (event) => {
      if (event.key === "Enter") this.field.blur();
    };
  }

  /** @param {boolean} watching */
  watch(watching) {
    this.watching = watching;
    remember("watching", watching ? location.hash : "");
    this.changed();
  }

  /** @param {Partial<Newcomer["choices"]>} choices */
  choose(choices) {
    Object.assign(this.choices, choices);
    this.changed();
  }

  /** Give a newcomer a face that nobody has yet. @param {import("./messages.js").Party} party */
  settleFace(party) {
    if (party.faces.includes(this.choices.face)) return;
    const free = party.faces.filter((name) => party.seats.every((seat) => seat.open || seat.face !== name));
    this.choices.face = free[Math.floor(Math.random() * free.length)];
  }

  /** @param {number | null} seat */
  join(seat) {
    const name = this.field.value.trim() || animalName(this.choices.face);
    remember("name", this.field.value.trim());
    for (const [key, value] of Object.entries(this.choices)) remember(key, String(value));
    this.link.send({ type: "join", seat, name, ...this.choices });
  }

  /** @param {import("./messages.js").Party} party @param {string} refused */
  form(party, refused) {
    const watch = button(icon("eye"), _("Just watch"), () => this.watch(true), "wide");
    const kept = party.seats.flatMap((seat, number) => (seat.open && seat.name ? [{ seat, number }] : []));
    if (party.phase !== "lobby" || !party.room) {
      const claims = kept.map(({ seat, number }) =>
        button(face(seat.face), seat.name, () => this.join(number), "large"),
      );
      return [
        picture("title.svg", "title"),
        element("h1", "", kept.length ? _("Who are you?") : _("All seats are taken.")),
        element("div", "row", ...claims),
        watch,
      ];
    }
    this.field.placeholder = _("Your name");
    this.field.setAttribute("aria-label", _("Your name"));
    const names = kept.map(({ seat, number }) =>
      toggle(icon("person"), seat.name, this.seat === number, () => {
        this.seat = number;
        this.field.value = seat.name;
        this.choose({ adult: seat.adult, easy: seat.easy, handicap: seat.handicap });
      }),
    );
    const faces = party.faces.map((name) => {
      const chosen = name === this.choices.face;
      return toggle(face(name, chosen ? "cheer" : "watch"), animalName(name), chosen, () =>
        this.choose({ face: name }),
      );
    });
    const play = button(icon("play"), _("Play"), () => this.join(this.seat), "wide primary");
    return [
      element(
        "div",
        "half",
        picture("title.svg", "title"),
        names.length > 0 && element("div", "row names", ...names),
        this.field,
        element("div", "faces", ...faces),
      ),
      element(
        "div",
        "half",
        element("div", "row", ...this.ways(party.flat)),
        refused === "name" && element("p", "problem", _("Please choose another name.")),
        play,
        watch,
      ),
    ];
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

/** @param {Node} image @param {string} text @param {boolean} on @param {() => void} action */
function toggle(image, text, on, action) {
  const made = button(image, text, action, "toggle");
  made.setAttribute("aria-pressed", String(on));
  return made;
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
