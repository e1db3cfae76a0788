// Opening a record, and saving one.

import * as api from "./api.js";
import { append, ask, button, complain, element, find } from "./dom.js";
import { appendGame } from "./games.js";

/** @import {GameList} from "./api.js" */
/** @import {Session} from "./session.js" */

/** @param {Session} session */
export function listenToFiles(session) {
  const picker = find("#file", HTMLInputElement);
  picker.addEventListener("change", () => {
    const [file] = picker.files ?? [];
    picker.value = "";
    open(session, file);
  });
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    open(session, event.dataTransfer?.files[0]);
  });
  button("open").addEventListener("click", () => picker.click());
  button("save").addEventListener("click", () => save(session));
  // Enter would otherwise press the form's first button, which is that of game 1.
  element("pick-number").addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    button("pick-open").click();
  });
}

/** @type {(session: Session, file: File | undefined) => Promise<void>} */
async function open(session, file) {
  if (!file) return;
  try {
    // What cannot be read, such as a folder, fails here and is not taken for a lost connection.
    const bytes = new Blob([await file.slice(0, api.MAX_BYTES + 1).arrayBuffer()]);
    const list = await api.games(bytes);
    const number = list.count > 1 ? await choose(list) : 1;
    if (!number) return;
    const { game } = await api.open(bytes, number);
    await session.begin({ record: game.record, file: list.count > 1 ? `${file.name}, game ${number}` : file.name });
  } catch (error) {
    complain(`Kado cannot open ${file.name}`, error);
  }
}

/** @type {(list: GameList) => Promise<number>} the number of a game, or 0 for none */
async function choose({ games, count }) {
  element("count").textContent = find("[name=game]", HTMLInputElement).max = String(count);
  element("pick-number").hidden = games.length === count;
  const list = element("choices");
  list.replaceChildren();
  games.forEach(({ summary, fault }, i) => {
    const label = `Game ${i + 1}`;
    if (!summary) append(list, "li", "fault", `${label} cannot be read: ${fault}`);
    else appendGame(list, String(i + 1), summary, [label, summary.date].filter(Boolean).join(" · ")).formNoValidate = true;
  });
  const { answer, game } = await ask("pick-dialog");
  return Number(answer === "number" ? game : answer);
}

/** It needs no request, so it works with the server gone. @param {Session} session */
async function save(session) {
  const { record, codes, hasVariations, forks } = session.view;
  const lost = [hasVariations && "variations", forks.flat().some(({ mark }) => mark) && "marks"].filter(Boolean);
  element("save-warning").textContent = lost.length > 0 ? `Move codes would leave out this game's ${lost.join(" and ")}.` : "";
  button("save-codes").disabled = codes === null;
  const { answer } = await ask("save-dialog");
  if (!answer) return;
  const href = URL.createObjectURL(new Blob([(answer === "txt" && codes) || record]));
  Object.assign(document.createElement("a"), { href, download: `kado-game.${answer}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
