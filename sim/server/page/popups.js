// What lies over everything else: a question before a step that cannot be undone, and a refusal.

import { button, byId, element, icon, pill } from "./dom.js";
import { play } from "./sounds.js";
import { _ } from "./words.js";

/** @type {(() => boolean) | null} Whether the open question still makes sense. */
let applies = null;
let refusals = 0;
let situation = ""; // in which the refusal on show was given

/** With a `warning`, it is "Not yet" that stands out.
 * @param {string} title @param {string} warning @param {string} name Its icon.
 * @param {() => void} action @param {() => boolean} open
 */
function ask(title, warning, name, action, open) {
  const yes = () => {
    dismiss();
    action();
  };
  const answers = [
    button(icon("back"), _("Not yet"), dismiss, warning ? "large primary" : "large"),
    button(
      icon(name),
      warning && name === "done" ? _("Stop anyway") : _("Yes"),
      yes,
      warning ? "large" : "large primary",
    ),
  ];
  applies = open;
  byId("question").replaceChildren(
    element(
      "div",
      "card",
      element("h1", "", title),
      warning !== "" && pill(["warning", warning, "bad"]),
      element("div", "row", ...answers),
    ),
  );
}

function dismiss() {
  applies = null;
  byId("question").replaceChildren();
}

/** It asks only if the host has a doubt. @param {import("./link.js").Link} link @param {boolean} flat */
export function askIfDone(link, flat) {
  const doubt = link.state.words?.doubt;
  const done = () => link.send({ type: "done" });
  if (doubt) ask(...doubt, flat ? "flag" : "done", done, () => Boolean(link.state.tray));
  else done();
}

/** @param {import("./link.js").Link} link @param {() => void} leave */
export function askIfLeaving(link, leave) {
  ask(_("Leave this game?"), "", "exit", leave, () => link.state.you?.seat !== null);
}

/** @param {import("./link.js").Link} link */
export function updatePopups(link) {
  if (applies && !(link.online && applies())) dismiss();
  const [number, text] = link.state.words?.refusal ?? [0, ""];
  const { party, tray, you } = link.state;
  const now = String([Boolean(tray), party?.phase, party?.seats[you?.seat ?? -1]?.laid]);
  if (now !== situation) byId("refusal").replaceChildren();
  situation = now;
  if (number > refusals) {
    byId("refusal").replaceChildren(pill(["warning", text, "bad"]));
    play("wrong");
  }
  refusals = number;
}
