// Making elements. Text only ever becomes a text node, so no name can be markup.

/** @typedef {Node | string | false | null} Child */

const FRESH = 500; // ms; longer than a child's double tap, and shorter than finding a new button

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} classes @param {Child[]} children
 */
export function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  made.className = classes;
  made.append(...children.filter((child) => child !== false && child !== null));
  return made;
}

/** @param {string} source @param {string} classes */
export function picture(source, classes) {
  return Object.assign(element("img", classes), { src: source, alt: "", draggable: false });
}

/** @param {string} name */
export function icon(name) {
  return picture(`icons/${name}.svg`, "icon");
}

/** @param {string} name @param {"watch" | "wince" | "cheer"} [mood] */
export function face(name, mood = "watch") {
  return picture(`faces/${name}-${mood}.svg`, "face");
}

/** @param {import("./messages.js").Saying} saying */
export function pill([name, text, tone]) {
  return element("div", `pill ${tone}`, icon(name), element("span", "", text));
}

/** Without an action it is disabled. @param {Node} image @param {string} text @param {(() => void) | null} action */
export function button(image, text, action, classes = "") {
  const made = element("button", classes, image, element("span", "caption", text));
  made.type = "button";
  made.setAttribute("aria-label", text);
  made.disabled = !action;
  made.onclick = action;
  return made;
}

/** @param {Node} image @param {string} text @param {boolean} on @param {(() => void) | null} action */
export function toggle(image, text, on, action) {
  const made = button(image, text, action, "toggle");
  made.setAttribute("aria-pressed", String(on));
  return made;
}

/** Make a button act as soon as it is touched. A click would not come while another finger drags a piece.
 * @param {HTMLButtonElement} made
 */
export function instant(made) {
  const action = /** @type {(() => void) | null} */ (made.onclick);
  made.onpointerdown = () => action?.();
  made.onclick = (event) => {
    const byKeyboard = event.detail === 0 && !(/** @type {PointerEvent} */ (event).pointerType);
    if (byKeyboard) action?.();
  };
  return made;
}

/** @type {WeakMap<HTMLElement, string>} */
const shown = new WeakMap();

/**
 * Fill an element anew only if `facts` have changed, so that a button does not vanish under a finger.
 * @param {HTMLElement} parent @param {unknown} facts @param {() => Child[]} children
 */
export function show(parent, facts, children) {
  const key = JSON.stringify([document.documentElement.lang, facts]);
  if (shown.get(parent) === key) return;
  shown.set(parent, key);
  parent.replaceChildren(...children().filter((child) => child !== false && child !== null));
}

/** @type {Map<string, number>} Since when each button that can be reached has been where and as it is. */
let buttonsSince = new Map();
let freshTimer = 0;

/** A button that has just appeared, moved, changed or been uncovered is not what a finger was aiming at. */
function markFreshButtons() {
  const layer = ["question", "sheet", "play"].map(byId).find((one) => one.firstChild);
  const [before, now] = [buttonsSince, performance.now()];
  let due = Infinity;
  buttonsSince = new Map();
  for (const one of document.querySelectorAll("button")) {
    one.removeAttribute("aria-disabled");
    if (!one.offsetParent || !layer?.contains(one)) continue;
    const meaning = ["aria-label", "aria-pressed"].map((name) => one.getAttribute(name));
    const key = String([layer.id, meaning, one.offsetLeft, one.offsetTop]);
    const since = before.get(key) ?? now;
    const left = since + FRESH - now;
    buttonsSince.set(key, since);
    if (left <= 0) continue;
    one.setAttribute("aria-disabled", "true");
    due = Math.min(due, left);
  }
  clearTimeout(freshTimer);
  if (due < Infinity) freshTimer = setTimeout(markFreshButtons, due);
}

/** Make every button ignore a press that begins while it is fresh. */
export function guardButtons() {
  const changes = { childList: true, subtree: true, attributeFilter: ["hidden"] };
  new MutationObserver(markFreshButtons).observe(document.body, changes);
  addEventListener("resize", markFreshButtons);
  let tooSoon = false;
  /** @param {Event} event */
  const guard = (event) => {
    const pressed = /** @type {Element} */ (event.target).closest("button");
    const fresh = pressed?.hasAttribute("aria-disabled") ?? false;
    if (pressed && (fresh || (event.type === "click" && tooSoon))) event.stopPropagation();
    tooSoon = fresh && event.type === "pointerdown";
  };
  for (const name of ["pointerdown", "click"]) addEventListener(name, guard, { capture: true });
}
