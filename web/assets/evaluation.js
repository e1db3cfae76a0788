// The graph, which is hidden until the person asks for the evaluation or a review.

import { append, button, element, find, whenChanged } from "./dom.js";
import { Graph } from "./graph.js";
import { says, signed } from "./words.js";

/** @import {Session} from "./session.js" */
/** @import {Thinker} from "./thinker.js" */

/** While a game goes on the axis spans at least a short one, so that it does not rescale with each move. */
const GRAPH_PLIES = 30;

export class Evaluation {
  #refreshFindings = whenChanged(() => this.#listFindings());

  /** @param {Session} session @param {Thinker} thinker */
  constructor(session, thinker) {
    this.session = session;
    this.thinker = thinker;
    this.graph = new Graph(find("#graph", SVGSVGElement), (ply) => session.goTo(ply));
    button("review").addEventListener("click", () => {
      if (thinker.progress === undefined) return thinker.review();
      thinker.stopReview();
      return session.onchange();
    });
  }

  draw() {
    const { view, kept, ply, names, forkPly } = this.session;
    const { progress, reviewedPlies, values } = this.thinker;
    const isReviewing = progress !== undefined;
    button("review").textContent = isReviewing ? "Stop" : "Review";
    button("review").hidden = !isReviewing && (forkPly >= 0 || reviewedPlies === view.moves.length);
    const bar = find("#progress", HTMLProgressElement);
    bar.hidden = !isReviewing;
    bar.value = progress ?? 0;

    const isShown = Boolean(kept.show.evaluation || kept.review);
    element("evaluation").hidden = !isShown;
    if (!isShown) return;
    this.graph.draw(values, ply, view.summary.ending ? view.summary.plies : GRAPH_PLIES);
    this.#refreshFindings(view, kept.review);
    const value = values[ply];
    const lead = value && `${says(names[Number(value.margin < 0)], "lead", "leads")}: ${signed(Math.abs(value.margin), value.proven)}`;
    element("lead").textContent = value ? `${value.margin ? lead : "Even"}${value.proven ? ", proven" : ""}` : "";
  }

  #listFindings() {
    const { session, thinker } = this;
    const { turningPoint, certainFrom } = session.kept.review ?? {};
    const findings = element("findings");
    findings.replaceChildren();
    /** @type {[string, number | null | undefined][]} */
    const plies = [["⚑ Turning point: move", turningPoint], ["Decided from move", certainFrom]];
    for (const [words, ply] of plies) {
      if (!ply || ply > thinker.reviewedPlies) continue;
      append(findings, "button", "", `${words} ${ply}`).addEventListener("click", () => session.goTo(ply));
    }
  }
}
