// Adds dice to a notation and takes them away, leaving the rest of it as it was typed.

/**
 * Splits a notation into a repeat count, the signed terms of its outermost sum, and what follows:
 * a comment, or words such as "adv".
 * @param {string} notation
 */
function split(notation) {
    const [, repeats, sum, comment] = notation.match(/^(\d+#|)(.*?)(\s*(?:#.*)?|\s+(?!df\b)\p{L}{2}.*)$/isu) ?? [];
    const terms = [""];
    let depth = 0;
    for (const character of sum) {
        depth += Number("({[".includes(character)) - Number(")}]".includes(character));
        if (depth === 0 && "+-".includes(character)) terms.push("");
        terms[terms.length - 1] += character;
    }
    return { repeats, terms: terms.filter((term) => /[^\s+-]/.test(term)), comment };
}

/**
 * @param {string} term
 * @param {string} die like "d6", or empty for the plain number
 * @returns {number | null} null unless the term is just so many of those
 */
function countIn(term, die) {
    const [, sign, digits, rest] = term.match(/^\s*([+-]?)\s*(\d*)(.*?)\s*$/s) ?? [];
    if (rest.toLowerCase() !== die.toLowerCase() || (die && sign === "-")) return null;
    return Number(sign + (digits || "1"));
}

/**
 * @param {string} notation
 * @param {string} die
 */
export function countOf(notation, die) {
    const counts = split(notation).terms.map((term) => countIn(term, die));
    return counts.find((count) => count !== null) ?? 0;
}

/**
 * New dice go before a final number.
 * @param {string} notation
 * @param {string} die
 * @param {number} change
 */
export function changed(notation, die, change) {
    const { repeats, terms, comment } = split(notation);
    const count = countOf(notation, die) + change;
    const found = terms.findIndex((term) => countIn(term, die) !== null);
    const endsInNumber = terms.length > 0 && countIn(terms[terms.length - 1], "") !== null;
    const fresh = count > 0 ? [`+${count}${die}`] : count < 0 && !die ? [String(count)] : [];
    if (found >= 0) terms.splice(found, 1, ...fresh);
    else terms.splice(terms.length - Number(endsInNumber), 0, ...fresh);
    const sum = terms.map((term) => (/^\s*[+-]/.test(term) ? term : `+${term}`)).join("");
    return repeats + sum.replace(/^\+/, "") + comment;
}
