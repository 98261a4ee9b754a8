// The room's own panel: inviting, links, one's name, and the way to the window. It is a sidebar on a
// wide screen, and a dialog on a narrow one.

import { complain } from "./alerts.js";
import { field, find, onSubmit, part } from "./dom.js";
import { inviteToShare, offer } from "./share.js";

export class Menu {
    invite = "";
    #member;
    #sheet = find("menu-sheet", HTMLDialogElement);

    /**
     * @param {import("./api.js").Member} member
     * @param {import("./seats.js").Seat} seat
     */
    constructor(member, seat) {
        this.#member = member;
        part("open-menu").addEventListener("click", () => {
            this.#sheet.append(part("menu"));
            this.#sheet.showModal();
        });
        this.#sheet.addEventListener("close", () => part("sidebar").append(part("menu")));
        for (const id of ["invite", "top-invite"]) part(id).addEventListener("click", () => this.offerInvite());
        part("own-link").addEventListener("click", () => this.offerLink(null));
        for (const id of ["get-window", "seated-window"]) part(id).addEventListener("click", () => this.#offerWindow());

        const naming = find("naming", HTMLDialogElement);
        part("rename").addEventListener("click", () => {
            field("new-name").value = seat.name;
            naming.showModal();
        });
        onSubmit("name-form", async () => {
            await member.send({ type: "player.set", name: field("new-name").value });
            naming.close();
        });
    }

    offerInvite() {
        offer({
            title: "Invite friends",
            about: "Send them this. It opens in any browser, and in the diecast window.",
            ...inviteToShare(this.invite, this.#member.room),
        });
    }

    #offerWindow() {
        offer({
            title: "Get the window",
            about:
                "The diecast window shows these dice tumbling in 3D, with cloth, props and games. It runs " +
                "on Linux. Ask your host for diecast’s source, and run this in its folder. To be the same " +
                "player there, put the link from “Use another device” in place of the invite.",
            text: `./dev run ${inviteToShare(this.invite, this.#member.room).text}`,
        });
    }

    /** @param {Player | null} player null for oneself */
    async offerLink(player) {
        try {
            const made = await this.#member.send({ type: "player.link", player: player?.id });
            offer({
                title: player ? `Bring back ${player.name}` : "Use another device",
                about: player
                    ? "Send this to them alone: whoever opens it plays as them. It works once, within a day."
                    : "Open this there to go on as yourself. Do not share it. It works once, within a day.",
                ...inviteToShare(made.invite, this.#member.room),
            });
        } catch (error) {
            this.#sheet.close();
            complain(/** @type {Error} */ (error));
        }
    }
}
