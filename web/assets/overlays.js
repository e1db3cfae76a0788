// What is drawn under and over the pieces: control, the book, a better move and the held piece.

import { add, cellsOf, drawOutline, drawSquares, place } from "./board.js";
import { signed } from "./words.js";

/** @import {Line} from "./api.js" */
/** @import {Board} from "./board.js" */
/** @import {Held} from "./held.js" */
/** @import {Session} from "./session.js" */
/** @import {Thinker} from "./thinker.js" */

/** More would crowd the board. */
const BOOK_MOVES = 6;

/**
 * The book's best moves, each with a cell of its own for its value: the one that the fewest of
 * the others cover.
 * @type {(session: Session, thinker: Thinker) => Map<number, Line>}
 */
export function bookBadges(session, thinker) {
  const lines = (session.kept.show.book && thinker.at(session.ply).book?.slice(0, BOOK_MOVES)) || [];
  const covered = lines.flatMap(({ move }) => cellsOf(move));
  const crowd = (/** @type {number} */ cell) => covered.filter((other) => other === cell).length;
  const badges = new Map();
  for (const line of lines) {
    const [cell] = cellsOf(line.move).filter((cell) => !badges.has(cell)).sort((a, b) => crowd(a) - crowd(b));
    if (cell) badges.set(cell, line);
  }
  return badges;
}

/** @type {(board: Board, session: Session, thinker: Thinker) => void} */
export function drawOverlays(board, session, thinker) {
  const { frame, held, kept, ply } = session;
  const { under, over } = board;
  under.replaceChildren();
  over.replaceChildren();
  if (kept.show.control) {
    frame.control.forEach((cells, side) => cells.forEach((cell) => drawSquares(under, [place(cell)], side, "control")));
  }
  if (held) return drawHeld(board, held, frame.toMove ?? 0);
  const mistake = thinker.mistake(ply);
  if (mistake) {
    drawOutline(over, cellsOf(mistake.move), "played");
    drawOutline(over, cellsOf(mistake.best), "kado-better");
  }
  [...bookBadges(session, thinker)].forEach(([cell, { move, margin, proven }], rank) => {
    if (rank === 0) drawOutline(under, cellsOf(move), `book-move kado-side${frame.toMove}`);
    const [x, y] = place(cell);
    const badge = add(over, "g", { class: `badge kado-side${frame.toMove} ${rank === 0 ? "best" : ""}` });
    add(badge, "path", { d: `M${x + 0.23} ${y + 0.27}h.54a.23.23 0 0 1 0 .46h-.54a.23.23 0 0 1 0-.46z` });
    add(badge, "text", { x: x + 0.5, y: y + 0.61 }).textContent = signed(margin, proven || Math.abs(margin) >= 10);
  });
}

/** @type {(board: Board, held: Held, side: number) => void} */
function drawHeld({ under, over }, held, side) {
  const turned = new Set(held.fitsAsTurned.flatMap((fit) => fit.squares.map(String)));
  const cells = new Map(held.fits.flatMap((fit) => fit.squares.map((square) => [String(square), square])));
  for (const square of held.squares) cells.delete(String(square));
  for (const [name, [x, y]] of cells) {
    const kind = `fits kado-side${side} ${turned.has(name) ? "as-turned" : ""}`;
    add(under, "path", { class: kind, d: `M${x + 0.16} ${y + 0.16}h.68v.68h-.68z` });
  }
  const { misfit } = held;
  drawSquares(over, held.squares, side, misfit ? "held" : "held legal");
  for (const [x, y] of misfit?.squares ?? []) {
    add(over, "path", { class: "misfit", d: `M${x + 0.3} ${y + 0.3}l.4.4m0-.4l-.4.4` });
  }
  if (misfit?.squares.length !== 0) return;
  for (const [x, y] of held.frame.corners.map(place)) {
    add(over, "circle", { class: `corner kado-side${side}`, cx: x + 0.5, cy: y + 0.5, r: 0.2 });
  }
}
