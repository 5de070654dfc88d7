// The player's page. It shows what the host sends, and holds no rule of the game.

import { button, byId, element, guardButtons, icon, show } from "./dom.js";
import { Gestures } from "./gestures.js";
import { askForALesson } from "./guide.js";
import { Hud } from "./hud.js";
import { codeForm, Joining } from "./joining.js";
import { Link } from "./link.js";
import { lobby, settings } from "./lobby.js";
import { Picture } from "./picture.js";
import { updatePopups } from "./popups.js";
import { showWait } from "./seats.js";
import * as sheets from "./sheets.js";
import { playNewSounds } from "./sounds.js";
import { _, FLAGS, language, speak } from "./words.js";

await speak();

const gl = /** @type {HTMLCanvasElement} */ (byId("picture")).getContext("webgl2");
export const link = new Link(redraw);
export const picture = gl && new Picture(gl, redraw);
const joining = new Joining(link, redraw);
const hud = picture && new Hud(link, picture, joining, redraw);
const card = element("div", "card");
let attempts = 0;
let inSettings = false;

/** Cover the table with a card. It stays scrolled as it is for as long as its `kind` is the same.
 * @param {string} kind @param {unknown} facts @param {() => import("./dom.js").Child[]} children
 */
function cover(kind, facts, children) {
  show(byId("sheet"), kind, () => [card, languageButton()]);
  show(card, [kind, facts], children);
}

function languageButton() {
  const codes = Object.keys(FLAGS);
  const next = codes[(codes.indexOf(language()) + 1) % codes.length];
  const change = async () => {
    await speak(next);
    link.send({ type: "speak", language: language() });
    redraw();
  };
  return button(icon(FLAGS[next]), _("Language"), change, "small language");
}

/** @param {boolean} open */
function showSettings(open) {
  inSettings = open;
  redraw();
}

/** @param {string} code */
function enter(code) {
  attempts += 1;
  history.replaceState(null, "", `#${code}`);
  link.open(code);
}

/** @param {import("./messages.js").Party} party */
function isBeforeAGame(party) {
  return party.phase === "lobby" || (party.phase === "shuffle" && !party.solo);
}

function redraw() {
  const { party } = link.state;
  byId("play").hidden = !party || isBeforeAGame(party);
  if (party && !byId("play").hidden) hud?.show(party);
  picture?.show(link.state);
  joining.announce();
  askForALesson(link);
  showSheet();
  if (party) showWait(party);
  updatePopups(link);
  playNewSounds(link.state);
}

function showSheet() {
  const { party, you, words } = link.state;
  const own = party?.seats[you?.seat ?? -1] ?? null;
  const table = [{ ...party, wait: 0 }, you?.seat, words?.closed];
  inSettings &&= own !== null && party?.phase === "lobby";
  if (!gl) {
    cover("no WebGL", null, sheets.noWebGl);
  } else if (!link.code || link.closed === "code" || link.closed === "slow") {
    const problems = { code: _("That is not the code."), slow: _("Too many wrong codes. Wait a minute.") };
    const problem = link.closed === "code" || link.closed === "slow" ? problems[link.closed] : "";
    cover("code", [problem, attempts], () => codeForm(problem, enter));
  } else if (!link.online || !party) {
    cover("offline", link.closed, () => sheets.offline(link));
  } else if (!own && !joining.watching) {
    const reason = words?.closed ?? "";
    joining.update(party);
    if (party.room || you?.choosing !== null) cover("form", null, () => joining.form());
    else cover("closed", [reason, joining.offered(party)], () => joining.closed(party, reason));
  } else if (inSettings) {
    cover("settings", [party.flat, party.game], () => settings(party, link, () => showSettings(false)));
  } else if (isBeforeAGame(party)) {
    cover("lobby", table, () => lobby(party, own, link, joining, () => showSettings(true)));
  } else if (picture?.lost) {
    cover("no picture", null, sheets.noPicture);
  } else if (party.paused) {
    cover("pause", table, () => sheets.pause(party, own, link, joining));
  } else {
    show(byId("sheet"), null, () => []);
  }
}

function followTheAddress() {
  const code = location.hash.replace(/\D/g, "");
  if (gl && code) enter(code);
  redraw();
}

guardButtons();
if (picture) new Gestures(link, picture);
addEventListener("hashchange", followTheAddress);
followTheAddress();
