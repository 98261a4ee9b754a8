// The room's WebSocket, which reconnects by itself and gives each event once, in order.

import { Refusal, retryDelay, ROOT } from "./api.js";

const HISTORY_EVENTS = 100;

// A page cannot see pings, and a phone's link may die without a word. So after this much silence it
// sends an empty command, which any live server refuses; and after as much again it reconnects.
const SILENCE_MS = 15_000;

/**
 * @typedef {object} Listener
 * @property {(after: number) => void} restart drop the log: it starts again after this event
 * @property {(message: Message, isHistory: boolean) => void} take
 * @property {(reason: string) => void} offline
 * @property {(refusal: Refusal) => void} end the player or the room is gone
 */

export class Feed {
    #member;
    #listener;
    /** @type {WebSocket | null} */
    #socket = null;
    /** @type {number | null} the last event given; null to start afresh */
    #seq = null;
    #welcomeSeq = 0;
    #failures = 0;
    #timer = 0;
    #reason = "";
    #isWaiting = false;

    /**
     * @param {import("./api.js").Member} member
     * @param {Listener} listener
     */
    constructor(member, listener) {
        this.#member = member;
        this.#listener = listener;
        addEventListener("online", () => this.#hurry());
        document.addEventListener("visibilitychange", () => this.#hurry());
    }

    /** Starts, or starts again, with the latest events. */
    start() {
        this.#seq = null;
        this.#connect();
    }

    #hurry() {
        if (document.hidden) return;
        if (this.#isWaiting) this.#connect();
        else if (this.#socket?.readyState === WebSocket.OPEN) this.#probe(SILENCE_MS / 3);
    }

    /**
     * @param {number} delay
     * @param {() => void} action
     */
    #after(delay, action) {
        clearTimeout(this.#timer);
        this.#timer = setTimeout(action, delay);
    }

    #drop() {
        clearTimeout(this.#timer);
        this.#isWaiting = false;
        if (!this.#socket) return;
        this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
        this.#socket.close();
        this.#socket = null;
    }

    async #connect() {
        this.#drop();
        if (this.#seq === null) {
            try {
                /** @type {Room} */
                const room = await this.#member.call("");
                this.#seq = Math.max(0, room.seq - HISTORY_EVENTS);
            } catch (error) {
                this.#listener.end(/** @type {Refusal} */ (error));
                return;
            }
            this.#listener.restart(this.#seq);
        }
        const url = new URL(`${this.#member.path}/ws`, ROOT).href.replace(/^http/, "ws");
        const hello = { type: "hello", token: this.#member.token, after: this.#seq };
        const socket = (this.#socket = new WebSocket(url));
        socket.onopen = () => socket.send(JSON.stringify({ ...hello, frames: "landings" }));
        socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
        socket.onclose = () => this.#retry();
        this.#after(SILENCE_MS, () => this.#retry());
    }

    /** Whether the player or the room is gone shows in the answer to the next hello. */
    #retry() {
        this.#drop();
        this.#listener.offline(this.#reason);
        this.#isWaiting = true;
        this.#after(retryDelay(this.#failures++), () => this.#connect());
    }

    /** @param {number} patience */
    #probe(patience) {
        this.#socket?.send('{"ref":"probe"}');
        this.#after(patience, () => this.#retry());
    }

    /** @param {Message} message */
    #receive(message) {
        this.#after(SILENCE_MS, () => this.#probe(SILENCE_MS));
        if (message.type === "error") {
            if (!message.ref) this.#takeRefusal(new Refusal(message.error));
        } else if (message.type === "welcome") {
            this.#welcomeSeq = message.seq;
            this.#failures = 0;
            this.#reason = "";
            this.#listener.take(message, false);
        } else {
            if ("seq" in message) this.#seq = message.seq;
            this.#listener.take(message, "seq" in message && message.seq <= this.#welcomeSeq);
        }
    }

    /** @param {Refusal} refusal of the hello */
    #takeRefusal(refusal) {
        if (refusal.code === "conflict") {
            this.start();
        } else if (refusal.code === "unauthorized" || refusal.code === "not_found") {
            this.#drop();
            this.#listener.end(refusal);
        } else {
            this.#reason = refusal.message;
        }
    }
}
