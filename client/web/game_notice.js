// The page has no games. It tells a player who has a seat in one, so that nobody waits in vain.

import { part } from "./dom.js";

/**
 * @param {Game | null} game
 * @param {string} you
 */
export function showGameNotice(game, you) {
    const isSeated = game && !game.over && game.players.includes(you) && !game.forfeited.includes(you);
    part("seated").hidden = !isSeated;
    if (!isSeated) return;
    const standing = game.moves.length ? `It is your move in ${game.title}` : `You have a seat in ${game.title}`;
    const text =
        `${standing}, which is played in the diecast window, not on this page. ` +
        "Go on there, or ask the others to start again without you.";
    // A screen reader is told of each change.
    if (part("seated-text").textContent !== text) part("seated-text").textContent = text;
}
