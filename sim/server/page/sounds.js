// The window's sounds. The host says which of them this page plays.

import { recall, remember } from "./memory.js";

/** @type {AudioContext | null} */
let speaker = null;
/** @type {Map<string, Promise<AudioBuffer>>} */
const loaded = new Map();
/** @type {WeakMap<object, number>} The number of the last sound, for the state of each connection. */
const heard = new WeakMap();

// A browser lets a page sound only after it has been touched.
addEventListener("pointerup", () => {
  claimTheSpeaker();
  speaker ??= new AudioContext();
  speaker.resume().catch(() => {});
});

/** An iPhone's silent switch mutes all but playback, and the page's own button would then be untrue. */
function claimTheSpeaker() {
  const { audioSession } = /** @type {{audioSession?: {type: string}}} */ (navigator);
  if (audioSession) audioSession.type = muted() ? "ambient" : "playback";
}

export function muted() {
  return recall("muted") === "yes";
}

export function toggleSound() {
  remember("muted", muted() ? "no" : "yes");
  claimTheSpeaker();
}

/** @param {string} name */
export async function play(name) {
  const context = speaker;
  if (!context || muted()) return;
  const load = async () => context.decodeAudioData(await (await fetch(`sounds/${name}.wav`)).arrayBuffer());
  try {
    if (!loaded.has(name)) loaded.set(name, load());
    const source = new AudioBufferSourceNode(context, { buffer: await loaded.get(name) });
    source.connect(context.destination);
    source.start();
  } catch {
    loaded.delete(name);
  }
}

/** Those of a connection's first message are over. @param {import("./messages.js").State} state */
export function playNewSounds(state) {
  if (!state.sounds) return;
  const last = heard.get(state);
  for (const [number, name] of state.sounds) if (last !== undefined && number > last) play(name);
  heard.set(state, Math.max(last ?? 0, ...state.sounds.map(([number]) => number)));
}
