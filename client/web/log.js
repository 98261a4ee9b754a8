// The log of rolls, chat and notices. A result waits until its dice have stopped for everyone.

import { announce } from "./alerts.js";
import { part } from "./dom.js";
import { chatEntry, noticeEntry, rollEntry } from "./entries.js";
import { spokenRoll } from "./roll_view.js";
import { showOnStage } from "./stage.js";

const MOST_ENTRIES = 300;
const EARLIER_EVENTS = 100;
const NEAR_END_PIXELS = 48;

/** @typedef {{seq: number, element: HTMLElement, roll?: Roll}} Entry */

export class Log {
    #scroller = part("log-scroller");
    #list = part("log");
    #context;
    /** @type {Entry[]} */
    #entries = [];
    /** @type {Map<number, HTMLElement[]>} by n: rolls in the air, and the notices that wait on them */
    #rolling = new Map();
    /** The log holds what came after this event. */
    #start = 0;
    #isAtEnd = true;
    #lastTop = 0;

    /**
     * @param {import("./entries.js").Context} context
     * @param {import("./api.js").Member} member
     */
    constructor(context, member) {
        this.#context = context;
        this.#scroller.addEventListener("scroll", () => this.#noteScroll());
        const resizing = new ResizeObserver(() => this.#isAtEnd && this.showEnd());
        resizing.observe(this.#scroller);
        resizing.observe(this.#list);
        part("newer").addEventListener("click", () => this.showEnd());
        part("earlier").addEventListener("click", () => this.#fetchEarlier(member));
    }

    /** @param {number} after */
    restart(after) {
        this.#entries = [];
        this.#rolling.clear();
        this.#list.replaceChildren();
        this.#startAfter(after);
        showOnStage(null);
    }

    showEnd() {
        this.#isAtEnd = true;
        this.#scroller.scrollTop = this.#scroller.scrollHeight;
        part("newer").hidden = true;
    }

    /** @param {number[]} rolling the rolls that a welcome has in the air */
    resume(rolling) {
        for (const n of this.#rolling.keys()) if (!rolling.includes(n)) this.land(n);
        for (const n of rolling) if (!this.#rolling.has(n)) this.#rolling.set(n, []);
    }

    /**
     * @param {RoomEvent} event
     * @param {boolean} isHistory
     */
    add(event, isHistory) {
        if (event.type === "roll.made" && !isHistory) this.#rolling.set(event.roll.n, []);
        const entry = this.#entryFor(event);
        if (!entry) return;
        const earlier = entry.roll && this.#entryOfRoll(entry.roll.n);
        this.#entries.push(entry);
        this.#list.append(entry.element);
        if (earlier) this.#remove(earlier, entry);
        this.#trim();

        const waiting = this.#rolling.get(entry.roll?.n ?? ("move" in event ? event.move.n ?? 0 : 0));
        if (entry.roll) this.#stage(entry.roll, !waiting);
        else if (waiting) waiting.push(Object.assign(entry.element, { hidden: true }));
        if (isHistory) return;
        entry.element.classList.add("fresh");
        part("newer").hidden = this.#isAtEnd;
        if (waiting) return;
        if (entry.roll) announce(`Revealed: ${spokenRoll(entry.roll)}`);
        else announce(event.type === "chat" ? `${event.name}: ${event.text}` : entry.element.textContent ?? "");
    }

    /** @param {number} n */
    land(n) {
        const notices = this.#rolling.get(n) ?? [];
        this.#rolling.delete(n);
        const entry = this.#entryOfRoll(n);
        if (entry?.roll) {
            const landed = rollEntry(this.#context, entry.roll, true);
            landed.classList.add("landed");
            entry.element.replaceWith(landed);
            entry.element = landed;
            this.#stage(entry.roll, true);
            announce(spokenRoll(entry.roll));
        }
        for (const notice of notices) {
            notice.hidden = false;
            announce(notice.textContent ?? "");
        }
    }

    /**
     * @param {Roll} roll
     * @param {boolean} hasLanded
     */
    #stage(roll, hasLanded) {
        showOnStage({ roll, hasLanded, color: this.#context.people.colorOf(roll.player) });
    }

    /** @param {number} n */
    #entryOfRoll(n) {
        return this.#entries.find((entry) => entry.roll?.n === n);
    }

    /**
     * @param {RoomEvent} event
     * @returns {Entry | null}
     */
    #entryFor(event) {
        const { seq } = event;
        if ("roll" in event && "dice" in event.roll) {
            const { roll } = event;
            return { seq, roll, element: rollEntry(this.#context, roll, !this.#rolling.has(roll.n)) };
        }
        const element = event.type === "chat" ? chatEntry(this.#context, event) : noticeEntry(this.#context, event);
        return element && { seq, element };
    }

    /**
     * @param {Entry} entry
     * @param {Entry} heir of the keyboard's focus
     */
    #remove(entry, heir) {
        if (entry.element.contains(document.activeElement)) heir.element.focus();
        entry.element.remove();
        this.#entries.splice(this.#entries.indexOf(entry), 1);
    }

    #trim() {
        const excess = this.#isAtEnd ? Math.max(0, this.#entries.length - MOST_ENTRIES) : 0;
        for (const { element, seq } of this.#entries.splice(0, excess)) {
            element.remove();
            this.#startAfter(seq);
        }
    }

    /** @param {number} seq */
    #startAfter(seq) {
        this.#start = seq;
        part("earlier").hidden = seq === 0;
    }

    /** Only moving up leaves the end: the log also grows between a scroll and its event. */
    #noteScroll() {
        const { scrollHeight, scrollTop, clientHeight } = this.#scroller;
        if (scrollHeight - scrollTop - clientHeight < NEAR_END_PIXELS) this.#isAtEnd = true;
        else if (scrollTop < this.#lastTop) this.#isAtEnd = false;
        this.#lastTop = scrollTop;
        if (this.#isAtEnd) part("newer").hidden = true;
    }

    /** @param {import("./api.js").Member} member */
    async #fetchEarlier(member) {
        const end = this.#start;
        const after = Math.max(0, end - EARLIER_EVENTS);
        /** @type {RoomEvent[]} */
        const events = [];
        // A page of huge rolls ends early.
        for (let seq = after; seq < end; seq = after + events.length)
            events.push(...(await member.call(`/events?after=${seq}&limit=${end - seq}`)).events);
        if (this.#start !== end) return;

        const fromEnd = this.#scroller.scrollHeight - this.#scroller.scrollTop;
        for (const event of events.reverse()) {
            const entry = this.#entryFor(event);
            if (!entry || (entry.roll && this.#entryOfRoll(entry.roll.n))) continue;
            this.#entries.unshift(entry);
            this.#list.prepend(entry.element);
        }
        this.#startAfter(after);
        if (after === 0) this.#scroller.focus();
        this.#scroller.scrollTop = this.#scroller.scrollHeight - fromEnd;
    }
}
