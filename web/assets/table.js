// Draws what is on the table: the board, the two hands and the tools.

import { Board, PASS, PIECES, add, cellsOf, drawSquares, offsets, place } from "./board.js";
import { button, element, find } from "./dom.js";
import { PERSON } from "./session.js";

/** @import {Offset} from "./board.js" */
/** @import {Session} from "./session.js" */

export class Table {
  board = new Board(find("#board", SVGSVGElement));

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.players = [0, 1].map((side) => this.#buildPlayer(side));
  }

  /** @param {number} side */
  #buildPlayer(side) {
    const { session } = this;
    const card = element(`player${side}`);
    const seat = find("select", HTMLSelectElement, card);
    for (let level = 0; level <= 9; level++) seat.add(new Option(level === PERSON ? "Person" : `Level ${level}`));
    seat.addEventListener("change", () => {
      session.seats[side] = seat.selectedIndex;
      session.goTo(session.ply);
    });
    const pieces = PIECES.map((piece) => {
      const slot = find(".hand", HTMLElement, card).appendChild(document.createElement("button"));
      slot.ariaLabel = `Piece ${piece}`;
      slot.dataset.piece = piece;
      slot.addEventListener("click", (event) => {
        session.pick(piece);
        // A click with no count came from the keyboard, whose next keys are for the board.
        if (event.detail === 0) find("#board", SVGSVGElement).focus();
      });
      // A mouse may also drag the piece straight to the board.
      slot.addEventListener("pointerdown", (event) => {
        if (event.pointerType === "mouse" && !slot.disabled) session.pick(piece);
      });
      drawPiece(slot, offsets(piece, 0), side);
      return { piece, slot };
    });
    return { card, seat, pieces };
  }

  draw() {
    const { session } = this;
    const { game, frame, held, canPlace } = session;
    const last = game.moves.slice(0, session.ply).findLast((code) => code !== PASS);
    this.board.draw(frame.squares, cellsOf(last ?? PASS), game.starts);
    this.#drawOverlays();
    for (const side of [0, 1]) this.#drawPlayer(side);
    const status = this.#status();
    // A screen reader repeats a status each time that it is written.
    if (element("status").textContent !== status) element("status").textContent = status;
    element("table").classList.toggle("over", frame.toMove === null);
    element("table").classList.toggle("holding", Boolean(held) && canPlace);
    for (const id of ["turn", "flip"]) button(id).disabled = !held || !canPlace;
    button("fit").disabled = !held?.fits.length || !canPlace;
    button("place").disabled = !held?.fit || !canPlace;
    button("hint").disabled = !canPlace;
    button("undo").disabled = session.undoPly < 0;
  }

  #drawOverlays() {
    const { frame, held, show } = this.session;
    const { under, over } = this.board;
    under.replaceChildren();
    over.replaceChildren();
    if (show.control) {
      frame.control.forEach((cells, side) => cells.forEach((cell) => drawSquares(under, [place(cell)], side, "control")));
    }
    if (!held || frame.toMove === null) return;
    const turned = new Set(held.fitsAsTurned.flatMap((fit) => fit.squares.map(String)));
    const cells = new Map(held.fits.flatMap((fit) => fit.squares.map((square) => [String(square), square])));
    for (const square of held.squares) cells.delete(String(square));
    for (const [name, [x, y]] of cells) {
      const kind = `fits kado-side${frame.toMove} ${turned.has(name) ? "as-turned" : ""}`;
      add(under, "path", { class: kind, d: `M${x + 0.16} ${y + 0.16}h.68v.68h-.68z` });
    }
    drawSquares(over, held.squares, frame.toMove, held.fit ? "held legal" : "held");
  }

  /** @param {number} side */
  #drawPlayer(side) {
    const { frame, seats, names, held, canPlace } = this.session;
    const { card, seat, pieces } = this.players[side];
    const onTurn = frame.toMove === side;
    const isNear = seats[0] === seats[1] ? (frame.toMove ?? 0) === side : seats[side] < seats[1 - side];
    card.classList.toggle("on-turn", onTurn);
    card.classList.toggle("near", isNear);
    find("h2", HTMLElement, card).textContent = names[side];
    find("output", HTMLOutputElement, card).value = String(frame.score[side]);
    if (document.activeElement !== seat) seat.selectedIndex = seats[side];
    const fitting = new Set(frame.legal.split(" ").map((code) => code[2]));
    for (const { piece, slot } of pieces) {
      slot.classList.toggle("placed", !frame.hands[side].includes(piece));
      slot.classList.toggle("stuck", onTurn && !fitting.has(piece));
      slot.disabled = !onTurn || !canPlace || !fitting.has(piece);
      slot.ariaPressed = String(onTurn && held?.piece === piece);
    }
  }

  #status() {
    const { frame, names, seats, game, ply, atEnd, held } = this.session;
    const { toMove, score } = frame;
    if (toMove === null) {
      const winner = score[0] > score[1] ? 0 : 1;
      const result = `${score[winner]} to ${score[1 - winner]}`;
      if (score[0] === score[1]) return `A draw, ${result}`;
      return `${names[winner]} ${names[winner] === "You" ? "win" : "wins"}, ${result}`;
    }
    const turn = names[toMove] === "You" ? "Your move" : `${names[toMove]} to move`;
    if (!atEnd) return `After ${ply} of ${game.moves.length} moves. ${turn}.`;
    if (seats[toMove] !== PERSON) return "Kado is thinking…";
    if (held) return held.fit ? `${turn}: ${held.fit.code} fits.` : `${turn}: it does not fit there.`;
    if (game.moves[ply - 1] === PASS) return `${names[1 - toMove]} passed. ${turn}.`;
    return `${turn}. Pick a piece${frame.squares[toMove].length ? "" : " to cover your start cell"}.`;
  }
}

/**
 * A square is 1em, so that the style sheet sizes a whole hand through its font.
 * @type {(slot: Element, shape: Offset[], side: number) => void}
 */
function drawPiece(slot, shape, side) {
  const [[left, width], [top, height]] = [0, 1].map((axis) => {
    const along = shape.map((square) => square[axis]);
    return [Math.min(...along), Math.max(...along) - Math.min(...along) + 1];
  });
  const box = { viewBox: `${left} ${top} ${width} ${height}`, width: `${width}em`, height: `${height}em` };
  drawSquares(add(slot, "svg", box), shape, side);
}
