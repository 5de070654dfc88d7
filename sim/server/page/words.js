// The page's words in the player's language, from the same catalogues as the window's.

import { recall, remember } from "./memory.js";

/** @type {Record<string, string>} The picture of each language. */
export const FLAGS = { en: "english", de: "german" };

/** @type {Record<string, string | string[]>} */
let catalogue = {};

export function language() {
  return document.documentElement.lang;
}

/** Without a wish, speak the language that was chosen before, or else the browser's. @param {string} [wish] */
export async function speak(wish) {
  const wishes = [wish, recall("language"), ...navigator.languages.map((tag) => tag.slice(0, 2))];
  const chosen = wishes.find((code) => code && code in FLAGS) ?? "en";
  if (wish) remember("language", wish);
  try {
    catalogue = await (await fetch(`words/${chosen}.json`)).json();
    document.documentElement.lang = chosen;
  } catch {
    // The host is out of reach, and the words stay as they were.
  }
}

/** @param {string} text @param {Record<string, string | number>} fields */
function filled(text, fields) {
  return text.replace(/\{(\w+)\}/g, (_whole, name) => fields[name].toLocaleString(language()));
}

/** @param {string} text @param {Record<string, string | number>} [fields] */
export function _(text, fields = {}) {
  const found = catalogue[text];
  return filled(typeof found === "string" ? found : text, fields);
}

/** A simulated player who is named after its animal has that name in each language.
 * @param {import("./messages.js").Seat} seat
 */
export function nameOf(seat) {
  return seat.name.toLowerCase() === seat.face ? _(seat.name) : seat.name;
}
