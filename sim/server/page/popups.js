// What lies over everything else: a question before a step that cannot be undone, and a refusal.

import { button, byId, element, icon } from "./dom.js";
import { play } from "./sounds.js";
import { _ } from "./words.js";

/** @type {(() => boolean) | null} Whether the open question still makes sense. */
let applies = null;
let refusals = 0;

/** @param {string} title @param {string} name Its icon. @param {() => void} action @param {() => boolean} open */
function ask(title, name, action, open) {
  const yes = () => {
    dismiss();
    action();
  };
  const answers = [
    button(icon("back"), _("Not yet"), dismiss, "large"),
    button(icon(name), _("Yes"), yes, "large primary"),
  ];
  applies = open;
  byId("question").replaceChildren(
    element("div", "card", element("h1", "", title), element("div", "row", ...answers)),
  );
}

function dismiss() {
  applies = null;
  byId("question").replaceChildren();
}

/** @param {import("./link.js").Link} link @param {boolean} flat */
export function askIfDone(link, flat) {
  const title = flat ? _("Give up this card?") : _("Is your tower finished?");
  ask(
    title,
    flat ? "flag" : "done",
    () => link.send({ type: "done" }),
    () => Boolean(link.state.tray),
  );
}

/** @param {import("./link.js").Link} link @param {() => void} leave */
export function askIfLeaving(link, leave) {
  ask(_("Leave this game?"), "exit", leave, () => link.state.you?.seat !== null);
}

/** @param {import("./link.js").Link} link */
export function updatePopups(link) {
  if (applies && !(link.online && applies())) dismiss();
  const [number, text] = link.state.words?.refusal ?? [0, ""];
  if (number > refusals) {
    byId("refusal").replaceChildren(element("div", "pill bad", icon("warning"), element("span", "", text)));
    play("wrong");
  }
  refusals = number;
}
