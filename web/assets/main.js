// Joins the shelf, the session and the thinker to the page.

import { link } from "./api.js";
import { listenToControls } from "./controls.js";
import { ask, button, complain, element } from "./dom.js";
import { Evaluation } from "./evaluation.js";
import { listenToFiles } from "./files.js";
import { Games } from "./games.js";
import { Moves } from "./moves.js";
import { Pointers } from "./pointers.js";
import { listenToSeats } from "./seats.js";
import { Session } from "./session.js";
import { Shelf } from "./shelf.js";
import { remember, start } from "./start.js";
import { Status } from "./status.js";
import { Study } from "./study.js";
import { Table } from "./table.js";
import { Thinker } from "./thinker.js";

link.ontrouble = (reason) => (element("error").textContent = reason);
const shelf = new Shelf();
shelf.onrefusal = () => complain("This browser will not keep your games", "You can play on. Save a game before you close or reload the page.");

const session = new Session(shelf, await start(shelf));
const thinker = new Thinker(session);
const panels = [Table, Status, Study, Evaluation, Moves].map((Panel) => new Panel(session, thinker));
session.onchange = () => panels.forEach((panel) => panel.draw());
session.onrefusal = (error) => complain("Kado cannot do that", error);
session.onmove = () => {
  remember(session.kept.id);
  thinker.resume();
};

const games = new Games(session, shelf);
shelf.onchange = () => session.sync().then(() => games.sync());
// A tab that was frozen has missed the other tabs' messages.
document.addEventListener("visibilitychange", shelf.onchange);

new Pointers(session, thinker, listenToControls(session, thinker));
listenToSeats(session);
listenToFiles(session);
button("help").addEventListener("click", () => ask("help-dialog"));
// Without this a browser that is short of space may clear the shelf. Some ask the person, so it
// waits until they show an interest in their games.
button("games").addEventListener("click", () => navigator.storage?.persist(), { once: true });

document.body.classList.remove("loading");
session.onmove();
session.onchange();
session.sync();
