// The connection to the host. It comes back by itself after a sleep or a gap in the Wi-Fi.

import { recallSecret, rememberSecret } from "./memory.js";
import { VERSION } from "./messages.js";
import { language } from "./words.js";

const SILENCE = 7000; // ms; the host says something at least every 2.5 s
const RETRY = 1000; // ms
const KNOCK = 4000; // ms for which the host may take to show that it is there
const POINTING_GAP = 30; // ms; the held piece follows without the host, and a ghost needs no more
const MOST_UNANSWERED = 20; // pointings, so that a stalled network does not pile them up
const FINAL = ["code", "slow", "version", "elsewhere"]; // trying again would not help

export class Link {
  /** @param {() => void} changed Called whenever `state`, `online` or `closed` has changed. */
  constructor(changed) {
    this.changed = changed;
    /** @type {import("./messages.js").State} */
    this.state = {};
    this.online = false;
    this.closed = ""; // why the host sent this page away
    this.code = "";
    /** @type {WebSocket | null} */
    this.socket = null;
    /** @type {import("./messages.js").Ray | null} */
    this.unsent = null;
    /** @type {AbortController | null} */
    this.knocking = null;
    this.pointings = 0;
    this.pointedAt = 0;
    this.timer = 0;
    this.pointingTimer = 0;
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden && !this.online && this.code && !FINAL.includes(this.closed)) this.knock();
    });
  }

  /** @param {string} code */
  open(code) {
    this.hangUp();
    this.code = code;
    if (FINAL.includes(this.closed)) this.closed = "";
    const socket = new WebSocket(`ws://${location.host}/socket`);
    this.socket = socket;
    const secret = recallSecret(code);
    socket.onopen = () => {
      socket.send(JSON.stringify({ type: "hello", version: VERSION, code, secret }));
      socket.send(JSON.stringify({ type: "speak", language: language() }));
    };
    socket.onmessage = (event) => this.receive(JSON.parse(event.data));
    socket.onclose = () => this.lost();
    this.timer = setTimeout(() => this.lost(), SILENCE);
  }

  /** Open a socket only once the host answers. After each one that fails, Firefox delays the next for longer. */
  async knock() {
    this.hangUp();
    this.knocking = new AbortController();
    const { signal } = this.knocking;
    this.timer = setTimeout(() => this.lost(), KNOCK);
    const answer = await fetch("/", { method: "HEAD", cache: "no-store", signal }).catch(() => null);
    if (signal.aborted) return;
    if (answer) this.open(this.code);
    else this.lost();
  }

  hangUp() {
    clearTimeout(this.timer);
    this.knocking?.abort();
    if (this.socket) {
      this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
      this.socket.close();
    }
    this.socket = null;
    this.online = false;
  }

  lost() {
    this.hangUp();
    if (!FINAL.includes(this.closed)) this.timer = setTimeout(() => this.knock(), RETRY);
    this.changed();
  }

  /** @param {import("./messages.js").State} parts */
  receive(parts) {
    clearTimeout(this.timer);
    this.closed = parts.closed ?? "";
    if (this.closed) {
      this.lost();
      return;
    }
    this.timer = setTimeout(() => this.lost(), SILENCE);
    if (!this.online) {
      this.state = {};
      this.pointings = 0;
      this.online = true;
    }
    if (parts.you?.secret) rememberSecret(this.code, parts.you.secret);
    Object.assign(this.state, parts);
    this.changed();
  }

  /** @type {import("./messages.js").Send} */
  send(message) {
    this.sendPointing(); // a move is about the place that was pointed at last
    if (this.online) this.socket?.send(JSON.stringify(message));
  }

  /** Of rays that come in quick succession, only the last is sent. @param {import("./messages.js").Ray} ray */
  point(ray) {
    this.unsent = ray;
    this.pointWhenDue();
  }

  pointWhenDue() {
    clearTimeout(this.pointingTimer);
    const unanswered = this.pointings - (this.state.hand?.n ?? this.pointings);
    if (performance.now() - this.pointedAt >= POINTING_GAP && unanswered < MOST_UNANSWERED) {
      this.sendPointing();
    } else if (this.unsent) {
      this.pointingTimer = setTimeout(() => this.pointWhenDue(), POINTING_GAP / 4);
    }
  }

  sendPointing() {
    if (this.unsent && this.online) {
      this.pointings += 1;
      this.pointedAt = performance.now();
      this.socket?.send(JSON.stringify({ type: "point", n: this.pointings, ...this.unsent }));
    }
    this.unsent = null;
  }
}
