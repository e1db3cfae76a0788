// The list of the games that the browser keeps.

import { append, ask, button, element, find } from "./dom.js";
import { describe } from "./words.js";

/** @import {Summary} from "./api.js" */
/** @import {Session} from "./session.js" */
/** @import {Kept, Shelf} from "./shelf.js" */

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/**
 * Adds a row whose button closes the dialog with `value`.
 * @type {(list: Element, value: string, summary: Summary, note: string) => HTMLButtonElement}
 */
export function appendGame(list, value, summary, note) {
  const { players, result } = describe(summary);
  const game = Object.assign(append(append(list, "li"), "button", "game"), { value });
  append(game, "b", "", players);
  append(game, "span", "", result);
  append(game, "small", "", note);
  return game;
}

export class Games {
  /** @param {Session} session @param {Shelf} shelf */
  constructor(session, shelf) {
    this.session = session;
    this.shelf = shelf;
    button("games").addEventListener("click", async () => {
      await this.#list();
      const { answer } = await ask("games-dialog");
      if (answer) await session.open(answer);
    });
  }

  /** Shows another tab's change, if the list is open. */
  async sync() {
    if (find("#games-dialog", HTMLDialogElement).open) await this.#list();
  }

  async #list() {
    const games = await this.shelf.all();
    const list = element("kept");
    list.replaceChildren();
    for (const kept of games) {
      const { id, summary, file, created } = kept;
      const date = (file !== undefined && summary.date) || WHEN.format(created);
      const notes = [date, file, !this.shelf.isSafe(id) && "not kept: save it"].filter(Boolean);
      const game = appendGame(list, id, summary, notes.join(" · "));
      game.ariaCurrent = String(id === this.session.kept.id);
      game.after(this.#deleteButton(kept));
    }
  }

  /** It takes two presses. @param {Kept} kept */
  #deleteButton({ id }) {
    const remove = Object.assign(document.createElement("button"), { type: "button", className: "delete", textContent: "Delete" });
    remove.addEventListener("click", async () => {
      if (!remove.classList.contains("sure")) {
        remove.classList.add("sure");
        remove.textContent = "Delete for good";
        return;
      }
      await this.shelf.change(id, () => null);
      await this.session.sync();
      await this.#list();
    });
    return remove;
  }
}
