// The game on the board, and the place in its tree. It touches no element.
//
// A change is shown only once it is on the shelf, so a request that fails changes nothing.

import * as api from "./api.js";
import { PASS, PIECES } from "./board.js";
import { Held } from "./held.js";
import { add, latest, load } from "./kept.js";
import { PERSON, namesOf, namesToRecord } from "./words.js";

/** @import {View} from "./api.js" */
/** @import {Shown} from "./kept.js" */
/** @import {Kept, Shelf} from "./shelf.js" */

export class Session {
  /** @type {Held | undefined} */
  held;
  /** Whether the position came from another tab, which then has the first go at Kado's reply. */
  isFollowing = false;
  /** There is something new to draw. */
  onchange = () => {};
  /** The position, the seats or the switches have changed, or are about to. */
  onmove = () => {};
  /** @type {(error: unknown) => void} */
  onrefusal = () => {};

  #shelf;
  /** @type {AbortController | undefined} */
  #pending;

  /** @param {Shelf} shelf @param {Shown} shown */
  constructor(shelf, { kept, view }) {
    this.#shelf = shelf;
    this.kept = kept;
    this.view = view;
  }

  /** How many moves the board shows. */
  get ply() {
    return Math.min(this.kept.ply, this.view.moves.length);
  }

  get frame() {
    return this.view.frames[this.ply];
  }

  get atEnd() {
    return this.ply === this.view.moves.length;
  }

  /** The number of moves before the line leaves the game, or -1 if it is the game. */
  get forkPly() {
    return this.view.forks.findIndex(([main], ply) => main.move !== this.view.moves[ply]);
  }

  /** How the game ended, if the board shows its last position. */
  get ending() {
    return this.atEnd && this.forkPly < 0 ? this.view.summary.ending : null;
  }

  get isBusy() {
    return this.#pending !== undefined;
  }

  /** Kado plays only at the end of a line. Anywhere else a person may try a move for either side. */
  get isKadoDue() {
    const { toMove } = this.frame;
    return toMove !== null && this.atEnd && !this.ending && this.kept.seats[toMove] !== PERSON;
  }

  get canPlace() {
    return this.frame.toMove !== null && this.frame.legal !== "" && !this.isKadoDue;
  }

  /** The ply before the last placement that a person made, or -1. */
  get undoPly() {
    const { moves, frames } = this.view;
    return moves.slice(0, this.ply).findLastIndex((code, ply) => code !== PASS && this.kept.seats[frames[ply].toMove ?? 0] === PERSON);
  }

  get names() {
    return namesOf(this.view.summary, this.kept.seats);
  }

