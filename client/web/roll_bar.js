// Building a roll by tapping dice or typing, and sending it.

import { announce } from "./alerts.js";
import { Refusal } from "./api.js";
import { drawDie } from "./dice.js";
import { button, field, find, html, part } from "./dom.js";
import { changed, countOf } from "./handful.js";

/** @type {Sides[]} */
const OFFERED = [4, 6, 8, 10, 12, 20, 100, "F"];

export class RollBar {
    #form = find("roll-form", HTMLFormElement);
    #line = field("notation");
    #roller;
    #onSend;
    /** @type {Map<string, HTMLElement>} by die */
    #counts = new Map();
    /** What an empty line rolls. */
    #last = "";

    /**
     * @param {import("./roller.js").Roller} roller
     * @param {() => void} onSend
     */
    constructor(roller, onSend) {
        this.#roller = roller;
        this.#onSend = onSend;
        part("offered").replaceChildren(...OFFERED.map((sides) => this.#buttonFor(sides)));
        part("minus").addEventListener("click", () => this.#change("", -1));
        part("plus").addEventListener("click", () => this.#change("", 1));
        part("clear").addEventListener("click", () => this.#set(""));
        this.#line.addEventListener("input", () => this.#refresh());
        this.#line.addEventListener("keydown", (event) => {
            if (event.key !== "ArrowUp" || this.#line.value) return;
            event.preventDefault();
            this.#set(this.#last);
        });
        this.#form.addEventListener("submit", (event) => {
            event.preventDefault();
            this.#submit();
        });
        this.#refresh();
    }

    /**
     * A refused roll comes back to the line, with its mistake marked.
     * @param {string} notation
     */
    async roll(notation) {
        const visibility = /** @type {Visibility} */ (new FormData(this.#form).get("visibility"));
        part("roll-error").replaceChildren();
        this.#onSend();
        try {
            await this.#roller.roll(notation, visibility);
            this.#last = notation;
            this.#showLast();
        } catch (error) {
            if (!this.#line.value) this.#set(notation);
            this.#showRefusal(notation, /** @type {Error} */ (error));
        }
    }

    #submit() {
        const notation = this.#line.value.trim() || this.#last;
        if (!notation) {
            part("roll-error").textContent = "Tap some dice first, or type a roll like 2d6+3.";
            return;
        }
        this.#set("");
        this.roll(notation);
    }

    /**
     * @param {string} notation
     * @param {Error} error
     */
    #showRefusal(notation, error) {
        part("roll-error").replaceChildren(error.message);
        if (!(error instanceof Refusal) || error.at === undefined) return;
        const characters = [...notation];
        const before = characters.slice(0, error.at).join("");
        const [wrong = "\u00a0", ...rest] = characters.slice(error.at);
        const marked = html("code", { "aria-hidden": "true" }, before, html("mark", {}, wrong), rest.join(""));
        part("roll-error").prepend(marked);
        if (this.#line.value !== notation) return;
        this.#line.setAttribute("aria-invalid", "true");
        this.#line.setSelectionRange(before.length, before.length);
    }

    /** @param {Sides} sides */
    #buttonFor(sides) {
        const die = `d${sides}`;
        const count = html("span", { class: "count", "aria-hidden": "true" });
        this.#counts.set(die, count);
        const attributes = { class: "offer", "aria-label": `Add a ${die}`, title: "Right-click takes one away" };
        const made = button(attributes, () => this.#change(die, 1), drawDie(sides, String(sides)), count);
        made.addEventListener("contextmenu", (event) => {
            event.preventDefault();
            this.#change(die, -1);
        });
        return made;
    }

    /**
     * @param {string} die
     * @param {number} change
     */
    #change(die, change) {
        this.#set(changed(this.#line.value, die, change));
        announce(this.#line.value || "No dice");
    }

    /** @param {string} notation */
    #set(notation) {
        this.#line.value = notation;
        this.#refresh();
    }

    #refresh() {
        for (const [die, count] of this.#counts) count.textContent = String(countOf(this.#line.value, die) || "");
        this.#line.removeAttribute("aria-invalid");
        part("roll-error").replaceChildren();
        this.#showLast();
    }

    #showLast() {
        this.#line.placeholder = this.#last || "Tap dice, or type 2d6+3";
        part("roll").textContent = this.#last && !this.#line.value ? "Again" : "Roll";
    }
}
