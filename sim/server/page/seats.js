// How a player is shown, wherever that is.

import { button, element, face, icon } from "./dom.js";
import { _, nameOf } from "./words.js";

/** @typedef {import("./messages.js").Party} Party */
/** @typedef {import("./messages.js").Seat} Seat */

/** @param {Party} party @param {Seat} seat */
export function faceOf(party, seat) {
  if (party.phase === "winners") return face(seat.face, seat.wins ? "cheer" : "watch");
  if (party.phase === "measure")
    return face(seat.face, (party.solo ? seat.filled : seat.points) ? "cheer" : "wince");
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

/** @param {number} earned Of three. */
export function stars(earned) {
  return element("span", "prizes", ...[1, 2, 3].map((n) => icon(n <= earned ? "star" : "no-star")));
}

/**
 * @param {"div" | "button"} tag @param {Seat} seat @param {Seat | null} own
 * @param {Node} image @param {string} text @param {import("./dom.js").Child[]} more
 */
export function seatRow(tag, seat, own, image, text, ...more) {
  const words = element("span", "words", element("b", "", nameOf(seat)), text);
  const classes = `result${seat === own ? " own" : ""}${seat.away ? " away" : ""}${seat.wins ? " wins" : ""}`;
  return inColourOf(seat, element(tag, classes, image, words, ...more));
}

/** A press on it shows that seat's place, or the whole table if that place is on show.
 * @param {HTMLElement} made @param {number} number @param {import("./link.js").Link} link
 */
export function looking(made, number, link) {
  const seen = number === link.state.view?.seat;
  const name = nameOf(/** @type {Party} */ (link.state.party).seats[number]);
  made.setAttribute("aria-label", _("Look at {name}", { name }));
  made.setAttribute("aria-pressed", String(seen));
  made.onclick = () => link.send({ type: "look", seat: seen ? null : number });
  return made;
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
