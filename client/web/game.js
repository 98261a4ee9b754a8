// The game that is on, between the log and the dice. The server says which moves are legal.

import { announce, complain } from "./alerts.js";
import { tint } from "./dice.js";
import { button, html, icon, part, refill } from "./dom.js";
import { liarsView } from "./liars.js";
import { yachtView } from "./yacht.js";

/**
 * What a game's view may use.
 * @typedef {object} Play
 * @property {string} you
 * @property {import("./people.js").People} people
 * @property {number[]} picked what has been chosen for the next move, and is not yet sent
 * @property {(picked: number[]) => void} pick
 * @property {(move: {type: string} & Record<string, unknown>) => void} move
 */

/**
 * @typedef {object} View
 * @property {string} prompt
 * @property {(Node | false | null)[]} controls
 * @property {[string, Points]} scores what they count, and each player's
 * @property {Node[]} details the card and the rules, which fold away
 */

const listing = new Intl.ListFormat("en");

/** @param {Game} game */
function standingOf(game) {
    /** @param {string[]} ids */
    const names = (ids) => listing.format(ids.map((id) => game.names[id]));
    if (!game.over) return `Waiting for ${names(game.waiting)}`;
    return game.winners.length ? `${names(game.winners)} won` : "Nobody won";
}

/**
 * @param {Game} game
 * @param {View} view
 */
function scoresOf(game, { scores: [title, points] }) {
    const items = game.players.map((id) =>
        html("li", {}, html("bdi", {}, game.names[id]), html("b", {}, ` ${points[id]}`)),
    );
    return html("ul", { class: "standings" }, html("li", {}, title), ...items);
}

export class GamePanel {
    #panel = part("game");
    #member;
    #roller;
    #people;
    #isRolling;
    /** @type {Game | null} */
    #game = null;
    /** @type {{game: Game | null, rolls: number[]}[]} each waits for its rolls to land */
    #coming = [];
    /** @type {number[]} */
    #picked = [];
    #hasMoved = false;
    #isUnfolded = false;

    /**
     * @param {import("./api.js").Member} member
     * @param {import("./roller.js").Roller} roller
     * @param {import("./people.js").People} people
     * @param {(n: number) => boolean} isRolling
     */
    constructor(member, roller, people, isRolling) {
        this.#member = member;
        this.#roller = roller;
        this.#people = people;
        this.#isRolling = isRolling;
    }

    /**
     * @param {Game | null} game
     * @param {number[]} rolls whose results it may give away
     */
    take(game, rolls) {
        this.#coming.push({ game, rolls });
        this.catchUp();
    }

    /** Shows the latest state whose dice have stopped. */
    catchUp() {
        while (this.#coming.length && !this.#coming[0].rolls.some(this.#isRolling)) {
            const [{ game }] = this.#coming.splice(0, 1);
            const wasWaiting = !this.#game?.moves.length;
            const isOldNews = game?.abandoned || (game?.over && game.number !== this.#game?.number);
            this.#game = isOldNews ? null : game;
            this.#picked = game?.game === "yacht" ? game.kept : [];
            this.#hasMoved = false;
            this.#draw();
            if (wasWaiting && game?.moves.length) announce(`Your move in ${game.title}`);
        }
    }

    /** @param {{type: string}} move */
    #send(move) {
        if (this.#hasMoved) return;
        this.#hasMoved = true;
        this.#draw();
        (move.type.endsWith(".roll") ? this.#roller.throw(move) : this.#member.send(move)).catch((error) => {
            this.#hasMoved = false;
            this.#draw();
            complain(error);
        });
    }

    #draw() {
        const game = this.#game;
        this.#panel.hidden = !game;
        if (!game) return;
        /** @type {Play} */
        const play = {
            you: this.#people.you,
            people: this.#people,
            picked: this.#picked,
            pick: (picked) => {
                this.#picked = picked;
                this.#draw();
            },
            move: (move) => this.#send(move),
        };
        const view = game.game === "yacht" ? yachtView(game, play) : liarsView(game, play);
        const isYours = game.moves.length > 0;
        this.#panel.classList.toggle("yours", isYours);
        this.#panel.toggleAttribute("data-busy", this.#hasMoved);
        refill(tint(this.#panel, this.#people.colorOf(play.you)), [
            this.#heading(game),
            html("p", { class: "prompt" }, html("bdi", {}, isYours ? view.prompt : standingOf(game))),
            ...view.controls.flatMap((control) => control || []),
            scoresOf(game, view),
            ...(this.#isUnfolded ? view.details : []),
        ]);
    }

    /** @param {Game} game */
    #heading(game) {
        const fold = () => {
            this.#isUnfolded = !this.#isUnfolded;
            this.#draw();
        };
        const small = { class: "quiet small" };
        const away = { ...small, "aria-label": "Put the game away" };
        return html(
            "div",
            { class: "title" },
            html("h2", { class: "label" }, game.over ? game.title : `${game.title} · round ${game.round}`),
            button(
                { ...small, "data-key": "fold", "aria-expanded": String(this.#isUnfolded) },
                fold,
                game.game === "yacht" ? "Card and rules" : "Rules",
            ),
            game.over && button(away, () => this.take(null, []), icon("close")),
        );
    }
}
