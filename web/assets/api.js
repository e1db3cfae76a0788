// The server's side of the page. `web/src/game.rs` and `web/src/api.rs` write these shapes.

/**
 * @typedef {object} Frame The position after some number of moves.
 * @property {number | null} toMove null when the game is over
 * @property {number[]} score
 * @property {number[][]} squares
 * @property {number[][]} control
 * @property {string[]} hands
 * @property {string} legal
 * @property {string | null} comment
 */

/**
 * @typedef {object} Game
 * @property {string} record
 * @property {string | null} codes
 * @property {string} rules
 * @property {(string | null)[]} players
 * @property {number[]} starts
 * @property {string[]} moves
 * @property {Frame[]} frames
 */

/** @typedef {{move: string, margin: number, proven: boolean, book: boolean, line: string[]}} Line */
/** @typedef {{record: string, ply?: number}} Point */

/** The server's limit, checked here too because a browser hides a refusal that cuts an upload short. */
const MAX_FILE_BYTES = 4 << 20;

/** @type {<T>(path: string, body: Blob | object, signal?: AbortSignal) => Promise<T>} */
async function post(path, body, signal) {
  const content =
    body instanceof Blob
      ? { body }
      : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await fetch(`api/${path}`, { method: "POST", signal, ...content }).catch(() => {
    throw new Error("Kado does not answer. Is kado web still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** @type {(file: Blob, number: number) => Promise<{game: Game, count: number}>} */
export async function open(file, number) {
  if (file.size > MAX_FILE_BYTES) {
    throw new Error("the page opens up to 4 MiB; kado convert --game N takes one game out");
  }
  return post(`open/${number}`, file);
}

/** @type {(request: Point & {play?: string, players?: string[]}) => Promise<Game>} */
export const edit = (request) => post("edit", request);

/** @type {(request: Point & {level: number}, signal: AbortSignal) => Promise<string>} */
export const move = (request, signal) => post("move", request, signal);

/** @type {(request: Point & {top: number, millis: number}, signal: AbortSignal) => Promise<Line[]>} */
export const analyze = (request, signal) => post("analyze", request, signal);