  /** Starts or opens a game. @param {Partial<Kept> & {record: string}} game */
  begin(game) {
    const before = this.kept.id;
    return this.#replace(async (signal) => {
      const shown = await add(this.#shelf, game, signal);
      // A game that was started and never played holds nothing.
      await this.#shelf.change(before, (now) => (now?.summary.plies === 0 && now.file === undefined ? null : undefined));
      return shown;
    });
  }

  /** Shows a game of the shelf. @param {string} id @param {Partial<Kept>} [place] where in its tree */
  open(id, place = {}, isFollowing = false) {
    return this.#replace(async (signal) => {
      const kept = await this.#shelf.get(id);
      return kept ? load({ ...kept, ...place }, signal) : latest(this.#shelf, signal);
    }, isFollowing);
  }

  /** Catches up with what another tab has done to the game. */
  async sync() {
    const { id, record } = this.kept;
    const now = await this.#shelf.get(id);
    if (this.isBusy || this.kept.id !== id || this.kept.record !== record) return;
    const { seats, show, review, line, ply, undone } = this.kept;
    if (now?.record !== record) {
      // A tab that is looking back stays where it is.
      await this.open(id, this.atEnd ? {} : { line, ply, undone: [] }, true);
    } else if (JSON.stringify([now.seats, now.show, now.review]) !== JSON.stringify([seats, show, review])) {
      this.kept = { ...now, line, ply, undone };
      this.isFollowing = true;
      this.#moved();
    }
  }

  /** @param {(now: Kept) => Partial<Pick<Kept, "seats" | "show" | "review">>} change */
  async update(change) {
    const { id } = this.kept;
    const kept = await this.#shelf.change(id, (now) => now && { ...now, ...change(now) });
    if (!kept || this.kept.id !== id) return;
    this.kept = { ...this.kept, seats: kept.seats, show: kept.show, review: kept.review };
    this.isFollowing = false;
    this.#moved();
  }

  /** @param {number} ply @param {number[]} undone */
  goTo(ply, undone = []) {
    this.kept = { ...this.kept, ply: Math.max(0, Math.min(ply, this.view.moves.length)), undone };
    this.held = undefined;
    this.#keepPlace();
    this.#moved();
  }

  undo() {
    if (this.undoPly >= 0) this.goTo(this.undoPly, [...this.kept.undone, this.ply]);
  }

  redo() {
    const { undone } = this.kept;
    if (undone.length > 0) this.goTo(undone[undone.length - 1], undone.slice(0, -1));
  }

  /** Shows the tree's other move after `ply` moves. @param {number} ply @param {string} code */
  branch(ply, code) {
    return this.open(this.kept.id, { line: [...this.view.moves.slice(0, ply), code], ply: ply + 1, undone: [] });
  }

  /** Leaves a variation: for the end of a game that goes on, or else for the move that was played. */
  backToGame() {
    const { ending, plies } = this.view.summary;
    return this.open(this.kept.id, { line: [], ply: ending ? this.forkPly + 1 : plies, undone: [] });
  }

  /** Makes the variation the game, and the game a variation. */
  promote() {
    return this.#graft(this.view.moves, { promote: true, ply: this.ply });
  }

  /**
   * Plays a move after `ply` moves. It starts a variation if the line goes on from there, unless
   * that rest of an unfinished game was undone: then it is the rest that becomes the variation.
   * @param {string} code
   */
  play(code, ply = this.ply) {
    const { moves, summary } = this.view;
    const isGame = this.forkPly < 0 && !summary.ending;
    const promote = isGame && this.kept.undone[0] === moves.length;
    const extendsGame = promote || (isGame && ply === moves.length);
    return this.#graft([...moves.slice(0, ply), code], { promote, extendsGame, byKado: this.isKadoDue && ply === this.ply });
  }

  place() {
    const fit = this.held?.fit;
    if (fit && this.canPlace) this.play(fit.code);
  }

  /** Takes up a piece, and lays it where it fits. @param {string | undefined} piece */
  pick(piece) {
    const from = this.held?.anchor;
    this.held = piece && this.canPlace ? new Held(piece, this.frame) : undefined;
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
    this.held = new Held(code[2], this.frame);
    this.held.lieOn(this.held.fits.find((fit) => fit.code === code));
    this.held.isPinned = true;
    this.onchange();
  }

  /**
   * Adds `line` to the tree as the shelf has it, and tries again if another tab gets there first.
   * @param {string[]} line
   * @param {{promote: boolean, extendsGame?: boolean, byKado?: boolean, ply?: number}} how
   */
  #graft(line, { promote, extendsGame, byKado, ply }) {
    const { id, record: seen } = this.kept;
    return this.#replace(async (signal) => {
      for (;;) {
        const base = await this.#shelf.get(id);
        if (!base) return latest(this.#shelf, signal);
        const isCurrent = base.record === seen;
        if (byKado && !isCurrent) return load(base, signal);
        const players = extendsGame ? namesToRecord(base.summary.players, base.seats) : undefined;
        const view = await api.line({ record: base.record, line, promote: promote && isCurrent, players }, signal);
        const { record, summary, moves } = view;
        const place = { line: moves, ply: ply ?? nextTurn(view, line.length, base.seats), undone: [] };
        const kept = await this.#shelf.change(id, (now) =>
          now?.record === base.record ? { ...now, ...place, record, summary, changed: Date.now() } : undefined,
        );
        if (kept) return { kept, view };
      }
    });
  }

  /**
   * Shows what `work` gives, unless it is refused or later work has taken its place.
   * @param {(signal: AbortSignal) => Promise<Shown>} work
   */
  async #replace(work, isFollowing = false) {
    this.#pending?.abort();
    const { signal } = (this.#pending = new AbortController());
    this.onmove();
    const shown = await work(signal).catch((error) => void (signal.aborted || this.onrefusal(error)));
    if (signal.aborted) return;
    this.#pending = undefined;
    if (shown) {
      Object.assign(this, shown, { held: undefined, isFollowing });
      this.#keepPlace();
      this.sync();
    }
    this.#moved();
  }

  /** A tab that is behind leaves the kept place alone. */
  #keepPlace() {
    const place = { line: this.view.moves, ply: this.ply, undone: this.kept.undone };
    const { id, record } = (this.kept = { ...this.kept, ...place });
    this.#shelf.change(id, (now) => (now?.record === record ? { ...now, ...place } : undefined));
  }

  #moved() {
    this.onmove();
    this.onchange();
  }
}

/**
 * Goes on from `ply` over the moves of the line that are not for a person to make: forced passes,
 * and the replies that Kado has made there before.
 * @type {(view: View, ply: number, seats: number[]) => number}
 */
function nextTurn({ moves, frames }, ply, seats) {
  const isKados = (/** @type {number} */ side) => seats[side] !== PERSON && seats[1 - side] === PERSON;
  while (ply < moves.length && (frames[ply].legal === "" || isKados(frames[ply].toMove ?? 0))) ply++;
  return ply;
}
