// The list of moves: the line that is shown, with its marks, and the variations that leave it.

import { PASS, offsets } from "./board.js";
import { append, appendPiece, button, element, find, whenChanged } from "./dom.js";
import { MARK_NAMES } from "./words.js";

/** @import {Session} from "./session.js" */
/** @import {Thinker} from "./thinker.js" */

/**
 * Adds a button for a move: a picture of its piece, and its code in small print.
 * @type {(parent: Element, code: string, side: number, pick: () => void) => HTMLButtonElement}
 */
export function appendMove(parent, code, side, pick) {
  const move = append(parent, "button", `move kado-side${side}`);
  const picture = append(move, "i");
  if (code !== PASS) appendPiece(picture, offsets(code[2], Number(code[3])), side);
  append(move, "code", "", code === PASS ? "pass" : code);
  move.addEventListener("click", () => {
    pick();
    // On a phone the lists are below the board.
    if (find("#board", SVGSVGElement).getBoundingClientRect().top < 0) scrollTo({ top: 0, behavior: "smooth" });
  });
  return move;
}

/** @type {(move: Element, mark: string | null | undefined) => void} */
function appendMark(move, mark) {
  if (!mark) return;
  const symbol = append(move, "b", "mark", mark);
  symbol.dataset.mark = mark;
  symbol.title = MARK_NAMES[mark];
}

export class Moves {
  /** @type {HTMLElement[]} */
  #rows = [];
  #refresh = whenChanged(() => this.#build());

  /** @param {Session} session @param {Thinker} thinker */
  constructor(session, thinker) {
    this.session = session;
    this.thinker = thinker;
    button("promote").addEventListener("click", () => session.promote());
  }

  draw() {
    const { view, kept, ply, frame, forkPly } = this.session;
    this.#refresh(view, kept.review);
    element("course-title").textContent = forkPly < 0 ? "The game" : "A variation";
    button("promote").hidden = forkPly < 0;
    element("comment").textContent = frame.comment;
    const list = element("moves");
    this.#rows.forEach((row, i) => {
      const isNew = i + 1 === ply && row.ariaCurrent !== "true";
      row.ariaCurrent = String(i + 1 === ply);
      row.classList.toggle("undone", i >= ply && kept.undone.length > 0);
      if (isNew) list.scrollTop = row.offsetTop - list.clientHeight / 2;
    });
  }

  #build() {
    const { session, thinker } = this;
    const { view, forkPly } = session;
    const list = element("moves");
    list.replaceChildren();
    this.#rows = view.moves.map((code, i) => {
      const side = view.frames[i].toMove ?? 0;
      const mistake = thinker.mistake(i + 1);
      const row = appendMove(list, code, side, () => session.goTo(i + 1));
      row.prepend(append(row, "small", "", String(i + 1)));
      row.classList.toggle("aside", forkPly >= 0 && i >= forkPly);
      row.classList.toggle("turning", Boolean(mistake?.turning));
      appendMark(row, view.forks[i].find(({ move }) => move === code)?.mark ?? mistake?.mark);
      if (mistake?.turning) append(row, "span", "flag", "⚑").title = "The turning point";
      if (view.frames[i + 1].comment) append(row, "span", "note", "✎").title = "It has a comment";
      if (view.forks[i].length > 1) this.#appendFork(i, side);
      return row;
    });
  }

  /** @param {number} ply @param {number} side */
  #appendFork(ply, side) {
    const { session } = this;
    const fork = append(element("moves"), "div", "fork");
    append(fork, "small", "", "or");
    for (const { move, mark } of session.view.forks[ply]) {
      if (move !== session.view.moves[ply]) appendMark(appendMove(fork, move, side, () => session.branch(ply, move)), mark);
    }
  }
}
