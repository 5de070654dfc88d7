// What this browser keeps between visits. A browser that forbids storage keeps it until the page closes.

/** @typedef {"localStorage" | "sessionStorage"} Store The second belongs to this tab alone. */

/** @type {Map<string, string>} */
const forNow = new Map();

/** @param {string} key @param {Store} [store] */
export function recall(key, store = "localStorage") {
  try {
    return forNow.get(store + key) ?? window[store].getItem(`ubongo.${key}`) ?? "";
  } catch {
    return "";
  }
}

/** @param {string} key @param {string} value @param {Store} [store] */
export function remember(key, value, store = "localStorage") {
  try {
    window[store].setItem(`ubongo.${key}`, value);
  } catch {
    forNow.set(store + key, value);
  }
}

/** This tab's seat at that table, or else the last one that this browser had there. @param {string} code */
export function recallSecret(code) {
  const kept = [recall("seat", "sessionStorage"), recall("seat")].find((one) => one.startsWith(`${code} `));
  return kept?.split(" ")[1] ?? "";
}

/** An empty secret makes this tab a newcomer. @param {string} code @param {string} secret */
export function rememberSecret(code, secret) {
  remember("seat", `${code} ${secret}`, "sessionStorage");
  if (secret) remember("seat", `${code} ${secret}`);
}
