// Draws what is on the table: the board, the two players with their hands, and the tools.

import { Board, PASS, PIECES, cellsOf, offsets } from "./board.js";
import { append, appendPiece, button, element, find } from "./dom.js";
import { drawOverlays } from "./overlays.js";
import { COLOURS, PERSON } from "./words.js";

/** @import {Session} from "./session.js" */
/** @import {Thinker} from "./thinker.js" */

export class Table {
  board = new Board(find("#board", SVGSVGElement));
  players = [0, 1].map((side) => {
    const card = element(`player${side}`);
    const slots = PIECES.map((piece) => {
      const slot = append(find(".hand", HTMLElement, card), "button");
      slot.ariaLabel = `Piece ${piece}`;
      slot.dataset.piece = piece;
      appendPiece(slot, offsets(piece, 0), side);
      return { piece, slot };
    });
    return { card, slots };
  });

  /** @param {Session} session @param {Thinker} thinker */
  constructor(session, thinker) {
    this.session = session;
    this.thinker = thinker;
  }

  draw() {
    const { view, kept, frame, held, canPlace, ply, atEnd, undoPly } = this.session;
    const last = view.moves.slice(0, ply).findLast((code) => code !== PASS);
    this.board.draw(frame.squares, cellsOf(last ?? PASS), view.starts);
    drawOverlays(this.board, this.session, this.thinker);
    for (const side of [0, 1]) this.#drawPlayer(side);
    document.body.classList.toggle("holding", Boolean(held) && canPlace);
    const enabled = {
      turn: held && canPlace,
      flip: held && canPlace,
      fit: held?.fits.length && canPlace,
      place: held?.fit && canPlace,
      hint: canPlace,
      undo: undoPly >= 0,
      redo: kept.undone.length > 0,
      first: ply > 0,
      back: ply > 0,
      forward: !atEnd,
      last: !atEnd,
    };
    for (const [id, isEnabled] of Object.entries(enabled)) button(id).disabled = !isEnabled;
  }

  /** @param {number} side */
  #drawPlayer(side) {
    const { frame, names, held, canPlace, kept } = this.session;
    const { seats } = kept;
    const { card, slots } = this.players[side];
    const onTurn = frame.toMove === side;
    const isPerson = seats.map((seat) => seat === PERSON);
    // A small screen has room for one hand: the one that a person may play from, or will next.
    const near = canPlace || isPerson[0] === isPerson[1] ? (frame.toMove ?? 0) : isPerson.indexOf(true);
    card.classList.toggle("on-turn", onTurn);
    card.classList.toggle("near", side === near);
    find(".name", HTMLElement, card).textContent = names[side];
    find(".level", HTMLElement, card).textContent = isPerson[side] ? "" : String(seats[side]);
    find(".who", HTMLElement, card).title = `Choose who plays ${COLOURS[side].toLowerCase()}`;
    find("output", HTMLOutputElement, card).value = String(frame.score[side]);
    const fitting = new Set(frame.legal.split(" ").map((code) => code[2]));
    for (const { piece, slot } of slots) {
      const isPlaced = !frame.hands[side].includes(piece);
      slot.classList.toggle("placed", isPlaced);
      slot.classList.toggle("stuck", frame.blocked[side] || (onTurn && !fitting.has(piece)));
      slot.disabled = !onTurn || !canPlace || isPlaced;
      slot.ariaPressed = String(onTurn && held?.piece === piece);
    }
  }
}
