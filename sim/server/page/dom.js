// Making elements. Text only ever becomes a text node, so no name can be markup.

/** @typedef {Node | string | false | null} Child */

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
