// The game being played or studied, and the searches that it needs. It touches no element.

import * as api from "./api.js";
import { PASS, PIECES } from "./board.js";
import { Held } from "./held.js";

/** @import {Game, Line} from "./api.js" */
/** @import {Value} from "./graph.js" */

/** A seat holds Kado's level, or this. */
export const PERSON = 0;
const STORAGE_KEY = "kado.session.1";
/** Milliseconds of search for a hint, a point of the graph, and the best moves as they deepen. */
const TIMES = { hint: 120, graph: 200, best: [200, 2000] };
/** A reply any quicker is hard to tell from one's own move. */
const REPLY_PAUSE_MS = 350;

export class Session {
  /** How many moves the board shows. */
  ply = 0;
  seats = [PERSON, PERSON];
  show = { best: false, control: false };
  /** @type {(Value | undefined)[]} */
  values = [];
  /** @type {Held | undefined} */
  held;
  /** The best moves, by ply. @type {{lines: Line[], millis: number}[]} */
  best = [];
  error = "";
  onchange = () => {};
  /** Whether the game is being replaced, during which it takes no further change. */
  #editing = false;
  #search = new AbortController();

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
  }

  /**
   * The session that the browser has kept, or else a new game against Kado.
   * @param {number} level
   */
  static async restore(level) {
    const session = new Session(await api.edit({ record: "#game" }));
    session.seats = [PERSON, level];
    try {
      const { record, ply, seats, show, values } = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "");
      const game = await api.edit({ record });
      return Object.assign(session, { game, ply: Math.min(ply, game.moves.length), seats, show, values });
    } catch {
      return session;
    }
  }

  get frame() {
    return this.game.frames[this.ply];
  }

  get atEnd() {
    return this.ply === this.game.moves.length;
  }

  /** Whether a person may place a piece on the board as shown. */
  get canPlace() {
    const { toMove, legal } = this.frame;
    return toMove !== null && this.seats[toMove] === PERSON && legal !== "";
  }

  /** The ply before the last placement that a person made, or -1. */
  get undoPly() {
    return this.game.moves
      .slice(0, this.ply)
      .findLastIndex((code, ply) => code !== PASS && this.seats[this.game.frames[ply].toMove ?? 0] === PERSON);
  }

  get names() {
    const versusKado = this.seats.some((seat) => seat !== PERSON);
    const person = versusKado ? ["You", "You"] : ["Violet", "Orange"];
    return this.seats.map((seat, side) => (seat === PERSON ? (this.game.players[side] ?? person[side]) : "Kado"));
  }

  /** @param {Game} game @param {number[]} seats */
  begin(game, seats) {
    Object.assign(this, { game, seats, values: [], best: [] });
    this.goTo(game.moves.length);
  }

  /** @param {number} ply */
  goTo(ply) {
    this.ply = Math.max(0, Math.min(ply, this.game.moves.length));
    this.held = undefined;
    this.resume();
  }

  /** Takes up a piece, and lays it where it fits. @param {string | undefined} piece */
  pick(piece) {
    const from = this.held?.anchor;
    this.held = piece && this.canPlace ? new Held(piece, this.frame.legal) : undefined;
    if (this.held) {
      this.held.moveTo(from ?? this.held.anchor);
      this.held.snap(Infinity, this.held.fitsAsTurned.length > 0 ? undefined : this.held.fits);
    }
    this.onchange();
  }

  /** @param {number} direction */
  pickNext(direction) {
    const fitting = new Set(this.frame.legal.split(" ").map((code) => code[2]));
    const pieces = PIECES.filter((piece) => fitting.has(piece));
    const index = pieces.indexOf(this.held?.piece ?? "");
    this.pick(pieces.at(index < 0 ? 0 : (index + direction) % pieces.length));
  }

  /** Lays a move on the board without playing it. @param {string} code */
  suggest(code) {
    if (code === PASS) return;
    this.held = new Held(code[2], this.frame.legal);
    this.held.lieOn(this.held.fits.find((fit) => fit.code === code));
    this.onchange();
  }

  place() {
    const fit = this.held?.fit;
    if (fit && this.canPlace) this.#edit(this.ply, fit.code);
  }

  undo() {
    if (this.undoPly >= 0) this.#edit(this.undoPly);
  }

  hint() {
    if (!this.canPlace || this.#editing) return;
    const known = this.best[this.ply];
    if (known) this.suggest(known.lines[0].move);
    else this.#think(async (signal) => {
      this.suggest((await this.#analyze(this.ply, 1, TIMES.hint, signal))[0].move);
      await this.#catchUp(signal);
    });
  }

  /** Shows and keeps the session after a change, and searches for whatever it now lacks. */
  resume() {
    this.error = "";
    this.#changed();
    if (!this.#editing) this.#think((signal) => this.#catchUp(signal));
  }

  /** @param {unknown} error */
  fail(error) {
    this.error = error instanceof Error ? error.message : String(error);
    this.onchange();
  }

  #changed() {
    const { game, ply, seats, show, values } = this;
    try {
      localStorage.setItem(STORAGE_KEY, JSON.stringify({ record: game.record, ply, seats, show, values }));
    } catch {
      this.error = "This browser will not keep the game, so save it before you reload.";
    }
    this.onchange();
  }

  /** Cuts the game after `ply` moves, and plays on. @param {number} ply @param {string} [play] */
  async #edit(ply, play) {
    if (this.#editing) return;
    this.#editing = true;
    this.#search.abort();
    const before = this.game;
    const game = await api.edit({ record: before.record, ply, play }).catch((error) => this.fail(error));
    this.#editing = false;
    if (!game) return;
    if (this.game === before) {
      this.game = game;
      this.values = this.values.slice(0, ply + 1);
      this.best = this.best.slice(0, ply + 1);
    }
    this.goTo(this.game.moves.length);
  }

  /**
   * The page runs one search at a time. Aborting its request makes the server stop it.
   * @param {(signal: AbortSignal) => Promise<void>} work
   */
  #think(work) {
    this.#search.abort();
    this.#search = new AbortController();
    const { signal } = this.#search;
    work(signal).catch((error) => signal.aborted || this.fail(error));
  }

  /** Kado's move if it is due, and otherwise the best moves and the graph. @param {AbortSignal} signal */
  async #catchUp(signal) {
    const { ply, game, frame } = this;
    if (frame.toMove !== null && this.atEnd && this.seats[frame.toMove] !== PERSON) {
      const [code] = await Promise.all([
        api.move({ record: game.record, level: this.seats[frame.toMove] }, signal),
        new Promise((resolve) => setTimeout(resolve, REPLY_PAUSE_MS)),
      ]);
      signal.throwIfAborted();
      return this.#edit(ply, code);
    }
    for (const millis of TIMES.best) {
      if (this.show.best && frame.toMove !== null && (this.best[ply]?.millis ?? 0) < millis) {
        this.best[ply] = { lines: await this.#analyze(ply, 3, millis, signal), millis };
        this.onchange();
      }
      await this.#fillGraph(signal);
    }
  }

  /** Works backward, since what was found later in a game speeds up the searches before it. @param {AbortSignal} signal */
  async #fillGraph(signal) {
    for (let ply = this.game.moves.length; ply >= 0; ply--) {
      if (this.values[ply]) continue;
      const { toMove, score } = this.game.frames[ply];
      if (toMove === null) this.values[ply] = { margin: score[0] - score[1], proven: true };
      else if (this.game.moves[ply] === PASS && this.game.frames[ply].legal === "") this.values[ply] = this.values[ply + 1];
      else await this.#analyze(ply, 1, TIMES.graph, signal);
      this.#changed();
    }
  }

  /** @param {number} ply @param {number} top @param {number} millis @param {AbortSignal} signal */
  async #analyze(ply, top, millis, signal) {
    const lines = await api.analyze({ record: this.game.record, ply, top, millis }, signal);
    signal.throwIfAborted();
    const { margin, proven } = lines[0];
    this.values[ply] = { margin: this.game.frames[ply].toMove === 0 ? margin : -margin, proven };
    return lines;
  }
}
