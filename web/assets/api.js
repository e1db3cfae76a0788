// What the page asks of Kado, through either back end. `web/src/api/` writes these shapes.

import * as http from "./http.js";
import * as workers from "./workers.js";

/** @import {Value} from "./graph.js" */

/**
 * @typedef {object} Frame The position after some number of moves.
 * @property {number | null} toMove null when the game is over
 * @property {number[]} score
 * @property {number[][]} squares
 * @property {number[][]} control
 * @property {string[]} hands
 * @property {boolean[]} blocked
 * @property {string} legal the codes of the legal placements
 * @property {number[]} reach the cells that the side to move may still cover
 * @property {number[]} corners those of them that its next piece must cover one of
 * @property {string | null} comment
 */

/**
 * @typedef {object} Summary A game's main line, for a list.
 * @property {(string | null)[]} players
 * @property {string | null} date
 * @property {number} plies
 * @property {number[]} score
 * @property {{winner: number | null, manner: string | null} | null} ending
 */

/**
 * @typedef {object} View One line of a game's tree, from its first position to a leaf.
 * @property {string} record the whole tree, as a .blksgf
 * @property {string | null} codes the main line, unless it has a setup
 * @property {string} rules
 * @property {number[]} starts
 * @property {string[]} moves
 * @property {Frame[]} frames
 * @property {{move: string, mark: string | null}[][]} forks the tree's moves in place of each, the main one first
 * @property {boolean} hasVariations
 * @property {Summary} summary
 */

/** @typedef {{move: string, margin: number, proven: boolean, book: boolean, line: string[]}} Line */
/** @typedef {{move: string, best: string, loss: number, mark: string | null}} Verdict */
/** @typedef {{values: Value[], verdicts: Verdict[], turningPoint: number | null, certainFrom: number | null}} Review */
/** @typedef {{record: string, line: string[]}} Point */
/** @typedef {{games: {summary?: Summary, fault?: string}[], count: number}} GameList */

/** @typedef {{signal?: AbortSignal, seconds: number, onprogress?: (share: number) => void}} Wait */
/** @typedef {{status: number, body: string}} Answer */

/** What `kado web` tells the page. Static files have no such element. */
export const server = /** @type {HTMLElement | null} */ (document.querySelector("meta[name=kado-server]"))?.dataset;
const backEnd = server ? http : workers;

/** The server's limit, checked here too because a browser hides a refusal that cuts an upload short. */
export const MAX_BYTES = 4 << 20;
/** How long a request that needs no search may take. */
const USUAL_SECONDS = 5;
const RETRY_PAUSES_MS = [400, 800, 1500, 3000];

/**
 * `ontrouble` hears why a request is being repeated, and then "" once none is.
 * @type {{ontrouble: (reason: string) => void}}
 */
export const link = { ontrouble: () => {} };
/** @type {Map<Blob, string>} */
const troubles = new Map();

/** @type {(millis: number) => Promise<void>} */
export const pause = (millis) => new Promise((resolve) => setTimeout(resolve, millis));

/**
 * Asks until there is an answer, a refusal or an abort. That is safe, since Kado keeps nothing
 * between requests.
 * @type {<T>(route: string, request: Blob | object, wait?: Partial<Wait>) => Promise<T>}
 */
async function ask(route, request, { signal, seconds = USUAL_SECONDS, onprogress } = {}) {
  const body = request instanceof Blob ? request : new Blob([JSON.stringify(request)], { type: "application/json" });
  if (body.size > MAX_BYTES) throw new Error("The page takes up to 4 MiB. kado convert --game N takes one game out of a file.");
  try {
    for (let attempt = 0; ; attempt++) {
      // The time allowed doubles, so that a slow machine gets there in the end.
      const answer = await backEnd.send(route, body, { signal, seconds: seconds * 2 ** Math.min(attempt, 4), onprogress });
      signal?.throwIfAborted();
      if (answer.status === 200) return JSON.parse(answer.body);
      if (answer.status >= 400 && answer.status < 500 && answer.status !== 408) throw new Error(answer.body);
      troubles.set(body, `${answer.body} Your game is safe. Trying again…`);
      link.ontrouble(troubles.get(body) ?? "");
      await pause(RETRY_PAUSES_MS[Math.min(attempt, RETRY_PAUSES_MS.length - 1)]);
      signal?.throwIfAborted();
    }
  } finally {
    if (troubles.delete(body)) link.ontrouble([...troubles.values()][0] ?? "");
  }
}

/** @type {(file: Blob) => Promise<GameList>} */
export const games = (file) => ask("games", file, { seconds: 30 });

/** @type {(file: Blob, number: number) => Promise<{game: {record: string}}>} */
export const open = (file, number) => ask(`open/${number}`, file, { seconds: 30 });

/** @type {(request: {record: string, line?: string[], promote?: boolean, players?: (string | null)[]}, signal?: AbortSignal) => Promise<View>} */
export const line = (request, signal) => ask("line", request, { signal });

/** @type {(point: Point, signal: AbortSignal) => Promise<Line[]>} */
export const book = (point, signal) => ask("book", point, { signal });

/**
 * Only the two highest levels take a time that a person notices.
 * @type {(request: Point & {level: number}, signal: AbortSignal) => Promise<string>}
 */
export const move = (request, signal) => ask("move", request, { signal, seconds: request.level < 8 ? USUAL_SECONDS : 15 });

/** @type {(request: Point & {top: number, millis: number}, signal: AbortSignal) => Promise<Line[]>} */
export const analyze = (request, signal) => ask("analyze", request, { signal, seconds: USUAL_SECONDS + request.millis / 1000 });

/** @type {(request: Point & {millis: number}, signal: AbortSignal, onprogress: (share: number) => void) => Promise<Review>} */
export const review = (request, signal, onprogress) => ask("review", request, { signal, seconds: 15, onprogress });
