// The cards that cover the table: the pause, and what has gone wrong.

import { button, element, icon } from "./dom.js";
import { rememberSecret } from "./memory.js";
import { _, nameOf } from "./words.js";

/** @typedef {import("./messages.js").Party} Party */
/** @typedef {import("./messages.js").Seat} Seat */
/** @typedef {import("./link.js").Link} Link */
/** @typedef {import("./joining.js").Joining} Joining */

// These are fetched at once, because the host cannot be reached when they are needed.
const OFFLINE_ICONS = new Map(["wifi", "no-wifi", "home"].map((name) => [name, icon(name)]));

/** @param {string} name @param {string} title @param {string} text @param {import("./dom.js").Child} [action] */
function notice(name, title, text, action = null) {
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

function reloadButton() {
  return button(icon("again"), _("Load the page again"), () => location.reload(), "wide primary");
}

export function noPicture() {
  const advice = _("If it does not, load the page again. You lose nothing.");
  return notice("hourglass", _("The picture is coming back…"), advice, reloadButton());
}

/** Why there is no connection. @param {Link} link */
export function offline(link) {
  if (link.closed === "version") {
    return notice("warning", _("This page is from another version of the game"), "", reloadButton());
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

/** @param {Party} party @param {Seat | null} own @param {Link} link @param {Joining} joining */
export function pause(party, own, link, joining) {
  const missing = party.seats.filter((seat) => seat.away && seat.state !== "left").map(nameOf);
  const text = missing.length
    ? _("Waiting for {names}", { names: missing.join(", ") })
    : _("The clock stands still.");
  const goOn = () => link.send({ type: "ready", ready: true });
  const buttons = [
    party.waiting && own && button(icon("next"), _("Do not wait"), goOn, "wide primary"),
    joining.wayIn(party, own, "wide primary"),
    own && joining.wayOut("wide"),
  ];
  return [...notice("pause", _("Pause"), text), ...buttons];
}
