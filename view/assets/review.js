// <kado-review>, for the page of `kado review`.

import { Graph } from "./graph.js";
import { Replay } from "./replay.js";

/**
 * Joins the replay, the graph and the rows with a `data-ply` inside it. A row's `data-better` is drawn
 * on the board. `course` holds the graph's values, in JSON.
 */
class Review extends HTMLElement {
  connectedCallback() {
    const replay = this.querySelector("kado-replay");
    const svg = this.querySelector(".kado-graph");
    if (!(replay instanceof Replay) || !svg) return;
    const course = JSON.parse(this.getAttribute("course") ?? "[]");
    const graph = new Graph(svg, (ply) => (replay.ply = ply));
    const rows = [...this.querySelectorAll("tr")].filter((row) => row.dataset.ply);
    for (const row of rows) {
      for (const event of ["focus", "click"]) row.addEventListener(event, () => (replay.ply = Number(row.dataset.ply)));
    }
    replay.addEventListener("step", () => {
      graph.draw(course, replay.ply);
      const current = rows.find((row) => Number(row.dataset.ply) === replay.ply);
      for (const row of rows) row.ariaCurrent = String(row === current);
      if (current?.dataset.better) replay.setAttribute("better", current.dataset.better);
      else replay.removeAttribute("better");
    });
    document.addEventListener("keydown", ({ key, target }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (step && !(target instanceof HTMLInputElement)) replay.ply += step;
    });
    replay.dispatchEvent(new Event("step"));
  }
}

customElements.define("kado-review", Review);
