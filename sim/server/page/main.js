// The player's page. It shows what the host sends, and holds no rule of the game.

import { button, byId, element, icon, show } from "./dom.js";
import { Gestures } from "./gestures.js";
import { Hud, showWait } from "./hud.js";
import { codeForm, Newcomer } from "./joining.js";
import { Link } from "./link.js";
import { Picture } from "./picture.js";
import * as sheets from "./sheets.js";
import { soundChanges } from "./sounds.js";
import { _, FLAGS, language, speak } from "./words.js";

await speak();

const gl = /** @type {HTMLCanvasElement} */ (byId("picture")).getContext("webgl2");
export const link = new Link(redraw);
export const picture = gl && new Picture(gl);
const hud = picture && new Hud(link, picture, redraw);
const newcomer = new Newcomer(link, redraw);
let attempts = 0;

/** Cover the table with a card. @param {unknown} facts @param {() => import("./dom.js").Child[]} children */
function cover(facts, children) {
  show(byId("sheet"), facts, () => [element("div", "card", ...children()), languageButton()]);
}

function languageButton() {
  const codes = Object.keys(FLAGS);
  const next = codes[(codes.indexOf(language()) + 1) % codes.length];
  return button(icon(FLAGS[next]), _("Language"), () => speak(next).then(redraw), "small language");
}

/** @param {string} code */
function enter(code) {
  attempts += 1;
  history.replaceState(null, "", `#${code}`);
  link.open(code);
}

function redraw() {
  const { party } = link.state;
  byId("play").hidden = !party || ["lobby", "shuffle", "winners"].includes(party.phase);
  if (party && !byId("play").hidden) hud?.show(party);
  else hud?.showQuestion(false, false);
  picture?.show(link.state);
  showSheet();
  if (party) showWait(party);
  soundChanges(link.state);
}

function showSheet() {
  const { party, you, refused } = link.state;
  const own = party?.seats[you?.seat ?? -1] ?? null;
  if (!gl) {
    cover("no WebGL", sheets.noWebGl);
  } else if (!link.code || link.closed === "code" || link.closed === "slow") {
    const problems = { code: _("That is not the code."), slow: _("Too many wrong codes. Wait a minute.") };
    const problem = link.closed === "code" || link.closed === "slow" ? problems[link.closed] : "";
    cover(["code", problem, attempts], () => codeForm(problem, enter));
  } else if (!link.online || !party) {
    cover(["offline", link.closed], () => sheets.offline(link));
  } else if (!own && !newcomer.watching) {
    newcomer.settleFace(party);
    const kept = party.seats.map((seat) => seat.open && seat.name).filter(Boolean);
    const facts = [
      "join",
      party.phase === "lobby",
      party.room,
      kept,
      newcomer.choices,
      newcomer.seat,
      refused,
    ];
    cover(facts, () => newcomer.form(party, refused ?? ""));
  } else if (party.phase === "lobby" || party.phase === "shuffle") {
    cover([{ ...party, wait: 0 }, you?.seat], () =>
      sheets.lobby(party, own, link, () => newcomer.watch(false)),
    );
  } else if (party.phase === "winners") {
    cover(["winners", own?.ready], () => sheets.winners(party, own, link));
  } else if (party.paused) {
    cover(["pause", party.seats.map((seat) => seat.away)], () => sheets.pause(party));
  } else {
    show(byId("sheet"), null, () => []);
  }
}

function followTheAddress() {
  const code = location.hash.replace(/\D/g, "");
  if (gl && code) enter(code);
  redraw();
}

if (picture) new Gestures(link, picture);
addEventListener("hashchange", followTheAddress);
followTheAddress();
