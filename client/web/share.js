// The dialog that offers something to copy: an invite, a link, a receipt or a command.

import { ROOT } from "./api.js";
import { find, part } from "./dom.js";

const LOCAL_WARNING = "Only this machine can open it. " +
  "To let others in, start with ./dev run --share, or give the server --listen 0.0.0.0:4620.";

const text = find("share-text", HTMLTextAreaElement);

/** @param {URL} url */
function isLocal(url) {
    return /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|(.*\.)?localhost)$/.test(url.hostname);
}

/**
 * The server's own invite, unless only this page's address, such as a tunnel's, is good elsewhere.
 * @param {string} offered
 * @param {string} room
 */
export function inviteToShare(offered, room) {
    const url = new URL(offered);
    const best = isLocal(url) && !isLocal(ROOT) ? new URL(`r/${room}${url.hash}`, ROOT) : url;
    return { text: best.href, warning: isLocal(best) ? LOCAL_WARNING : "" };
}

/** @param {{title: string, about: string, text: string, warning?: string}} offered */
export function offer(offered) {
    part("share-title").textContent = offered.title;
    part("share-about").textContent = offered.about;
    part("share-warning").textContent = offered.warning ?? "";
    part("share-news").textContent = "";
    text.value = offered.text;
    find("share", HTMLDialogElement).showModal();
}

part("share-copy").addEventListener("click", () => {
    text.focus();
    text.setSelectionRange(0, text.value.length);
    // Over plain http there is no navigator.clipboard.
    const copied = document.execCommand("copy");
    part("share-news").textContent = copied ? "Copied" : "It is selected: copy it from there";
    if (copied) part("share-copy").focus();
});
