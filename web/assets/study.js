// The switches for study, and the lists that they turn on: the book and the best moves.

import { append, element, find, whenChanged } from "./dom.js";
import { appendMove } from "./moves.js";
import { signed } from "./words.js";

/** @import {Line} from "./api.js" */
/** @import {Session} from "./session.js" */
/** @import {Thinker} from "./thinker.js" */

const SWITCHES = ["evaluation", "best", "book", "control"];

export class Study {
  #refreshSwitches = whenChanged(() => {
    for (const name of SWITCHES) find(`#show-${name}`, HTMLInputElement).checked = Boolean(this.session.kept.show[name]);
  });
  #refreshBook = whenChanged(() => {
    this.#list("book", this.thinker.at(this.session.ply).book, "The book ends before this position.");
  });
  #refreshBest = whenChanged(() => {
    const { ply, frame } = this.session;
    this.#list("best", frame.toMove === null ? [] : this.thinker.at(ply).best?.lines, "The game is over.");
  });

  /** @param {Session} session @param {Thinker} thinker */
  constructor(session, thinker) {
    this.session = session;
    this.thinker = thinker;
    for (const name of SWITCHES) {
      const box = find(`#show-${name}`, HTMLInputElement);
      box.addEventListener("change", () => {
        const isOn = box.checked;
        session.update(({ show }) => ({ show: { ...show, [name]: isOn } }));
      });
    }
  }

  draw() {
    const { kept, ply, frame } = this.session;
    const found = this.thinker.at(ply);
    this.#refreshSwitches(kept.id, JSON.stringify(kept.show));
    this.#refreshBook(frame, found.book);
    this.#refreshBest(frame, found.best);
    element("book-panel").hidden = !kept.show.book;
    element("best-panel").hidden = !kept.show.best;
  }

  /** @param {string} id @param {Line[] | undefined} lines @param {string} none what an empty list means */
  #list(id, lines, none) {
    const { session } = this;
    const panel = element(id);
    panel.replaceChildren();
    if (!lines?.length) append(panel, "p", "", lines ? none : "Thinking…");
    for (const { move, margin, proven, book, line } of lines ?? []) {
      const row = appendMove(panel, move, session.frame.toMove ?? 0, () => session.suggest(move));
      append(row, "b", "", signed(margin, proven));
      if (id === "best" && (proven || book)) append(row, "mark", "", proven ? "proven" : "book");
      if (id === "best") append(row, "small", "", line.slice(1).join(" "));
      row.title = line.join(" ");
    }
  }
}
