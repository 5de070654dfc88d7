// What this browser keeps between visits. A browser that forbids storage keeps it until the page closes.

/** @type {Map<string, string>} */
const forNow = new Map();

/** @param {string} key */
export function recall(key) {
  try {
    return localStorage.getItem(`ubongo.${key}`) ?? forNow.get(key) ?? "";
  } catch {
    return forNow.get(key) ?? "";
  }
}

/** @param {string} key @param {string} value */
export function remember(key, value) {
  try {
    localStorage.setItem(`ubongo.${key}`, value);
  } catch {
    forNow.set(key, value);
  }
}
