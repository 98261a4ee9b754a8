// What each event looks like in the log.

import { tint } from "./dice.js";
import { button, html, icon } from "./dom.js";
import { diceOf, repeatsOf, totalOf, tumblingDiceOf, workingOf } from "./roll_view.js";

const MOST_DICE = 30;

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const calendar = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

/**
 * @typedef {object} Context
 * @property {import("./people.js").People} people
 * @property {(roll: Roll) => void} reveal
 * @property {(roll: Roll) => void} offerReceipt
 */

/** @param {string} time */
function timeOf(time) {
    const date = new Date(time);
    const isToday = date.toDateString() === new Date().toDateString();
    return html("time", { datetime: time }, (isToday ? clock : calendar).format(date));
}

/** @param {string} name kept apart, so that its direction of writing does not spread */
const nameOf = (name) => html("bdi", { class: "name" }, name);

/**
 * @param {Context} context
 * @param {Roll} roll
 */
function secrecyOf(context, roll) {
    if (roll.revealed) return html("span", { class: "badge" }, icon("eye"), "Revealed");
    if (roll.visibility === "all") return null;
    const isOwn = roll.player === context.people.you;
    const words = roll.visibility === "self" ? "Only you" : isOwn ? "You and the GM" : "To the GM";
    return html("span", { class: "badge secret" }, icon("lock"), words);
}

/**
 * @param {Context} context
 * @param {Roll} roll
 */
function actionsOf(context, roll) {
    const mayReveal =
        roll.visibility !== "all" && !roll.revealed && !roll.game && roll.player === context.people.you;
    const reveal = { class: "quiet small", "aria-label": `Reveal roll ${roll.n}` };
    const receipt = { class: "quiet small", "aria-label": `Receipt of roll ${roll.n}` };
    return html(
        "div",
        { class: "actions" },
        mayReveal && button(reveal, () => context.reveal(roll), icon("eye"), "Reveal"),
        roll.receipt && button(receipt, () => context.offerReceipt(roll), icon("receipt"), "Receipt"),
    );
}

/** @param {Roll} roll */
function outcomeOf(roll) {
    const total = totalOf(roll);
    return html(
        "div",
        { class: "outcome" },
        diceOf(roll, MOST_DICE),
        !roll.game &&
            html(
                "p",
                { class: `total${total.length > "1000".length ? " long" : ""}` },
                html("span", { class: "unseen" }, "Total "),
                html("b", {}, total),
            ),
    );
}

/**
 * Until it has landed, nothing of its result is in the page.
 * @param {Context} context
 * @param {Roll} roll
 * @param {boolean} hasLanded
 */
export function rollEntry(context, roll, hasLanded) {
    const warnings = [...roll.warnings, ...(roll.disturbed ? ["The table was touched during this roll."] : [])];
    const isSecret = roll.visibility !== "all" && !roll.revealed;
    const footing = hasLanded ? [!roll.game && workingOf(roll), actionsOf(context, roll)] : [];
    const entry = html(
        "li",
        { class: `roll${isSecret ? " secret" : ""}${roll.totals ? " repeated" : ""}`, tabindex: -1 },
        html(
            "div",
            { class: "heading" },
            nameOf(roll.name),
            html("span", { class: "notation" }, roll.notation),
            secrecyOf(context, roll),
            timeOf(roll.time),
        ),
        roll.comment && html("p", { class: "comment", dir: "auto" }, roll.comment),
        ...(hasLanded ? repeatsOf(roll).map(outcomeOf) : [html("div", { class: "outcome" }, tumblingDiceOf(roll))]),
        html("div", { class: "footing" }, ...footing),
        ...(hasLanded ? warnings : []).map((warning) => html("p", { class: "warning" }, warning)),
    );
    return tint(entry, context.people.colorOf(roll.player));
}

/**
 * @param {Context} context
 * @param {Extract<RoomEvent, {type: "chat"}>} chat
 */
export function chatEntry(context, chat) {
    const entry = html(
        "li",
        { class: `chat${chat.player === context.people.you ? " own" : ""}` },
        html("div", { class: "heading" }, nameOf(chat.name), timeOf(chat.time)),
        html("p", { class: "said", dir: "auto" }, chat.text),
    );
    return tint(entry, context.people.colorOf(chat.player));
}

/** @param {Extract<RoomEvent, {type: "player.linked"}>} event */
function linkWords(event) {
    const whose = event.by === null ? "the host’s" : "the GM’s";
    return `is on another device${event.by === event.player.id ? "" : `, by ${whose} link`}`;
}

/**
 * A line for any other event, or null for one that is not worth it.
 * @param {Context} context
 * @param {RoomEvent} event
 */
export function noticeEntry(context, event) {
    /** @param {import("./dom.js").Child[]} children */
    const notice = (...children) => html("li", { class: "notice" }, ...children);
    switch (event.type) {
        case "player.joined":
            return notice(nameOf(event.player.name), event.player.role === "watcher" ? " is watching" : " joined");
        case "player.left":
            return notice(nameOf(event.player.name), " left");
        case "player.linked":
            return notice(nameOf(event.player.name), ` ${linkWords(event)}`);
        case "roll.made":
            return notice(icon("lock"), nameOf(context.people.nameOf(event.roll.player)), " rolled in secret");
        case "game.changed":
            return notice(event.text);
        case "room.restored":
            return notice("The room was restored from a backup");
        default:
            return null;
    }
}
