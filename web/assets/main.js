// Joins the session to the page, and starts, opens and saves games.

import * as api from "./api.js";
import { ask, button, element, find } from "./dom.js";
import { listen } from "./input.js";
import { PERSON, Session } from "./session.js";
import { Study } from "./study.js";
import { Table } from "./table.js";

/** A fair opponent for someone who knows the rules. */
const USUAL_LEVEL = 4;

const level = Number(document.documentElement.dataset.level) || USUAL_LEVEL;
const session = await Session.restore(level);
const panels = [new Table(session), new Study(session)];
session.onchange = () => {
  for (const panel of panels) panel.draw();
  element("rules").textContent = `Blokus Duo · ${session.game.rules} rules`;
  element("error").textContent = session.error;
  element("error").hidden = !session.error;
};

async function newGame() {
  find("[name=level]", HTMLSelectElement).value = String(Math.max(...session.seats) || level);
  const form = await ask("new-dialog");
  if (!form.answer) return;
  const game = await api.edit({ record: `#game\n#rules ${form.rules}\n#start ${form.start}` });
  const seats = ["0", "1"].map((side) => ([side, "both"].includes(form.side) ? PERSON : Number(form.level)));
  session.begin(game, seats);
}

/** @param {File | undefined} file */
async function openFile(file) {
  if (!file) return;
  try {
    let opened = await api.open(file, 1);
    if (opened.count > 1) {
      element("count").textContent = find("[name=game]", HTMLInputElement).max = String(opened.count);
      const form = await ask("pick-dialog");
      if (!form.answer) return;
      opened = await api.open(file, Number(form.game));
    }
    session.begin(opened.game, [PERSON, PERSON]);
  } catch (error) {
    session.fail(`Cannot open ${file.name}: ${error instanceof Error ? error.message : error}`);
  }
}

async function save() {
  button("save-codes").disabled = session.game.codes === null;
  const { answer } = await ask("save-dialog");
  if (!answer) return;
  const { seats, names } = session;
  const players = names.map((name, side) => (seats[side] === PERSON ? name : `Kado level ${seats[side]}`));
  // With the server gone the game can still be saved, only without the names.
  const game = await api.edit({ record: session.game.record, players }).catch(() => session.game);
  const href = URL.createObjectURL(new Blob([(answer === "txt" && game.codes) || game.record]));
  Object.assign(document.createElement("a"), { href, download: `kado-game.${answer}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const picker = find("#file", HTMLInputElement);
picker.addEventListener("change", () => openFile(picker.files?.[0]).finally(() => (picker.value = "")));
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  openFile(event.dataTransfer?.files[0]);
});
button("new").addEventListener("click", () => newGame().catch((error) => session.fail(error)));
button("open").addEventListener("click", () => picker.click());
button("save").addEventListener("click", save);
button("help").addEventListener("click", () => ask("help-dialog"));
element("error").addEventListener("click", () => session.resume());
listen(session);
session.resume();
