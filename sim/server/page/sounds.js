// The window's sounds, for what happens at this player's own place.

import { recall, remember } from "./memory.js";

/** @type {AudioContext | null} */
let speaker = null;
/** @type {Map<string, Promise<AudioBuffer>>} */
const loaded = new Map();
/** @type {Record<string, unknown> | null} */
let before = null;

// A browser lets a page sound only after it has been touched.
addEventListener("pointerup", () => {
  speaker ??= new AudioContext();
  speaker.resume().catch(() => {});
});

export function muted() {
  return recall("muted") === "yes";
}

export function toggleSound() {
  remember("muted", muted() ? "no" : "yes");
}

/** @param {string} name */
async function play(name) {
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

/** Sound what has changed since the last call. @param {import("./messages.js").State} state */
export function soundChanges({ party, you, sand, tray }) {
  const seat = party?.seats[you?.seat ?? -1];
  if (!party || !seat) return;
  /** @type {Record<string, unknown>} A sound plays when its value changes to something true. */
  const now = {
    start: party.phase === "build",
    lay: seat.laid,
    base: seat.filled && !party.flat,
    fall: seat.falling,
    tick: seat.building && sand && sand.left <= 5 && sand.left,
    ubongo: party.caller !== null,
    stop: party.phase === "stop",
    wrong: tray?.refused[0],
    gem: party.phase === "measure" && seat.points > 0,
    win: party.phase === "winners",
  };
  for (const name in now) {
    if (before && now[name] && now[name] !== before[name]) play(name);
  }
  before = now;
}
