// Picking up, moving and placing a piece by mouse and by touch.

import { SNAP, handle } from "./controls.js";
import { find } from "./dom.js";
import { bookBadges } from "./overlays.js";

/** @import {Actions} from "./controls.js" */
/** @import {Session} from "./session.js" */
/** @import {Thinker} from "./thinker.js" */

/** A mouse that stands still this long has lined the piece up, and is not merely passing over. */
const REST_MS = 150;
/** A touchpad sends a burst of wheel events for one stroke. */
const WHEEL_PAUSE_MS = 150;

export class Pointers {
  #session;
  #board = find("#board", SVGSVGElement);
  /**
   * The press under way: the way from the pointer to the piece's anchor, and when letting go
   * places the piece.
   * @type {{offset: number[], places: "always" | "unmoved" | "never"} | undefined}
   */
  #press;
  /** The cell under the pointer, or "" when it is off the board. */
  #lastCell = "";
  #movedAt = -Infinity;

  /** @param {Session} session @param {Thinker} thinker @param {Actions} actions */
  constructor(session, thinker, actions) {
    this.#session = session;
    for (const slot of document.querySelectorAll("[data-piece]")) {
      if (slot instanceof HTMLButtonElement) this.#listenToSlot(slot);
    }
    this.#board.addEventListener("pointerdown", (event) => {
      const cell = this.#cellAt(event);
      if (!cell || event.button !== 0) return;
      if (session.held) return this.#grip(event, cell);
      const line = bookBadges(session, thinker).get(16 * cell[1] + cell[0]);
      if (line) session.suggest(line.move);
    });
    // A finger's events stay with the element that it came down on, so the document hears them all.
    document.addEventListener("pointermove", (event) => this.#move(event));
    document.addEventListener("pointercancel", () => (this.#press = undefined));
    document.addEventListener("pointerup", (event) => {
      if (this.#press && this.#press.places !== "never" && this.#cellAt(event)) session.place();
      this.#press = undefined;
    });
    this.#listenToTurns(actions);
  }

  /** @param {HTMLButtonElement} slot */
  #listenToSlot(slot) {
    const session = this.#session;
    slot.addEventListener("pointerdown", (event) => {
      if (slot.disabled || event.button !== 0) return;
      session.pick(slot.dataset.piece);
      // A finger hides where the piece lands, so it only lines the piece up.
      this.#press = { offset: [0, 0], places: event.pointerType === "mouse" ? "always" : "never" };
      this.#lastCell = "";
    });
    slot.addEventListener("click", (event) => {
      if (session.held?.piece !== slot.dataset.piece) session.pick(slot.dataset.piece);
      // A click with no count came from the keyboard, whose next keys are for the board.
      if (event.detail === 0) this.#board.focus();
    });
  }

  /** @param {Actions} actions */
  #listenToTurns(actions) {
    this.#board.addEventListener("contextmenu", (event) => {
      if (!this.#session.held) return;
      event.preventDefault();
      if (this.#press) this.#press.places = "never";
      actions.flip(1);
    });
    let turnedAt = -Infinity;
    const turn = (/** @type {WheelEvent} */ event) => {
      if (!this.#session.held) return;
      event.preventDefault();
      if (event.timeStamp - turnedAt < WHEEL_PAUSE_MS) return;
      turnedAt = event.timeStamp;
      actions.turn(event.deltaY < 0 ? -1 : 1);
    };
    this.#board.addEventListener("wheel", turn, { passive: false });
  }

  /** @param {MouseEvent} event */
  #cellAt(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.#board.getScreenCTM()?.inverse());
    const cell = [Math.floor(x), Math.floor(y)];
    return cell.every((n) => n >= 1 && n <= 14) && !document.querySelector("dialog[open]") ? cell : undefined;
  }

  /**
   * A click places the piece that follows the mouse. Any other piece is placed by a press on it,
   * dragged by one that moves, and fetched by one elsewhere.
   * @param {PointerEvent} event
   * @param {number[]} cell
   */
  #grip(event, cell) {
    const { held } = this.#session;
    if (!held) return;
    this.#lastCell = String(cell);
    if (event.pointerType === "mouse" && !held.isPinned) {
      this.#press = { offset: [0, 0], places: "always" };
    } else if (held.squares.some((square) => String(square) === String(cell))) {
      this.#press = { offset: [held.anchor[0] - cell[0], held.anchor[1] - cell[1]], places: "unmoved" };
    } else {
      this.#press = { offset: [0, 0], places: "never" };
      this.#carry(event, cell);
    }
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const { held } = this.#session;
    const cell = this.#cellAt(event);
    const [wasOn, hasRested] = [this.#lastCell, event.timeStamp - this.#movedAt > REST_MS];
    [this.#lastCell, this.#movedAt] = [String(cell ?? ""), event.timeStamp];
    const hovers = event.pointerType === "mouse" && !held?.isPinned;
    if (!held || !(this.#press || hovers)) return;
    if (hasRested || !wasOn || !held.rest) held.rest = { shape: held.shape, anchor: held.anchor };
    if (this.#lastCell === wasOn) return;
    if (cell) this.#carry(event, cell);
    // On its way to a button the mouse crosses the board, and the piece goes back to where it lay.
    else if (!this.#press) handle(this.#session, () => held.lieOn(held.rest));
  }

  /** @param {PointerEvent} event @param {number[]} cell */
  #carry(event, cell) {
    const [dx, dy] = this.#press?.offset ?? [0, 0];
    if (this.#press?.places === "unmoved") this.#press.places = "never";
    handle(this.#session, (held) => {
      held.isPinned = false;
      held.moveTo([cell[0] + dx, cell[1] + dy]);
      held.snap(event.pointerType === "mouse" ? SNAP.mouse : SNAP.touch);
    });
  }
}
