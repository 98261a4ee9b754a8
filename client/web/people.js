// Who is in the room, and the list of them.

import { tint } from "./dice.js";
import { button, html, icon, part, refill } from "./dom.js";

const UNKNOWN_COLOR = "#8b919c";
const MOST_FACES = 3;
const ROLE_TITLES = { gm: "GM", player: "", watcher: "watching" };

/** @param {Player} player */
function faceOf(player) {
    const [initial] = player.name.toUpperCase();
    return tint(html("span", { class: "face", "aria-hidden": "true" }, initial), player.color);
}

export class People {
    you = "";
    /** @type {Map<string, Player>} */
    #members = new Map();
    /** @type {Map<string, Player>} those that the log has told of, who may have left */
    #seen = new Map();
    #link;

    /** @param {(player: Player) => void} link what the gm's button beside a player does */
    constructor(link) {
        this.#link = link;
    }

    /** @param {string} id */
    #find(id) {
        return this.#members.get(id) ?? this.#seen.get(id);
    }

    /** @param {string} id */
    nameOf(id) {
        return this.#find(id)?.name ?? "Someone";
    }

    /** @param {string} id */
    colorOf(id) {
        return this.#find(id)?.color ?? UNKNOWN_COLOR;
    }

    /** @param {Welcome} welcome */
    reset(welcome) {
        this.you = welcome.you.id;
        this.#members = new Map(welcome.room.players.map((player) => [player.id, player]));
        this.#draw();
    }

    /**
     * @param {{type: string, player: Player}} event
     * @param {boolean} isHistory
     */
    take({ type, player }, isHistory) {
        this.#seen.set(player.id, player);
        if (isHistory) return;
        if (type === "player.left") this.#members.delete(player.id);
        else this.#members.set(player.id, player);
        this.#draw();
    }

    /** @param {{player: string, connected: boolean}} presence */
    takePresence({ player, connected }) {
        Object.assign(this.#members.get(player) ?? {}, { connected });
        this.#draw();
    }

    /** @param {Player} player */
    #isHere(player) {
        return player.connected || player.id === this.you;
    }

    /** @param {Player} player */
    #rowOf(player) {
        const isYou = player.id === this.you;
        const mayLink = !isYou && this.#members.get(this.you)?.role === "gm";
        const notes = [isYou && "you", ROLE_TITLES[player.role], !this.#isHere(player) && "away"];
        const label = `A link that brings ${player.name} back on another device`;
        const link = { class: "quiet round", "aria-label": label, title: label, "data-key": player.id };
        return html(
            "li",
            { class: this.#isHere(player) ? "" : "away" },
            faceOf(player),
            html("bdi", { class: "who" }, player.name),
            html("span", { class: "note" }, notes.filter(Boolean).join(" · ")),
            mayLink && button(link, () => this.#link(player), icon("link")),
        );
    }

    #draw() {
        const all = [...this.#members.values()];
        const here = all.filter((player) => this.#isHere(player));
        const away = all.filter((player) => !this.#isHere(player));
        refill(part("people"), [...here, ...away].map((player) => this.#rowOf(player)));
        part("faces").replaceChildren(...here.slice(0, MOST_FACES).map(faceOf));
        part("here").textContent = String(here.length);
    }
}
