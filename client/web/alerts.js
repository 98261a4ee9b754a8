// Telling the player things: through a screen reader, and in a passing message.

import { html, part } from "./dom.js";

const SPOKEN_KEPT = 5;
const TOAST_MS = 3_000;
const TOAST_MS_PER_CHARACTER = 50;

let toastTimer = 0;

/** @param {string} text */
export function announce(text) {
    const region = part("announcer");
    region.append(html("p", {}, text));
    if (region.childElementCount > SPOKEN_KEPT) region.firstChild?.remove();
}

/** @param {Error} error */
export function complain({ message }) {
    const toast = part("toast");
    toast.textContent = message;
    clearTimeout(toastTimer);
    toastTimer = setTimeout(() => toast.replaceChildren(), TOAST_MS + TOAST_MS_PER_CHARACTER * message.length);
}
