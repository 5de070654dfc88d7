// The hand that shows a player what to press, so that nobody needs to read.

import { byId } from "./dom.js";
import { dot } from "./maths.js";
import { recall, remember } from "./memory.js";

/** Once in each browser for each kind of building. @param {import("./link.js").Link} link */
export function askForALesson(link) {
  const { party, tray, you } = link.state;
  if (!link.online || !party || !tray || party.paused) return;
  const kind = party.flat ? "tiles" : party.seats[you?.seat ?? -1]?.adult ? "storeys" : "towers";
  if (recall(`taught.${kind}`)) return;
  remember(`taught.${kind}`, "yes");
  link.send({ type: "teach" });
}

/** @param {import("./messages.js").Lesson | null} lesson @param {import("./camera.js").Camera} camera */
export function placeGuide(lesson, camera) {
  const spot = lesson && spotOf(lesson, camera);
  byId("guide").hidden = !spot;
  if (spot) byId("guide").style.transform = `translate(${spot[0]}px, ${spot[1]}px)`;
}

/** @param {import("./messages.js").Lesson} lesson @param {import("./camera.js").Camera} camera */
function spotOf({ slot, cubes, done }, camera) {
  // The piece hides nothing of its cube that is nearest to the eye.
  const [nearest] = [...cubes].sort((one, other) => dot(other, camera.axes[2]) - dot(one, camera.axes[2]));
  if (nearest) return camera.project(nearest);
  const target = done ? byId("corner").firstElementChild : byId("tray").children[slot ?? -1];
  const box = target?.getBoundingClientRect();
  return box && [box.x + 0.6 * box.width, box.y + 0.5 * box.height];
}
