// Yacht's dice, offers and card.

import { drawDie, tint } from "./dice.js";
import { button, enabledIf, html } from "./dom.js";

const DICE = 5;
const RULES =
    "Throw up to three times, keeping any dice, and then fill one box. Ones to sixes give the sum of that face, " +
    "and four of a kind that of the four. A full house and choice give the sum of all five. The straights, 1 to 5 " +
    "and 2 to 6, give 30, and a yacht, five alike, 50. The highest total after twelve rounds wins.";

/** @param {string} box */
const titleOf = (box) => box[0].toUpperCase() + box.slice(1).replace(/_/g, " ");

/** @param {Yacht} game */
function cardOf(game) {
    /**
     * @param {string} title
     * @param {(player: string) => number | undefined} pointsOf
     */
    const row = (title, pointsOf) =>
        html(
            "tr",
            {},
            html("th", { scope: "row" }, title),
            ...game.players.map((id) => html("td", {}, String(pointsOf(id) ?? ""))),
        );
    return html(
        "table",
        {},
        html("tr", {}, html("td", {}), ...game.players.map((id) => html("th", { scope: "col" }, game.names[id]))),
        ...game.boxes.map((box) => row(titleOf(box), (id) => game.cards[id][box])),
        row("Total", (id) => game.totals[id]),
    );
}

/**
 * @param {Yacht} game
 * @param {import("./game.js").Play} play
 */
function handOf(game, { picked, pick, move, people }) {
    const mayThrow = game.moves.includes("yacht.roll");
    const dice = game.dice.map((value, index) => {
        const isKept = picked.includes(index);
        const toggle = () => pick(isKept ? picked.filter((each) => each !== index) : [...picked, index]);
        const traits = { class: "pick", "data-key": `die ${index}`, "aria-label": `Keep the ${value}` };
        const state = { "aria-pressed": String(isKept), ...enabledIf(mayThrow) };
        return button({ ...traits, ...state }, toggle, drawDie(6, String(value)));
    });
    const loose = DICE - picked.length;
    const thrower = button(
        { class: "primary", "data-key": "throw", ...enabledIf(loose > 0) },
        () => move({ type: "yacht.roll", keep: picked }),
        `Throw ${loose}`,
    );
    return tint(html("div", { class: "hand" }, ...dice, mayThrow && thrower), people.colorOf(game.turn ?? ""));
}

/**
 * @param {Yacht} game
 * @param {import("./game.js").Play} play
 * @returns {import("./game.js").View}
 */
export function yachtView(game, play) {
    const offers = Object.entries(game.offers).map(([box, points]) =>
        button(
            { class: points ? "" : "nothing", "data-key": box },
            () => play.move({ type: "yacht.score", box }),
            titleOf(box),
            html("b", {}, ` ${points}`),
        ),
    );
    const left = game.rolls_left > 1 ? `${game.rolls_left} more throws` : "1 more throw";
    const again = `Tap dice to keep them (${left}), or fill a box`;
    return {
        prompt: !game.dice.length ? "Your turn" : game.rolls_left ? again : "Fill a box",
        controls: [
            handOf(game, play),
            game.moves.includes("yacht.score") && html("div", { class: "offers" }, ...offers),
        ],
        scores: ["Points", game.totals],
        details: [cardOf(game), html("p", { class: "note" }, RULES)],
    };
}
