// A player's saved rolls: a button for each, and the dialog that edits them.

import { button, field, find, html, icon, onSubmit, part, refill } from "./dom.js";

export class MacroShelf {
    #member;
    #roll;

    /**
     * @param {import("./api.js").Member} member
     * @param {(notation: string) => void} roll
     */
    constructor(member, roll) {
        this.#member = member;
        this.#roll = roll;
        const name = field("macro-name");
        const notation = field("macro-notation");
        part("open-macros").addEventListener("click", () => {
            notation.value ||= field("notation").value;
            find("macro-dialog", HTMLDialogElement).showModal();
        });
        onSubmit("macro-form", async () => {
            await this.#change({ type: "macro.set", name: name.value, notation: notation.value });
            find("macro-form", HTMLFormElement).reset();
            name.focus();
        });
    }

    /** @param {Macros} macros */
    show(macros) {
        const entries = Object.entries(macros);
        refill(part("macros"), entries.map(([name, notation]) => this.#chipOf(name, notation)));
        refill(part("macro-list"), entries.map(([name, notation]) => this.#rowOf(name, notation)));
    }

    /** @param {object} command */
    async #change(command) {
        this.show((await this.#member.send(command)).macros);
    }

    /**
     * @param {string} name
     * @param {string} notation
     */
    #chipOf(name, notation) {
        const attributes = { class: "chip", title: notation, "aria-label": `Roll ${name}`, "data-key": name };
        return button(attributes, () => this.#roll(`@${name}`), name);
    }

    /**
     * @param {string} name
     * @param {string} notation
     */
    #rowOf(name, notation) {
        const remove = () => {
            part("macro-list").focus();
            this.#change({ type: "macro.delete", name }).catch(
                (error) => (part("macro-form-error").textContent = error.message),
            );
        };
        return html(
            "li",
            {},
            html("bdi", { class: "who" }, name),
            html("span", { class: "note" }, notation),
            button({ class: "quiet round", "aria-label": `Delete ${name}` }, remove, icon("close")),
        );
    }
}
