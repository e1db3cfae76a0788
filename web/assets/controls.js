// The buttons around the board, and the keys that stand for them.

import { button, find } from "./dom.js";

/** @import {Held} from "./held.js" */
/** @import {Session} from "./session.js" */
/** @import {Thinker} from "./thinker.js" */
/** @typedef {Record<string, (direction: number) => void>} Actions */

/** How many cells a piece jumps to land where it fits. A finger is less exact than a mouse. */
export const SNAP = { mouse: 1, touch: 1.5 };
const ARROWS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] };

/** @type {(session: Session, change: (held: Held) => void) => void} */
export function handle(session, change) {
  if (!session.held || !session.canPlace) return;
  change(session.held);
  session.onchange();
}

/** @type {(session: Session, thinker: Thinker) => Actions} */
export function listenToControls(session, thinker) {
  /** @type {Actions} */
  const actions = {
    turn: (direction) => handle(session, (held) => (held.turn(direction), held.snap(SNAP.mouse))),
    flip: () => handle(session, (held) => (held.flip(), held.snap(SNAP.mouse))),
    fit: (direction) => handle(session, (held) => (held.nextFit(direction), (held.isPinned = true))),
    place: () => session.place(),
    hint: () => thinker.hint(),
    undo: (direction) => (direction > 0 ? session.undo() : session.redo()),
    redo: () => session.redo(),
    first: () => session.goTo(0),
    back: () => session.goTo(session.ply - 1),
    forward: () => session.goTo(session.ply + 1),
    last: () => session.goTo(Infinity),
  };
  for (const [id, action] of Object.entries(actions)) button(id).addEventListener("click", () => action(1));
  listenToKeys(session, actions);
  return actions;
}

/** @type {(session: Session, actions: Actions) => void} */
function listenToKeys(session, actions) {
  const board = find("#board", SVGSVGElement);
  /** @type {Actions} */
  const always = { r: actions.turn, f: actions.flip, h: actions.hint, u: actions.undo };
  always.n = (direction) => session.pickNext(direction);
  always.g = () => session.forkPly >= 0 && session.backToGame();
  /** @type {Actions} */
  const holding = { " ": actions.fit, enter: actions.place, escape: () => session.pick(undefined) };
  for (const [key, [dx, dy]] of Object.entries(ARROWS)) {
    holding[key] = () =>
      handle(session, (held) => (held.moveTo([held.anchor[0] + dx, held.anchor[1] + dy]), (held.isPinned = true)));
  }
  /** @type {Actions} */
  const empty = { arrowleft: actions.back, arrowright: actions.forward, home: actions.first, end: actions.last };

  // Enter and Space belong to a control that was reached with Tab, but not to one that was clicked.
  let tabbed = false;
  document.addEventListener("pointerdown", () => (tabbed = false));
  document.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    tabbed ||= key === "tab";
    const target = event.target instanceof Element ? event.target : board;
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    if (tabbed && target.matches("button, input") && [" ", "enter"].includes(key)) return;
    const action = always[key] ?? (session.held && session.canPlace ? holding : empty)[key];
    if (!action) return;
    event.preventDefault();
    board.focus({ preventScroll: true });
    action(event.shiftKey ? -1 : 1);
  });
}
