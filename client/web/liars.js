// The hand, the bid and the calls of Liar's Dice.

import { drawDie } from "./dice.js";
import { button, enabledIf, html } from "./dom.js";

const FACES = ["", "one", "two", "three", "four", "five", "six"];

/** @param {{count: number, face: number}} bid */
function wordsOf({ count, face }) {
    return `${count} ${FACES[face]}${count === 1 ? "" : FACES[face].endsWith("x") ? "es" : "s"}`;
}

/** @param {Liars} game */
function rulesOf(game) {
    return (
        "Everyone shakes in secret. A bid says that at least so many dice on the whole table show that face. " +
        (game.options.wild_ones ? "Ones count as every face. " : "") +
        "On your turn, bid higher or challenge; whoever was wrong loses a die. " +
        (game.options.exact ? "Or call the bid exact, to win a die back or lose one. " : "") +
        "The last player with dice wins."
    );
}

/**
 * What is picked is a face and a count.
 * @param {Liars} game
 * @param {import("./game.js").Play} play
 */
function bidderOf(game, { picked, pick, move }) {
    const plain = game.legal_bids.filter((each) => each.face > 1);
    const least = plain.sort((a, b) => a.min - b.min)[0] ?? game.legal_bids[0];
    const [face = least.face, count = least.min] = picked;
    const { min, max } = game.legal_bids.find((each) => each.face === face) ?? least;
    const faces = game.legal_bids.map((each) =>
        button(
            { class: "pick", "data-key": each.face, "aria-pressed": String(each.face === face) },
            () => pick([each.face, each.min]),
            drawDie(6, String(each.face)),
            html("span", { class: "unseen" }, FACES[each.face]),
        ),
    );
    /**
     * @param {string} name
     * @param {string} sign
     * @param {number} next
     */
    const step = (name, sign, next) =>
        button(
            { class: "square", "data-key": name, "aria-label": name, ...enabledIf(next >= min && next <= max) },
            () => pick([face, next]),
            sign,
        );
    const bid = () => move({ type: "liars.bid", count, face });
    return [
        html("div", { class: "hand faces" }, html("span", { class: "note" }, "Bid on"), ...faces),
        html(
            "div",
            { class: "calls" },
            step("Fewer", "−", count - 1),
            step("More", "+", count + 1),
            button({ class: "primary", "data-key": "bid" }, bid, `Bid ${wordsOf({ count, face })}`),
        ),
    ];
}

/**
 * @param {Liars} game
 * @param {import("./game.js").Play} play
 * @returns {import("./game.js").View}
 */
export function liarsView(game, play) {
    /**
     * @param {string} type
     * @param {string} words
     */
    const call = (type, words) =>
        game.moves.includes(type) &&
        button({ class: type === "liars.roll" ? "primary" : "", "data-key": type }, () => play.move({ type }), words);
    const own = game.dice.map((value) =>
        html("span", { class: "pick", role: "img", "aria-label": FACES[value] }, drawDie(6, String(value))),
    );
    const { bid } = game;
    const calls = [call("liars.roll", "Shake"), call("liars.challenge", "Challenge"), call("liars.exact", "Exact")];
    return {
        prompt: game.shaking ? "Shake your cup" : game.bid ? "Raise the bid, or challenge it" : "Open the bidding",
        controls: [
            bid && html("p", { class: "bid" }, html("bdi", {}, game.names[bid.player]), ` bids ${wordsOf(bid)}`),
            own.length > 0 && html("div", { class: "hand own" }, html("span", { class: "note" }, "Yours"), ...own),
            ...(game.moves.includes("liars.bid") ? bidderOf(game, play) : []),
            html("div", { class: "calls" }, ...calls),
        ],
        scores: ["Dice left", game.counts],
        details: [html("p", { class: "note" }, rulesOf(game))],
    };
}
