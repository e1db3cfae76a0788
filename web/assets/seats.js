// Who plays: the dialog for a new game, and the one that gives a side to a person or to Kado.

import { append, ask, button, element, find } from "./dom.js";
import { FIRST_LEVEL, fresh } from "./kept.js";
import { COLOURS, PERSON } from "./words.js";

/** @import {Session} from "./session.js" */

const LEVELS = 9;
/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** @param {Session} session */
export function listenToSeats(session) {
  // Buttons and not a menu, in which each arrow key would seat another level.
  const choices = [button("person")];
  for (let level = 1; level <= LEVELS; level++) {
    choices.push(Object.assign(append(element("levels"), "button", "", String(level)), { value: String(level) }));
  }
  element("seat-dialog").addEventListener("keydown", (event) => {
    const index = choices.findIndex((choice) => choice === event.target);
    if (event.key in STEPS) choices[index + STEPS[event.key]]?.focus();
  });
  for (const side of [0, 1]) {
    find(".who", HTMLElement, element(`player${side}`)).addEventListener("click", async () => {
      const seat = session.kept.seats[side];
      element("seat-title").textContent = `Who plays ${COLOURS[side].toLowerCase()}?`;
      choices.forEach((choice, i) => (choice.ariaCurrent = String(i === seat)));
      const asked = ask("seat-dialog");
      choices[seat].focus();
      const { answer } = await asked;
      if (answer) await session.update(({ seats }) => ({ seats: seats.with(side, Number(answer)) }));
    });
  }
  button("new").addEventListener("click", () => newGame(session));
}

/** @param {Session} session */
async function newGame(session) {
  find("[name=level]", HTMLSelectElement).value = String(Math.max(...session.kept.seats) || FIRST_LEVEL);
  const form = await ask("new-dialog");
  if (!form.answer) return;
  const seats = ["0", "1"].map((side) => ([side, "both"].includes(form.side) ? PERSON : Number(form.level)));
  await session.begin(fresh(form.rules, form.start, seats));
}
