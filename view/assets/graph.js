// The evaluation graph of a game.

import { MARKS, add } from "./board.js";

/** @typedef {{margin: number, proven: boolean}} Value The first side's expected final margin. */

/** The course of a game, drawn into an `<svg>`: above the middle, the first side is ahead. */
export class Graph {
  /**
   * @param {Element} svg
   * @param {(ply: number) => void} pick called when a point is chosen
   */
  constructor(svg, pick) {
    this.svg = svg;
    this.plies = 1;
    svg.classList.add("kado-graph");
    svg.setAttribute("viewBox", "0 0 360 110");
    svg.addEventListener("click", (event) => {
      const box = svg.getBoundingClientRect();
      const x = ((/** @type {MouseEvent} */ (event).clientX - box.left) / box.width) * 360;
      pick(Math.round(((x - 28) / 324) * this.plies));
    });
  }

  /**
   * @param {(Value | undefined)[]} values the value after each number of moves, where known
   * @param {number} current the ply to point out
   * @param {number} plies the least number of moves that the axis spans
   */
  draw(values, current, plies = 1) {
    const { svg } = this;
    this.plies = Math.max(plies, values.length - 1);
    const known = values.flatMap((value, ply) => (value ? [{ ...value, ply }] : []));
    const top = 5 * Math.ceil(Math.max(5, ...known.map(({ margin }) => Math.abs(margin))) / 5);
    /** @type {(ply: number) => number} */
    const x = (ply) => 28 + (324 * ply) / this.plies;
    /** @type {(margin: number) => number} */
    const y = (margin) => 55 - (46 * margin) / top;
    svg.replaceChildren();
    for (const level of [top, 0, -top]) {
      add(svg, "path", { class: "kado-axis", d: `M28 ${y(level)}H352` });
      add(svg, "text", { x: 24, y: y(level) + 4 }).textContent = String(Math.abs(level));
    }
    MARKS.forEach((mark, side) => {
      const transform = `translate(5 ${y(side ? -top : top)}) scale(28)`;
      add(svg, "path", { class: `kado-key kado-side${side}`, d: `M0 0${mark}`, transform });
    });
    const points = known.map(({ ply, margin }) => `${x(ply)},${y(margin)}`).join(" ");
    if (known.length > 0) {
      const area = `${x(known[0].ply)},55 ${points} ${x(known[known.length - 1].ply)},55`;
      for (const side of [0, 1]) {
        // A nested <svg> clips the area to its own half.
        const box = { y: 55 * side, width: 360, height: 55, viewBox: `0 ${55 * side} 360 55` };
        add(add(svg, "svg", box), "polygon", { class: `kado-area kado-side${side}`, points: area });
      }
    }
    add(svg, "path", { class: "kado-cursor", d: `M${x(current)} 4V106` });
    add(svg, "polyline", { points });
    for (const { ply, margin, proven } of known) {
      const kind = proven ? "kado-proven" : "";
      const dot = add(svg, "circle", { class: kind, cx: x(ply), cy: y(margin), r: 2.2 });
      const lead = `${margin < 0 ? "second" : "first"} by ${Math.abs(margin).toFixed(proven ? 0 : 1)}`;
      add(dot, "title").textContent = `After ${ply} moves: ${lead}${proven ? ", proven" : ""}`;
    }
  }
}
