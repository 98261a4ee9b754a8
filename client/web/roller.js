// A nonce protects a roll only if the server fixed its commitment before it saw that nonce. So each
// commitment gets one nonce, kept through every refusal, and gives way only to a roll that spent it.

import { randomText, Refusal } from "./api.js";
import { updateSeat } from "./seats.js";

/**
 * @param {string} commitment
 * @param {number} since
 * @returns {import("./seats.js").Stake}
 */
export function drawStake(commitment, since) {
    return { commitment, nonce: randomText(), since };
}

/**
 * Reads what a receipt says. Its signature is not checked.
 * @param {string} receipt
 * @returns {{commitment: string, nonce: string}}
 */
function claimsOf(receipt) {
    return JSON.parse(atob(receipt.split(".")[1].replace(/-/g, "+").replace(/_/g, "/")));
}

export class Roller {
    #member;
    #seat;

    /**
     * @param {import("./api.js").Member} member
     * @param {import("./seats.js").Seat} seat
     */
    constructor(member, seat) {
        this.#member = member;
        this.#seat = seat;
    }

    get #stake() {
        return updateSeat(this.#seat).stake;
    }

    /**
     * Moves on if this roll, made on any device, spent the commitment that is held.
     * @param {Roll | HiddenRoll} roll
     */
    follow(roll) {
        const receipt = "receipt" in roll && roll.receipt;
        if (receipt && claimsOf(receipt).commitment === this.#stake.commitment)
            updateSeat(this.#seat, { stake: drawStake(roll.next_commitment, roll.n) });
    }

    /**
     * @param {string} notation
     * @param {Visibility} visibility
     */
    roll(notation, visibility) {
        // With no visibility, "/gr" in the notation decides.
        const command = { type: "roll", notation, ...(visibility !== "all" && { visibility }) };
        return this.#member.inTurn(() => this.#send(command));
    }

    /**
     * @param {object} command
     * @returns {Promise<void>}
     */
    async #send(command) {
        const { commitment, nonce } = this.#stake;
        /** @type {Roll} */
        let roll;
        try {
            roll = await this.#member.sendNow({ ...command, commitment, nonce });
        } catch (error) {
            if (!(error instanceof Refusal && error.code === "conflict")) throw error;
            await this.#account(commitment, error);
            return this.#send(command);
        }
        this.follow(roll);
        const claims = roll.receipt ? claimsOf(roll.receipt) : null;
        if (claims?.commitment !== commitment || claims.nonce !== nonce)
            throw new Error(`Do not trust roll #${roll.n}: it is not from your commitment and nonce.`);
    }

    /**
     * Looks for the roll that spent a commitment. Without one, sending again unasked would give a
     * server that disliked the result a second draw.
     * @param {string} refused the commitment
     * @param {Refusal} refusal
     */
    async #account(refused, refusal) {
        /** @type {Room} */
        const room = await this.#member.call("");
        if (room.you.commitment === refused) throw refusal;
        let after = this.#stake.since;
        while (after < room.rolls && this.#stake.commitment !== room.you.commitment) {
            /** @type {{rolls: Roll[]}} */
            const { rolls } = await this.#member.call(`/rolls?after=${after}`);
            for (const roll of rolls) if (roll.player === room.you.id) this.follow(roll);
            after = rolls[rolls.length - 1]?.n ?? room.rolls;
        }
        if (this.#stake.commitment !== refused) return;
        updateSeat(this.#seat, { stake: drawStake(room.you.commitment, room.rolls) });
        throw new Error(
            "Not rolled: the server has changed your commitment. Either it was restored from a " +
                "backup, or it dropped one of your rolls. Roll again to go on regardless.",
        );
    }
}
