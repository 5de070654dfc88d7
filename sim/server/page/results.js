// The panel beside the picture once the building is over: a round's results, a board's stars, or the awards.

import { button, byId, element, icon, pill, show } from "./dom.js";
import { faceOf, looking, prize, readyButton, seatRow, stars } from "./seats.js";
import { _, nameOf } from "./words.js";

/** @typedef {import("./messages.js").Party} Party */
/** @typedef {import("./messages.js").Seat} Seat */
/** @typedef {import("./link.js").Link} Link */

/** @param {boolean} over @param {Party} party @param {Seat | null} own @param {Link} link */
export function showResults(over, party, own, link) {
  const { you, view } = link.state;
  const cheering = party.phase === "winners" && party.seats.some((seat) => seat.wins);
  show(byId("shower"), cheering, () => (cheering ? shower(party) : []));
  show(byId("results"), over && [{ ...party, wait: 0 }, you?.seat, view?.seat], () => {
    if (!over) return [];
    if (party.solo) return afterOneBoard(party, party.solo, own, link);
    return party.phase === "winners" ? afterTheGame(party, own, link) : afterARound(party, own, link);
  });
}

/** @param {Party} party @param {Seat | null} own @returns {import("./messages.js").Saying} */
export function whoWins(party, own) {
  const names = party.seats.filter((seat) => seat.wins).map(nameOf);
  if (names.length === 0) return ["again", _("Nobody wins this time."), "plain"];
  if (names.length > 1) return ["trophy", _("{names} win!", { names: names.join(" & ") }), "good"];
  return ["trophy", own?.wins ? _("You win!") : _("{name} wins!", { name: names[0] }), "good"];
}

/**
 * @param {Party} party @param {Seat} seat @param {Seat | null} own @param {Link} link
 * @param {string} text @param {import("./dom.js").Child[]} more
 */
function row(party, seat, own, link, text, ...more) {
  const total = element("span", "total", prize(party), String(seat.score));
  const made = seatRow("button", seat, own, faceOf(party, seat), text, ...more, total);
  if (seat.ready || seat.away) made.append(element("span", "badge", icon(seat.status[0])));
  return looking(made, party.seats.indexOf(seat), link);
}

/** @param {Party} party @param {Seat | null} own @param {Link} link */
function afterARound(party, own, link) {
  const rows = party.seats.map((seat) => {
    const won = element("span", "prizes", ...Array.from({ length: seat.points }, () => prize(party)));
    const text = seat.best ? `${seat.result[1]} · ${_("New best!")}` : seat.result[1];
    return row(party, seat, own, link, text, seat.crowned && icon("crown"), won);
  });
  const onward = party.last ? _("Who has won?") : _("Next round");
  return [...rows, own && readyButton(own, party.last ? "trophy" : "next", onward, link)];
}

/** @param {Party} party @param {Seat | null} own @param {Link} link */
function afterTheGame(party, own, link) {
  const rows = [...party.seats]
    .sort((one, other) => other.score - one.score)
    .map((seat) => row(party, seat, own, link, seat.award?.[1] ?? "", seat.wins && icon("trophy")));
  if (!own) return rows;
  const levelUp = () => {
    link.send({ type: "configure", level: party.harder });
    link.send({ type: "ready", ready: true });
  };
  const harder =
    party.harder !== null && !own.ready && button(icon("up"), _("Next level"), levelUp, "wide primary");
  return [...rows, element("div", "row", readyButton(own, "again", _("Play again"), link), harder)];
}

/** @param {Party} party @param {NonNullable<Party["solo"]>} solo @param {Seat | null} own @param {Link} link */
function afterOneBoard(party, solo, own, link) {
  const [player] = party.seats;
  const solved = solo.stars > 0;
  /** @param {string} name @param {string} text @param {string} which */
  const board = (name, text, which, classes = "") =>
    button(icon(name), text, () => link.send({ type: "board", which }), classes);
  const ways = [
    board("again", _("Again"), "again", solved ? "" : "primary"),
    solo.tower && board("best", _("Show me"), "show"),
    board("next", _("Next board"), "next", solved ? "primary" : ""),
  ];
  return [
    !solo.shown && element("div", "earned", stars(solo.stars)),
    element("div", "row verdict", pill(player.result), player.best && pill(["best", _("New best!"), "good"])),
    solo.remark !== "" && element("p", "", solo.remark),
    own && element("div", "row", ...ways),
  ];
}

/** @param {Party} party */
function shower(party) {
  return Array.from({ length: 12 }, (_item, n) => {
    const gem = prize(party);
    gem.style.setProperty("--n", String(n));
    return gem;
  });
}
