// The line for talking. On a narrow screen it takes turns with the dice.

import { complain } from "./alerts.js";
import { field, part } from "./dom.js";

const ROLL_COMMAND = /^([/!]r(oll)?|\/gr|\/gmroll)\s/i;

/** @param {"dice" | "chat"} mode */
function turnTo(mode) {
    part("room").dataset.mode = mode;
    part(mode === "chat" ? "say" : "to-chat").focus();
}

/**
 * @param {import("./api.js").Member} member
 * @param {(notation: string) => void} roll
 * @param {() => void} onSend
 */
export function startChat(member, roll, onSend) {
    const line = field("say");
    part("to-chat").addEventListener("click", () => turnTo("chat"));
    part("to-dice").addEventListener("click", () => turnTo("dice"));
    part("chat-form").addEventListener("submit", (event) => {
        event.preventDefault();
        const text = line.value.trim();
        line.value = "";
        if (ROLL_COMMAND.test(text) && !part("dock").hidden) {
            turnTo("dice");
            roll(text);
        } else if (text) {
            onSend();
            member.send({ type: "chat", text }).catch((error) => {
                line.value ||= text;
                complain(error);
            });
        }
    });
}
