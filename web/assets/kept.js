// Putting a game on the shelf, and getting it ready to be shown.

import * as api from "./api.js";
import { PERSON, namesToRecord } from "./words.js";

/** @import {View} from "./api.js" */
/** @import {Kept, Shelf} from "./shelf.js" */
/** @typedef {{kept: Kept, view: View}} Shown */

/** The level of a visitor's first game: a fair opponent for someone who knows the rules. */
export const FIRST_LEVEL = Number(api.server?.level) || 4;

/**
 * A game from the empty board.
 * @type {(rules: string, start: string, seats: number[]) => Partial<Kept> & {record: string}}
 */
export function fresh(rules, start, seats) {
  const now = new Date();
  const today = new Date(now.getTime() - 60_000 * now.getTimezoneOffset()).toISOString().slice(0, 10);
  return { record: `#game\n#rules ${rules}\n#date ${today}${start === "aa" ? "\n#start aa" : ""}`, seats };
}

/**
 * Adds a game, unless the shelf has one with its id already. Then that one is shown.
 * @type {(shelf: Shelf, game: Partial<Kept> & {record: string}, signal?: AbortSignal) => Promise<Shown>}
 */
export async function add(shelf, game, signal) {
  const { seats = [PERSON, PERSON], id = crypto.getRandomValues(new Uint32Array(3)).join("-") } = game;
  let view = await api.line({ record: game.record }, signal);
  const players = namesToRecord(view.summary.players, seats);
  if (players.some(Boolean)) view = await api.line({ record: view.record, players }, signal);
  const { record, summary, moves } = view;
  const now = Date.now();
  const defaults = { created: now, changed: now, show: {}, line: moves, ply: moves.length, undone: [] };
  const kept = { ...defaults, ...game, id, seats, record, summary };
  if (await shelf.change(id, (stored) => (stored ? undefined : kept))) return { kept, view };
  return load((await shelf.get(id)) ?? kept, signal);
}

/** @type {(kept: Kept, signal?: AbortSignal) => Promise<Shown>} */
export async function load(kept, signal) {
  return { kept, view: await api.line({ record: kept.record, line: kept.line }, signal) };
}

/**
 * The game that was last played, or else a new one against Kado.
 * @type {(shelf: Shelf, signal?: AbortSignal) => Promise<Shown>}
 */
export async function latest(shelf, signal) {
  const [kept] = await shelf.all();
  return kept ? load(kept, signal) : first(shelf, signal);
}

/** @type {(shelf: Shelf, signal?: AbortSignal) => Promise<Shown>} */
export const first = (shelf, signal) => add(shelf, fresh("official", "55", [PERSON, FIRST_LEVEL]), signal);
