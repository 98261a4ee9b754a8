// The latest roll, drawn large on felt where the screen has room for it. The log says the same to a
// screen reader.

import { tint } from "./dice.js";
import { html, icon, part } from "./dom.js";
import { diceOf, totalOf, tumblingDiceOf } from "./roll_view.js";

const MOST_DICE = 24;

/** @type {[string, number, number][]} a class, the most dice that have it, and the most in a row */
const SIZES = [["one", 1, 1], ["few", 4, 3], ["some", 12, 4], ["many", Infinity, 6]];

/** @typedef {{roll: Roll, hasLanded: boolean, color: string}} Showing */

/** @type {Showing | null} */
let latest = null;
let frame = 0;

/** @param {Roll} roll */
function landedDiceOf(roll) {
    const dice = diceOf({ ...roll, dice: roll.dice.slice(0, MOST_DICE) }, MOST_DICE);
    const rest = roll.dice.length - MOST_DICE;
    if (rest > 0) dice.append(html("span", { class: "more" }, `${rest} more`));
    dice.classList.remove("crowded");
    return dice;
}

/** Lays them out in rows of about equal length. */
function arrange(/** @type {HTMLElement} */ dice) {
    const count = dice.childElementCount;
    const [size, , perRow] = SIZES.find(([, most]) => count <= most) ?? SIZES[0];
    dice.classList.add(size);
    dice.style.setProperty("--columns", String(Math.ceil(count / Math.ceil(count / perRow))));
    return dice;
}

/** @param {Showing} showing */
function draw({ roll, hasLanded, color }) {
    const total = hasLanded && !roll.game ? totalOf(roll) : "";
    const lock = roll.visibility !== "all" && !roll.revealed && icon("lock");
    const what = html("bdi", {}, roll.comment || roll.notation);
    tint(part("stage-roll"), color).replaceChildren(
        html("p", { class: "caption" }, lock, html("bdi", {}, roll.name), " · ", what),
        arrange(hasLanded ? landedDiceOf(roll) : tumblingDiceOf(roll)),
        html("p", { class: `total${total.length > "100000".length ? " long" : ""}` }, total),
    );
}

/**
 * A roll that lands does not displace a later one. History comes in a burst, and is drawn once.
 * @param {Showing | null} showing
 */
export function showOnStage(showing) {
    if (showing && latest && showing.roll.n < latest.roll.n && !showing.roll.revealed) return;
    latest = showing;
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => (showing ? draw(showing) : part("stage-roll").replaceChildren()));
}
