// The cards that cover the table: the lobby, the pause, the winners, and what has gone wrong.

import { button, element, face, icon, picture } from "./dom.js";
import { faceOf, inColourOf, prize, readyButton } from "./hud.js";
import { rememberSecret } from "./memory.js";
import { _, nameOf } from "./words.js";

/** @typedef {import("./messages.js").Party} Party */
/** @typedef {import("./messages.js").Seat} Seat */
/** @typedef {import("./link.js").Link} Link */

// These are fetched at once, because the host cannot be reached when they are needed.
const OFFLINE_ICONS = new Map(["wifi", "no-wifi", "home"].map((name) => [name, icon(name)]));

/** @param {string} name @param {string} title @param {string} text @param {import("./dom.js").Child} [action] */
export function notice(name, title, text, action = null) {
  return [
    element("div", "sign", OFFLINE_ICONS.get(name) ?? icon(name)),
    element("h1", "", title),
    text !== "" && element("p", "", text),
    action,
  ];
}

export function noWebGl() {
  const advice = _("It needs WebGL 2. Update this browser, or try Chrome, Firefox or Safari.");
  return notice("warning", _("This browser cannot show the game"), advice);
}

/** Why there is no connection. @param {Link} link */
export function offline(link) {
  if (link.closed === "version") {
    const reload = button(icon("again"), _("Load the page again"), () => location.reload(), "wide primary");
    return notice("warning", _("This page is from another version of the game"), "", reload);
  }
  if (link.closed === "elsewhere") {
    const asNewcomer = () => {
      rememberSecret(link.code, "");
      link.open(link.code);
    };
    const here = button(icon("play"), _("Play here"), () => link.open(link.code), "wide primary");
    const another = button(icon("person"), _("Another player"), asNewcomer, "wide");
    return [...notice("together", _("You are playing on another page"), "", here), another];
  }
  if (link.closed === "ended") return notice("home", _("The table is closed"), _("Thank you for playing!"));
  if (link.closed === "full")
    return notice("warning", _("Too many pages are open"), _("Close one, and wait a moment."));
  if (!link.state.party) return notice("wifi", _("Looking for the table…"), "");
  return notice("no-wifi", _("Looking for the table…"), _("Your seat is kept for you. Is the Wi-Fi on?"));
}

/** @param {Party} party @param {Seat | null} own @param {Link} link @param {() => void} stopWatching */
export function lobby(party, own, link, stopWatching) {
  const players = party.seats.map((seat) => {
    const made = element(
      "div",
      `player${seat === own ? " own" : ""}${seat.open || seat.away ? " away" : ""}`,
      seat.open ? icon("phone") : face(seat.face, seat.ready ? "cheer" : "watch"),
      element("b", "name", nameOf(seat) || "?"),
      element(
        "span",
        "marks",
        seat.bot && icon("computer"),
        seat.adult && icon("adult"),
        seat.easy && icon("easy"),
      ),
    );
    return inColourOf(seat, made);
  });
  const shuffling = party.phase === "shuffle";
  const words = shuffling ? _("Shuffling the boards…") : _("The game is started on the computer.");
  const buttons = [
    own && !party.window && !shuffling
      ? readyButton(own, "play", _("Everyone is here"), link)
      : element("p", "", words),
    own && !shuffling && button(icon("back"), _("Change"), () => link.send({ type: "leave" }), "wide"),
    !own && party.room && button(icon("play"), _("Play"), stopWatching, "wide primary"),
  ];
  return [
    element("div", "half", picture("title.svg", "title"), element("div", "players", ...players)),
    element("div", "half", party.trouble !== "" && element("p", "problem", party.trouble), ...buttons),
  ];
}

/** @param {Party} party */
export function pause(party) {
  const missing = party.seats.filter((seat) => seat.away).map(nameOf);
  const text = missing.length
    ? _("Waiting for {names}", { names: missing.join(", ") })
    : _("The clock stands still.");
  return notice("pause", _("Pause"), text);
}

/** @param {Party} party @param {Seat | null} own @param {Link} link */
export function winners(party, own, link) {
  const names = party.seats.filter((seat) => seat.wins).map(nameOf);
  let title =
    names.length > 1
      ? _("{names} win!", { names: names.join(" & ") })
      : _("{name} wins!", { name: names[0] });
  if (own?.wins && names.length === 1) title = _("You win!");
  const rows = [...party.seats]
    .sort((one, other) => other.score - one.score)
    .map((seat) => {
      const made = element(
        "div",
        `result${seat === own ? " own" : ""}${seat.wins ? " wins" : ""}`,
        faceOf(party, seat),
        element("span", "words", element("b", "", nameOf(seat))),
        seat.wins && icon("crown"),
        element("span", "total", prize(party), String(seat.score)),
      );
      return inColourOf(seat, made);
    });
  const shower = Array.from({ length: 12 }, (_item, n) => {
    const gem = prize(party);
    gem.style.setProperty("--n", String(n));
    return gem;
  });
  return [
    element("div", "shower", ...shower),
    element("div", "half", element("div", "sign", icon("trophy")), element("h1", "", title)),
    element("div", "half", ...rows, own && readyButton(own, "again", _("Play again"), link)),
  ];
}
