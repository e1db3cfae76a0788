// Moving the held piece by mouse, touch, keyboard and the buttons under the board.

import { button, find } from "./dom.js";

/** @import {Held} from "./held.js" */
/** @import {Session} from "./session.js" */

/** How many cells a piece jumps to land where it fits. A finger is less exact than a mouse. */
const SNAP = { mouse: 1, touch: 1.5 };
/** A touchpad sends a burst of wheel events for one stroke. */
const WHEEL_PAUSE_MS = 150;

/** @type {Record<string, number[]>} */
const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };

/** @type {(session: Session, change: (held: Held) => void) => void} */
function handle(session, change) {
  if (!session.held || !session.canPlace) return;
  change(session.held);
  session.onchange();
}

/** @param {Session} session */
export function listen(session) {
  /** @type {Record<string, (direction: number) => void>} */
  const actions = {
    turn: (direction) => handle(session, (held) => (held.turn(direction), held.snap(SNAP.mouse))),
    flip: () => handle(session, (held) => (held.flip(), held.snap(SNAP.mouse))),
    fit: (direction) => handle(session, (held) => held.nextFit(direction)),
    place: () => session.place(),
    hint: () => session.hint(),
    undo: () => session.undo(),
    first: () => session.goTo(0),
    back: () => session.goTo(session.ply - 1),
    forward: () => session.goTo(session.ply + 1),
    last: () => session.goTo(Infinity),
  };
  for (const [id, action] of Object.entries(actions)) button(id).addEventListener("click", () => action(1));
  listenToKeys(session, actions);
  listenToPointers(session, actions);
}

/** @type {(session: Session, actions: Record<string, (direction: number) => void>) => void} */
function listenToKeys(session, actions) {
  const board = find("#board", SVGSVGElement);
  /** @type {typeof actions} */
  const always = { r: actions.turn, f: actions.flip, h: actions.hint, u: actions.undo };
  always.n = (direction) => session.pickNext(direction);
  /** @type {typeof actions} */
  const holding = { " ": actions.fit, enter: actions.place, escape: () => session.pick(undefined) };
  for (const [key, [dx, dy]] of Object.entries(ARROWS)) {
    holding[key] = () => handle(session, (held) => held.moveTo([held.anchor[0] + dx, held.anchor[1] + dy]));
  }
  /** @type {typeof actions} */
  const empty = { arrowleft: actions.back, arrowright: actions.forward, home: actions.first, end: actions.last };

  // Enter and Space belong to a control that was reached with Tab, but not to one that was clicked.
  let tabbed = false;
  document.addEventListener("pointerdown", () => (tabbed = false));
  document.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    tabbed ||= key === "tab";
    const target = event.target instanceof Element ? event.target : board;
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest("dialog, select")) return;
    if (tabbed && target.matches("button, input") && [" ", "enter"].includes(key)) return;
    const action = always[key] ?? (session.held && session.canPlace ? holding : empty)[key];
    if (!action) return;
    event.preventDefault();
    board.focus({ preventScroll: true });
    action(event.shiftKey ? -1 : 1);
  });
}

/** @type {(session: Session, actions: Record<string, (direction: number) => void>) => void} */
function listenToPointers(session, actions) {
  const board = find("#board", SVGSVGElement);
  /** @type {(event: MouseEvent) => number[]} */
  const cellAt = (event) => {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(board.getScreenCTM()?.inverse());
    return [Math.floor(x), Math.floor(y)];
  };
  /** From the pointer to the anchor, and whether a finger came down on the piece and has stayed there. */
  let grip = { offset: [0, 0], tapsPiece: false };
  let lastCell = "";

  /** @param {PointerEvent} event */
  const follow = (event) => {
    const cell = cellAt(event);
    if (String(cell) === lastCell) return;
    lastCell = String(cell);
    grip.tapsPiece = false;
    handle(session, (held) => {
      held.moveTo([cell[0] + grip.offset[0], cell[1] + grip.offset[1]]);
      held.snap(event.pointerType === "mouse" ? SNAP.mouse : SNAP.touch);
    });
  };
  board.addEventListener("pointermove", follow);
  board.addEventListener("pointerleave", () => (lastCell = ""));
  board.addEventListener("pointerdown", (event) => {
    const { held } = session;
    if (!held || event.pointerType === "mouse") return;
    // The element under the finger is about to be redrawn, and would take the gesture with it.
    board.setPointerCapture(event.pointerId);
    const cell = cellAt(event);
    const tapsPiece = held.squares.some((square) => String(square) === String(cell));
    grip = { offset: tapsPiece ? [held.anchor[0] - cell[0], held.anchor[1] - cell[1]] : [0, 0], tapsPiece };
    lastCell = tapsPiece ? String(cell) : "";
    follow(event);
  });
  board.addEventListener("pointerup", (event) => {
    if (event.pointerType === "mouse" ? event.button === 0 : grip.tapsPiece) session.place();
    grip = { offset: [0, 0], tapsPiece: false };
  });
  board.addEventListener("contextmenu", (event) => {
    if (!session.held) return;
    event.preventDefault();
    grip.tapsPiece = false;
    actions.flip(1);
  });
  let turnedAt = -Infinity;
  board.addEventListener("wheel", (event) => {
    if (!session.held) return;
    event.preventDefault();
    if (event.timeStamp - turnedAt < WHEEL_PAUSE_MS) return;
    turnedAt = event.timeStamp;
    actions.turn(event.deltaY < 0 ? -1 : 1);
  }, { passive: false });
}
