// Before a game: who is at the table, and what they will play.

import { button, element, face, icon, picture, toggle } from "./dom.js";
import { readyButton, seatRow } from "./seats.js";
import { _, nameOf } from "./words.js";

/** @typedef {import("./messages.js").Party} Party */
/** @typedef {import("./messages.js").Seat} Seat */
/** @typedef {import("./link.js").Link} Link */
/** @typedef {{image: Node, text: string, on: boolean, wish: Record<string, unknown>}} Option */

/**
 * @param {Party} party @param {Seat | null} own @param {Link} link
 * @param {import("./joining.js").Joining} joining @param {() => void} openSettings
 */
export function lobby(party, own, link, joining, openSettings) {
  const seated = party.phase === "lobby" ? own : null;
  const players = party.seats.map((seat, number) => {
    const free = () => link.send({ type: "free", seat: number });
    const remove = _("Remove {name}", { name: nameOf(seat) || _("Free seat") });
    return seatRow(
      "div",
      seat,
      own,
      seat.state === "free" ? icon("phone") : face(seat.face, seat.ready ? "cheer" : "watch"),
      doing(seat),
      element(
        "span",
        "marks",
        seat.adult && icon("adult"),
        seat.easy && icon("easy"),
        seat.ready && icon("done"),
      ),
      seated && seat.open && button(icon("trash"), remove, free, "small"),
    );
  });
  const chosen = options(party).flatMap((row) => row.filter((option) => option.on));
  const game = button(icon("gear"), _("Choose the game"), seated && openSettings, "game");
  game.prepend(...chosen.map(({ image, text }) => element("span", "chosen", image, text)));
  const people = party.seats.filter((seat) => !seat.bot && seat.state !== "free");
  const alone = () => link.send({ type: "board", which: "next" });
  const others = seated && [
    button(icon("back"), _("Change"), () => joining.change(seated), "wide"),
    people.length === 1 && button(icon("star"), _("One board alone"), alone, "wide"),
  ];
  const buttons = [
    party.trouble !== "" && element("p", "problem", party.trouble),
    party.phase === "shuffle" && element("p", "", _("Shuffling the boards…")),
    party.phase === "lobby" && party.window && element("p", "", _("The game is started on the computer.")),
    seated && !party.window && readyButton(seated, "play", _("Everyone is here"), link),
    others && element("div", "row", ...others),
    joining.wayIn(party, own, "wide primary"),
    !own && !joining.offered(party) && element("p", "", link.state.words?.closed ?? ""),
  ];
  return [
    element("div", "half", picture("title.svg", "title"), element("div", "players", ...players)),
    element("div", "half", game, ...buttons),
  ];
}

/** @param {Party} party @param {Link} link @param {() => void} close */
export function settings(party, link, close) {
  /** @param {Option} option */
  const choice = ({ image, text, on, wish }) =>
    toggle(image, text, on, () => on || link.send({ type: "configure", ...wish }));
  return [
    element("h2", "", _("Choose the game")),
    ...options(party).map((row) => element("div", "row options", ...row.map(choice))),
    button(icon("done"), _("OK"), close, "wide primary"),
  ];
}

/** A row each for the game, the level and the length. @param {Party} party @returns {Option[][]} */
function options({ flat, game }) {
  const kinds = [
    { image: icon("junior"), text: _("Junior"), on: !flat, wish: { kind: "junior" } },
    { image: icon("mini"), text: _("Mini"), on: flat, wish: { kind: "mini" } },
  ];
  const levels = game.levels.map((level, number) => {
    const stars = element("span", "stars", ...Array.from({ length: number + 1 }, () => icon("star")));
    const text = flat ? _("Side {level}", { level }) : _("Level {level}", { level });
    const looks = level === "all" ? { image: icon("boards"), text: _("All boards") } : { image: stars, text };
    return { ...looks, on: level === game.level, wish: { level } };
  });
  const lengths = game.lengths.map((rounds, number) => ({
    image: icon(number === game.lengths.length - 1 ? "hourglass" : "short"),
    text: rounds === 1 ? _("1 round") : _("{n} rounds", { n: rounds }),
    on: rounds === game.length,
    wish: { rounds },
  }));
  return [kinds, levels, lengths];
}

/** @param {Seat} seat */
function doing(seat) {
  if (seat.state === "free") return _("Free seat");
  if (seat.state === "choosing") return _("Still choosing…");
  if (seat.state === "bot") return _("Computer player");
  return seat.away || seat.ready ? seat.status[1] : _("Here");
}
