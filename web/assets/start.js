// The game that the page opens on.

import * as api from "./api.js";
import { complain } from "./dom.js";
import { add, first, latest, load } from "./kept.js";

/** @import {Shown} from "./kept.js" */
/** @import {Shelf} from "./shelf.js" */

/** Where version 0.1.0 kept its one game, in `localStorage`. */
const OLD_SESSION = "kado.session.1";
/** In `sessionStorage`, so for one tab: the game that it shows, and the last that `kado web` gave it. */
const TAB = { game: "kado.game", given: "kado.given" };

/**
 * A browser may deny a page its storage, and then merely naming it throws.
 * @type {<T>(use: () => T) => T | undefined}
 */
function ifAllowed(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** @type {(id: string) => void} */
export const remember = (id) => ifAllowed(() => sessionStorage.setItem(TAB.game, id));

/**
 * An id that the same text gets in every tab: its 64-bit FNV-1a hash.
 * @param {string} text
 */
function idOf(text) {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(16);
}

/**
 * Moves the old page's game to the shelf. Its entry goes only when the game is safe there.
 * @type {(shelf: Shelf) => Promise<Shown | undefined>}
 */
async function carryOver(shelf) {
  const old = ifAllowed(() => JSON.parse(localStorage.getItem(OLD_SESSION) ?? ""));
  if (typeof old?.record !== "string") return undefined;
  const { ply, seats, show } = old;
  // That page wrote its default start cell as a comment.
  const record = old.record.replace("C[start 55]", "");
  const shown = await add(shelf, { id: idOf(record), record, ply, seats, show });
  if (shelf.isSafe(shown.kept.id)) localStorage.removeItem(OLD_SESSION);
  return shown;
}

/**
 * The game of `kado web RECORD`, if this tab has not been given it before.
 * @type {(shelf: Shelf) => Promise<Shown | undefined>}
 */
async function given(shelf) {
  const record = api.server?.record;
  if (!record) return undefined;
  const id = idOf(record);
  if (ifAllowed(() => sessionStorage.getItem(TAB.given)) === id) return undefined;
  const shown = await add(shelf, { id, record, file: "" });
  ifAllowed(() => sessionStorage.setItem(TAB.given, id));
  return shown;
}

/** @type {(shelf: Shelf) => Promise<Shown>} */
async function resume(shelf) {
  const kept = await shelf.get(ifAllowed(() => sessionStorage.getItem(TAB.game)) ?? "");
  return kept ? load(kept) : latest(shelf);
}

/**
 * A game that cannot be read stays where it is, and the page goes on without it.
 * @type {(shelf: Shelf) => Promise<Shown>}
 */
export async function start(shelf) {
  /** @type {(error: unknown) => undefined} */
  const skip = (error) => void complain("Kado cannot open a game", error);
  const carried = await carryOver(shelf).catch(skip);
  return (await given(shelf).catch(skip)) ?? carried ?? (await resume(shelf).catch(skip)) ?? first(shelf);
}
