// The games that the browser keeps, in IndexedDB, for all the page's tabs.

/** @import {Review, Summary} from "./api.js" */

/**
 * @typedef {object} Kept A game on the shelf: version 1 of the database `kado`.
 * @property {string} id
 * @property {string} record the tree, as a .blksgf
 * @property {Summary} summary
 * @property {number} created in milliseconds since 1970
 * @property {number} changed
 * @property {string} [file] the name of the file that it came from
 * @property {number[]} seats
 * @property {Record<string, boolean>} show the switches that are on
 * @property {string[]} line the line of the tree that was last shown
 * @property {number} ply how many of its moves were on the board
 * @property {number[]} undone the plies that Redo returns to
 * @property {Review} [review]
 */

/**
 * Gives the game to keep in place of `now`: or null to delete it, or undefined to leave it.
 * @typedef {(now: Kept | undefined) => Kept | null | undefined} Edit
 */

const GAMES = "games";

/** @type {<T>(request: IDBRequest<T>) => Promise<T>} */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function connect() {
  const request = indexedDB.open("kado", 1);
  request.onupgradeneeded = () => request.result.createObjectStore(GAMES, { keyPath: "id" });
  return result(request);
}

export class Shelf {
  /** Another tab has changed a game. */
  onchange = () => {};
  /** The browser has refused to keep a game, which now lives only as long as the tab. */
  onrefusal = () => {};

  #channel = new BroadcastChannel("kado");
  /** @type {Promise<IDBDatabase> | undefined} */
  #database;
  /** The last that this tab saw of each game, for when the database fails. @type {Map<string, Kept>} */
  #seen = new Map();
  /** The games whose last change is not in the database. @type {Set<string>} */
  #unkept = new Set();

  constructor() {
    this.#channel.onmessage = () => this.onchange();
  }

  /** @param {string} id */
  isSafe(id) {
    return !this.#unkept.has(id);
  }

  /** @param {string} id @returns {Promise<Kept | undefined>} */
  async get(id) {
    if (!this.isSafe(id)) return this.#seen.get(id);
    const game = await this.#read((store) => store.get(id), this.#seen.get(id));
    if (game) this.#seen.set(id, game);
    return game;
  }

  /** @returns {Promise<Kept[]>} every game, the last one changed first */
  async all() {
    /** @type {Kept[]} */
    const stored = await this.#read((store) => store.getAll(), [...this.#seen.values()]);
    const unkept = [...this.#seen.values()].filter(({ id }) => !this.isSafe(id));
    return [...stored.filter(({ id }) => this.isSafe(id)), ...unkept].sort((a, b) => b.changed - a.changed);
  }

  /**
   * Reads, edits and writes a game in one transaction, so that no tab overwrites another's work.
   * @param {string} id
   * @param {Edit} edit
   * @returns {Promise<Kept | null | undefined>} what `edit` gave
   */
  async change(id, edit) {
    let game;
    try {
      game = await this.#write(id, (stored) => edit(this.isSafe(id) ? stored : this.#seen.get(id)));
      if (game === undefined) return game;
      this.#unkept.delete(id);
      this.#channel.postMessage(id);
    } catch {
      this.#database = undefined;
      game = edit(this.#seen.get(id));
      if (game === undefined) return game;
      if (this.#unkept.size === 0) this.onrefusal();
      this.#unkept.add(id);
    }
    if (game) this.#seen.set(id, game);
    else this.#seen.delete(id);
    return game;
  }

  /** @param {IDBTransactionMode} mode */
  async #store(mode) {
    return (await (this.#database ??= connect())).transaction(GAMES, mode).objectStore(GAMES);
  }

  /** @type {<T>(query: (store: IDBObjectStore) => IDBRequest, fallback: T) => Promise<T>} */
  async #read(query, fallback) {
    try {
      return await result(query(await this.#store("readonly")));
    } catch {
      this.#database = undefined;
      return fallback;
    }
  }

  /** @param {string} id @param {Edit} edit */
  async #write(id, edit) {
    const store = await this.#store("readwrite");
    const game = edit(await result(store.get(id)));
    if (game) store.put(game);
    else if (game === null) store.delete(id);
    await new Promise((resolve, reject) => {
      store.transaction.oncomplete = resolve;
      store.transaction.onabort = () => reject(store.transaction.error);
    });
    return game;
  }
}
