// <kado-review>, for the page of `kado review`.

import { Graph } from "./graph.js";
import { Replay } from "./replay.js";

/** Joins the replay, the graph and the rows with a `data-ply` inside it. `course` holds the graph's values, in JSON. */
class Review extends HTMLElement {
  connectedCallback() {
    const replay = this.querySelector("kado-replay");
    const svg = this.querySelector(".kado-graph");
    if (!(replay instanceof Replay) || !svg) return;
    const course = JSON.parse(this.getAttribute("course") ?? "[]");
    const graph = new Graph(svg, (ply) => (replay.ply = ply));
    const rows = [...this.querySelectorAll("tr")].filter((row) => row.dataset.ply);
    for (const row of rows) row.addEventListener("focus", () => (replay.ply = Number(row.dataset.ply)));
    replay.addEventListener("step", () => {
      graph.draw(course, replay.ply);
      for (const row of rows) row.ariaCurrent = String(Number(row.dataset.ply) === replay.ply);
    });
    document.addEventListener("keydown", ({ key, target }) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (step && !(target instanceof HTMLInputElement)) replay.ply += step;
    });
    replay.dispatchEvent(new Event("step"));
  }
}

customElements.define("kado-review", Review);
