// Names, results and values, in a newcomer's words.

/** @import {Summary} from "./api.js" */

/** A seat holds Kado's level, or this. */
export const PERSON = 0;
export const COLOURS = ["Violet", "Orange"];
export const YOU = "You";

/** @type {Record<string, string>} */
export const MARK_NAMES = {
  "??": "a blunder",
  "?": "a mistake",
  "?!": "a doubtful move",
  "!?": "an interesting move",
  "!": "a good move",
  "!!": "a very good move",
};

/** @type {(name: string | null) => boolean} */
const isKadosOrNone = (name) => name === null || /^Kado level \d$/.test(name);

/**
 * The names to write into a record, or null where it keeps its own. A person's is never replaced.
 * @type {(players: (string | null)[], seats: number[]) => (string | null)[]}
 */
export const namesToRecord = (players, seats) =>
  seats.map((seat, side) => {
    if (seat !== PERSON) return isKadosOrNone(players[side]) ? `Kado level ${seat}` : null;
    return players[side] === null && seats[1 - side] !== PERSON ? YOU : null;
  });

/**
 * What to call the sides at the board. A finished game keeps its players, whoever has the seats.
 * @type {(summary: Summary, seats: number[]) => string[]}
 */
export function namesOf({ players, ending }, seats) {
  const names = players.map((name, side) => (seats[side] !== PERSON && (!ending || isKadosOrNone(name)) ? "Kado" : name));
  return names.map((name, side) => (name && name !== names[1 - side] ? name : COLOURS[side]));
}

/** @type {(name: string, ofYou: string, ofOther: string) => string} */
export const says = (name, ofYou, ofOther) => `${name} ${name === YOU ? ofYou : ofOther}`;

/**
 * Such as "You win, 70 to 62" or "Bob wins by resignation".
 * @type {(ending: NonNullable<Summary["ending"]>, score: number[], names: string[]) => string}
 */
export function resultOf({ winner, manner }, score, names) {
  const outcome = winner === null ? "A draw" : says(names[winner], "win", "wins");
  if (manner !== null) return outcome + manner;
  return `${outcome}, ${score[winner ?? 0]} to ${score[1 - (winner ?? 0)]}`;
}

/**
 * A game's two lines in a list.
 * @type {(summary: Summary) => {players: string, result: string}}
 */
export function describe({ players, ending, score, plies }) {
  const names = players.map((name, side) => name ?? COLOURS[side]);
  const unfinished = plies === 0 ? "Not begun" : `Unfinished, after ${plies} ${plies === 1 ? "move" : "moves"}`;
  return { players: names.join(" – "), result: ending ? resultOf(ending, score, names) : unfinished };
}

/** @type {(margin: number, proven: boolean) => string} */
export const signed = (margin, proven) => `${margin <= -0.05 ? "−" : "+"}${Math.abs(margin).toFixed(proven ? 0 : 1)}`;
