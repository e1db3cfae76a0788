// The sentence above the board, and the one button that it may offer.

import { PASS } from "./board.js";
import { button, element } from "./dom.js";
import { MARK_NAMES, YOU, resultOf, says } from "./words.js";

/** @import {Frame} from "./api.js" */
/** @import {Session} from "./session.js" */
/** @import {Thinker} from "./thinker.js" */

/** Why a piece does not fit where it lies. */
const MISFITS = {
  taken: "It would cover another piece.",
  edge: "It may not touch your own colour along an edge.",
  corner: "It must touch your own colour at a corner.",
  start: "Your first piece must cover your start cell.",
};

export class Status {
  /** @param {Session} session @param {Thinker} thinker */
  constructor(session, thinker) {
    this.session = session;
    this.thinker = thinker;
    button("to-game").addEventListener("click", () => session.backToGame());
    button("offer-review").addEventListener("click", () => thinker.review());
    button("try-better").addEventListener("click", () => {
      const mistake = thinker.mistake(session.ply);
      if (mistake) session.play(mistake.best, session.ply - 1);
    });
  }

  draw() {
    const { session, thinker } = this;
    const text = this.#sentence();
    // A screen reader repeats a status each time that it is written.
    if (element("status").textContent !== text) element("status").textContent = text;
    const inVariation = session.forkPly >= 0;
    const canReview = thinker.progress === undefined && thinker.reviewedPlies < session.ply;
    button("to-game").hidden = !inVariation;
    button("try-better").hidden = inVariation || !thinker.mistake(session.ply) || Boolean(session.held);
    button("offer-review").hidden = !session.ending || !canReview;
    document.body.classList.toggle("over", Boolean(session.ending));
  }

  #sentence() {
    const { frame, names, held, ply, ending, view } = this.session;
    const { progress } = this.thinker;
    const mistake = this.thinker.mistake(ply);
    if (held) {
      if (held.fits.length === 0) return "That piece fits nowhere now. Pick another.";
      return held.misfit ? MISFITS[held.misfit.rule] : "It fits. Click or tap it, or press Place.";
    }
    if (progress !== undefined) return `Reviewing the game: ${Math.round(100 * progress)}%`;
    if (mistake) {
      const kind = mistake.turning ? "the turning point" : MARK_NAMES[mistake.mark ?? ""];
      const cost = Math.max(1, Math.round(mistake.loss));
      const better = mistake.best === PASS ? "A pass" : "The green move";
      return `Move ${ply} is ${kind}. ${better} was ${cost} ${cost === 1 ? "point" : "points"} better.`;
    }
    if (ending && ending.manner !== null) return `${resultOf(ending, frame.score, names)}.`;
    return frame.toMove === null ? finish(frame, names, view.rules) : this.#turn(frame.toMove);
  }

  /** @param {number} side the side to move */
  #turn(side) {
    const { frame, names, ply, atEnd, isKadoDue, view, kept } = this.session;
    const turn = isKadoDue ? "Kado is thinking…" : names[side] === YOU ? "Your move." : `${names[side]} to move.`;
    const blocked = frame.blocked.indexOf(true);
    if (blocked >= 0) return `${says(names[blocked], "are", "is")} blocked: no piece fits. ${blocked === side ? "" : turn}`.trim();
    if (kept.undone.length > 0) return `Taken back. ${turn}`;
    if (!atEnd) return `After ${ply} of ${view.moves.length} moves. ${turn}`;
    if (view.moves[ply - 1] === PASS) return `${names[1 - side]} passed. ${turn}`;
    if (isKadoDue) return turn;
    return `${turn} Pick a piece${frame.squares[side].length > 0 ? "" : " to cover your start cell"}.`;
  }
}

/**
 * The result, and why the game ended.
 * @type {(frame: Frame, names: string[], rules: string) => string}
 */
function finish({ score, squares, hands, blocked }, names, rules) {
  const winner = score[0] === score[1] ? null : Number(score[1] > score[0]);
  const result = resultOf({ winner, manner: null }, score, names);
  const complete = hands.indexOf("");
  if (complete < 0) return `${result}. ${blocked.every(Boolean) ? "Neither side can place another piece" : "Both sides passed"}.`;
  if (hands[1 - complete] === "") return `${result}. Both sides placed all their pieces.`;
  const bonus = rules === "gpcc" ? "" : `, for a bonus of ${score[complete] - squares[complete].length}`;
  return `${result}. ${names[complete]} placed every piece${bonus}.`;
}
