// Asks Kado for whatever the position lacks: its move, a hint, the book, the best moves, the graph
// and the review. It touches no element.

import * as api from "./api.js";

/** @import {Line} from "./api.js" */
/** @import {Value} from "./graph.js" */
/** @import {Session} from "./session.js" */
/** @typedef {{value?: Value, best?: {lines: Line[], millis: number}, book?: Line[]}} Findings */

/** Milliseconds of search for one position. The best moves are searched twice, ever deeper. */
const TIMES = { hint: 120, graph: 200, review: 250, best: [200, 2000] };
/** A reply any quicker is hard to tell from one's own move. */
const REPLY_PAUSE_MS = 350;
/** The head start of the tab in which the person moved. */
const FOLLOWER_PAUSE_MS = 3000;

export class Thinker {
  /** The share that is done of the review under way, if there is one. @type {number | undefined} */
  progress;

  #session;
  #game = "";
  /** By the moves that lead to a position. @type {Map<string, Findings>} */
  #findings = new Map();
  #search = new AbortController();
  #review = new AbortController();

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /** What is known of the position after `ply` moves of the line. @param {number} ply */
  at(ply) {
    const key = this.#session.view.moves.slice(0, ply).join("");
    const found = this.#findings.get(key) ?? {};
    this.#findings.set(key, found);
    return found;
  }

  /** How many moves of the line the kept review has judged. */
  get reviewedPlies() {
    const { kept, view } = this.#session;
    const unjudged = view.moves.findIndex((code, ply) => code !== kept.review?.verdicts[ply]?.move);
    return unjudged < 0 ? view.moves.length : unjudged;
  }

  /** The review's judgement of move number `ply`, if it was a mistake or the turning point. @param {number} ply */
  mistake(ply) {
    const { review } = this.#session.kept;
    if (!review || ply < 1 || ply > this.reviewedPlies) return undefined;
    const verdict = { ...review.verdicts[ply - 1], turning: review.turningPoint === ply };
    return verdict.mark || verdict.turning ? verdict : undefined;
  }

  /** The first side's margin after each move of the line, where it is known. */
  get values() {
    const { kept, view } = this.#session;
    const { reviewedPlies } = this;
    return view.frames.map((_, ply) => {
      const value = (ply <= reviewedPlies && kept.review?.values[ply]) || this.at(ply).value;
      const mistake = this.mistake(ply);
      return value && { ...value, mark: mistake?.mark, turning: mistake?.turning };
    });
  }

  /** Drops the search under way, and begins what the session needs now. */
  resume() {
    if (this.#game !== this.#session.kept.id) {
      this.#game = this.#session.kept.id;
      this.#findings = new Map();
      this.stopReview();
    }
    this.#think((signal) => this.#catchUp(signal));
  }

  hint() {
    const session = this.#session;
    if (!session.canPlace) return;
    this.#think(async (signal) => {
      const lines = this.at(session.ply).best?.lines ?? (await this.#analyze(session.ply, 1, TIMES.hint, signal));
      session.suggest(lines[0].move);
      await this.#catchUp(signal);
    });
  }

  /** Reviews the line that is shown. Stepping through it meanwhile does not stop that. */
  async review() {
    const session = this.#session;
    const { signal } = (this.#review = new AbortController());
    /** @param {number | undefined} share */
    const report = (share) => {
      this.progress = share;
      session.onchange();
    };
    report(0);
    try {
      const review = await api.review({ ...this.#point(Infinity), millis: TIMES.review }, signal, report);
      await session.update(() => ({ review }));
      if (session.ending && review.turningPoint && this.mistake(review.turningPoint)) session.goTo(review.turningPoint);
    } catch (error) {
      if (!signal.aborted) session.onrefusal(error);
    }
    if (!signal.aborted) report(undefined);
  }

  stopReview() {
    this.#review.abort();
    this.progress = undefined;
  }

  /** @param {number} ply */
  #point(ply) {
    const { kept, view } = this.#session;
    return { record: kept.record, line: view.moves.slice(0, ply) };
  }

  /** @param {(signal: AbortSignal) => Promise<void>} work */
  #think(work) {
    this.#search.abort();
    const { signal } = (this.#search = new AbortController());
    if (!this.#session.isBusy) work(signal).catch((error) => signal.aborted || this.#session.onrefusal(error));
  }

  /** @param {AbortSignal} signal */
  async #catchUp(signal) {
    const session = this.#session;
    if (session.isKadoDue) return this.#reply(signal);
    const { ply, frame, kept } = session;
    const found = this.at(ply);
    if (kept.show.book && !found.book) {
      found.book = await api.book(this.#point(ply), signal);
      session.onchange();
    }
    for (const millis of TIMES.best) {
      if (kept.show.best && frame.toMove !== null && (found.best?.millis ?? 0) < millis) {
        found.best = { lines: await this.#analyze(ply, 3, millis, signal), millis };
        session.onchange();
      }
      if (kept.show.evaluation) await this.#fillGraph(signal);
    }
  }

  /** @param {AbortSignal} signal */
  async #reply(signal) {
    const session = this.#session;
    const request = { ...this.#point(session.ply), level: session.kept.seats[session.frame.toMove ?? 0] };
    if (session.isFollowing) await api.pause(FOLLOWER_PAUSE_MS);
    signal.throwIfAborted();
    const [code] = await Promise.all([api.move(request, signal), api.pause(REPLY_PAUSE_MS)]);
    signal.throwIfAborted();
    await session.play(code);
  }

  /** Works backward, since what was found later in a game speeds up the searches before it. @param {AbortSignal} signal */
  async #fillGraph(signal) {
    const { frames } = this.#session.view;
    const { values } = this;
    for (let ply = frames.length - 1; ply >= 0; ply--) {
      if (values[ply]) continue;
      const { toMove, score, legal } = frames[ply];
      if (toMove === null) this.at(ply).value = { margin: score[0] - score[1], proven: true };
      else if (legal === "") this.at(ply).value = this.at(ply + 1).value ?? values[ply + 1];
      else await this.#analyze(ply, 1, TIMES.graph, signal);
      this.#session.onchange();
    }
  }

  /** @param {number} ply @param {number} top @param {number} millis @param {AbortSignal} signal */
  async #analyze(ply, top, millis, signal) {
    const lines = await api.analyze({ ...this.#point(ply), top, millis }, signal);
    const { margin, proven } = lines[0];
    this.at(ply).value = { margin: this.#session.view.frames[ply].toMove === 0 ? margin : -margin, proven };
    return lines;
  }
}
