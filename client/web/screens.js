// The page shows one of its screens at a time.

import { part } from "./dom.js";

/** @param {"home" | "join" | "resume" | "dead-end" | "room"} id */
export function showScreen(id) {
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    part("lobby").hidden = id === "room";
    for (const screen of document.querySelectorAll("[data-screen]")) screen.toggleAttribute("hidden", screen.id !== id);
    const first = part(id).querySelector("[data-first]");
    if (first instanceof HTMLElement) first.focus({ preventScroll: true });
}

/**
 * @param {string} title
 * @param {string} about
 * @param {{label: string, url: URL}} wayOn
 */
export function showDeadEnd(title, about, wayOn) {
    document.title = `${title} · diecast`;
    part("dead-end-title").textContent = title;
    part("dead-end-about").textContent = about;
    part("way-on").textContent = wayOn.label;
    part("way-on").setAttribute("href", wayOn.url.href);
    showScreen("dead-end");
}
