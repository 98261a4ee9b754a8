// What this browser keeps of the rooms that it has joined. Its tabs share it.

/**
 * A commitment, the one nonce that may be sent with it, and a roll up to which it was not spent.
 * @typedef {{commitment: string, nonce: string, since: number}} Stake
 */

/**
 * @typedef {object} Seat
 * @property {string} room
 * @property {string} roomName
 * @property {string} name
 * @property {string} token
 * @property {Stake} stake
 * @property {number} visited when, or 0 if its room was not there the last time
 */

const PREFIX = "diecast.seat.";

/**
 * Where a browser is set to refuse storage, a seat lasts as long as the page.
 * @returns {Record<string, string>}
 */
function openStorage() {
    try {
        return localStorage ?? {};
    } catch {
        return {};
    }
}

const storage = openStorage();

/**
 * @param {string} room
 * @returns {Seat | null}
 */
export function findSeat(room) {
    return JSON.parse(storage[PREFIX + room] ?? "null");
}

/** @returns {Seat[]} from the one last visited */
export function recentSeats() {
    return Object.keys(storage)
        .filter((key) => key.startsWith(PREFIX))
        .map((key) => JSON.parse(storage[key]))
        .filter((seat) => seat.visited)
        .sort((a, b) => b.visited - a.visited);
}

/** @param {Seat} seat */
export function saveSeat(seat) {
    storage[PREFIX + seat.room] = JSON.stringify(seat);
}

/**
 * Brings `seat` up to date with other tabs, and then changes it. What is stored is left alone once
 * another tab has put another player there.
 * @param {Seat} seat
 * @param {Partial<Seat>} change
 */
export function updateSeat(seat, change = {}) {
    const saved = findSeat(seat.room);
    const isOurs = saved?.token === seat.token;
    Object.assign(seat, isOurs ? saved : {}, change);
    if (isOurs) saveSeat(seat);
    return seat;
}

/** @param {Seat} seat */
export function forgetSeat(seat) {
    if (findSeat(seat.room)?.token === seat.token) delete storage[PREFIX + seat.room];
}
