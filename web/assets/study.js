// Draws the panels for study: the best moves, the graph and the list of moves.

import { PASS } from "./board.js";
import { append, button, element, find } from "./dom.js";
import { Graph } from "./graph.js";

/** @import {Session} from "./session.js" */

/** The graph's axis spans at least a short game, so that it does not rescale with each move. */
const GRAPH_PLIES = 30;

/** @type {(margin: number, proven: boolean) => string} */
const signed = (margin, proven) => `${margin <= -0.05 ? "−" : "+"}${Math.abs(margin).toFixed(proven ? 0 : 1)}`;

export class Study {
  /** What the lists were last built from. Rebuilding them needlessly would drop the focus. @type {unknown[]} */
  #sources = [];

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.graph = new Graph(find("#graph", SVGSVGElement), (ply) => session.goTo(ply));
    for (const name of /** @type {const} */ (["best", "control"])) {
      const box = find(`#show-${name}`, HTMLInputElement);
      box.checked = session.show[name];
      box.addEventListener("change", () => {
        session.show[name] = box.checked;
        session.resume();
      });
    }
  }

  draw() {
    const { game, ply, values, frame, atEnd, best, show, names } = this.session;
    const sources = [game, best[ply], show.best, frame.toMove === null];
    if (sources[0] !== this.#sources[0]) this.#listMoves();
    if (sources.some((source, i) => source !== this.#sources[i])) this.#listBest();
    this.#sources = sources;

    this.graph.draw(values, ply, Math.max(GRAPH_PLIES, game.moves.length));
    const value = values[ply];
    const lead = value && `${names[value.margin < 0 ? 1 : 0]} ${signed(Math.abs(value.margin), value.proven)}`;
    element("lead").textContent = value ? `${value.margin ? lead : "Even"}${value.proven ? ", proven" : ""}` : "";
    element("comment").textContent = frame.comment;
    for (const id of ["first", "back"]) button(id).disabled = ply === 0;
    for (const id of ["forward", "last"]) button(id).disabled = atEnd;
    const list = element("moves");
    list.querySelectorAll("button").forEach((move, i) => {
      const isNew = i + 1 === ply && move.ariaCurrent !== "true";
      move.ariaCurrent = String(i + 1 === ply);
      if (isNew) list.scrollTop = move.offsetTop - list.clientHeight / 2;
    });
  }

  #listMoves() {
    const { session } = this;
    element("moves").replaceChildren();
    session.game.moves.forEach((code, i) => {
      const move = append(element("moves"), "button", `kado-side${session.game.frames[i].toMove}`);
      append(move, "small", "", String(i + 1));
      append(move, "code", "", code === PASS ? "pass" : code);
      move.addEventListener("click", () => session.goTo(i + 1));
    });
  }

  #listBest() {
    const { session } = this;
    const panel = element("best");
    const found = session.best[session.ply];
    panel.hidden = !session.show.best;
    panel.replaceChildren();
    if (!found) append(panel, "p", "", session.frame.toMove === null ? "The game is over." : "Thinking…");
    for (const { move, margin, proven, book, line } of found?.lines ?? []) {
      const row = append(panel, "button");
      append(row, "code", "", move === PASS ? "pass" : move);
      append(row, "b", "", signed(margin, proven));
      if (proven || book) append(row, "mark", "", proven ? "proven" : "book");
      append(row, "small", "", line.slice(1).join(" "));
      row.title = line.join(" ");
      row.addEventListener("click", () => session.suggest(move));
    }
  }
}
