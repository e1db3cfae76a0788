// The evaluation graph of a game.

import { MARKS, add } from "./board.js";

/**
 * @typedef {object} Value A position's worth, and what a review says of the move that led to it.
 * @property {number} margin the first side's expected final margin
 * @property {boolean} proven
 * @property {string | null} [mark] such as "??"
 * @property {boolean} [turning] whether the move is the turning point
 */

/** The picture's size, and the box of the plot within it. */
const [WIDTH, HEIGHT] = [360, 190];
const PLOT = { left: 30, right: 350, top: 22, bottom: 166 };
const MISTAKE_RADIUS = 7.5;

/** The course of a game, drawn into an `<svg>`: above zero, the first side is ahead. */
export class Graph {
  #plies = 1;
  /** The margins at the foot and the top of the plot, and between two of its lines. */
  #scale = { low: -5, high: 5, step: 5 };

  /**
   * @param {Element} svg
   * @param {(ply: number) => void} pick called when a point is chosen
   */
  constructor(svg, pick) {
    this.svg = svg;
    svg.classList.add("kado-graph");
    svg.setAttribute("viewBox", `0 0 ${WIDTH} ${HEIGHT}`);
    svg.addEventListener("click", (event) => {
      const mistake = /** @type {Element} */ (event.target).closest("[data-ply]")?.getAttribute("data-ply");
      const box = svg.getBoundingClientRect();
      const x = ((/** @type {MouseEvent} */ (event).clientX - box.left) / box.width) * WIDTH;
      pick(Number(mistake ?? Math.round(((x - PLOT.left) / (PLOT.right - PLOT.left)) * this.#plies)));
    });
  }

  /**
   * @param {(Value | undefined)[]} values the value after each number of moves, where known
   * @param {number} current the ply to point out
   * @param {number} plies the least number of moves that the axis spans
   */
  draw(values, current, plies = 1) {
    const { svg } = this;
    const known = values.flatMap((value, ply) => (value ? [{ ...value, ply }] : []));
    this.#plies = Math.max(1, plies, values.length - 1);
    const margins = [-1, 1, ...known.map(({ margin }) => margin)];
    const [least, most] = [Math.min(...margins), Math.max(...margins)];
    const step = 5 * Math.ceil((most - least) / 30);
    this.#scale = { low: step * Math.floor(least / step), high: step * Math.ceil(most / step), step };
    svg.replaceChildren();
    this.#drawAxes();
    const points = known.map(({ ply, margin }) => `${this.#x(ply)},${this.#y(margin)}`).join(" ");
    if (known.length > 0) {
      const zero = this.#y(0);
      const area = `${this.#x(known[0].ply)},${zero} ${points} ${this.#x(known[known.length - 1].ply)},${zero}`;
      for (const [side, y, height] of [[0, 0, zero], [1, zero, HEIGHT - zero]]) {
        // A nested <svg> clips the area to its side of zero.
        const box = { y, width: WIDTH, height, viewBox: `0 ${y} ${WIDTH} ${height}` };
        add(add(svg, "svg", box), "polygon", { class: `kado-area kado-side${side}`, points: area });
      }
    }
    for (const { ply } of known.filter(({ turning }) => turning)) {
      const [from, to] = [this.#x(ply - 1), this.#x(ply)];
      add(svg, "path", { class: "kado-turning", d: `M${from} ${PLOT.top - 6}H${to}V${PLOT.bottom}H${from}z` });
      const x = Math.max(PLOT.left + 30, Math.min((from + to) / 2, PLOT.right - 30));
      add(svg, "text", { class: "kado-turning", x, y: 11, "data-ply": ply }).textContent = "turning point";
    }
    add(svg, "path", { class: "kado-cursor", d: `M${this.#x(current)} ${PLOT.top - 6}V${PLOT.bottom + 6}` });
    add(svg, "polyline", { points });
    // Mistakes come last, so that no other point hides one.
    const rank = (/** @type {Value} */ { mark, turning }) => (turning ? 2 : Number(Boolean(mark)));
    for (const value of known.sort((a, b) => rank(a) - rank(b))) this.#drawPoint(value, value.ply);
  }

  /** @param {number} ply */
  #x(ply) {
    return PLOT.left + ((PLOT.right - PLOT.left) * ply) / this.#plies;
  }

  /** @param {number} margin */
  #y(margin) {
    const { low, high } = this.#scale;
    return PLOT.top + ((PLOT.bottom - PLOT.top) * (high - margin)) / (high - low);
  }

  #drawAxes() {
    const { svg } = this;
    const { low, high, step } = this.#scale;
    for (let margin = low; margin <= high; margin += step) {
      add(svg, "path", { class: "kado-axis", d: `M${PLOT.left} ${this.#y(margin)}H${PLOT.right}` });
      add(svg, "text", { x: PLOT.left - 4, y: this.#y(margin) + 4 }).textContent = String(Math.abs(margin));
    }
    for (let ply = 5; ply <= this.#plies; ply += 5) {
      add(svg, "text", { class: "kado-middle", x: this.#x(ply), y: HEIGHT - 4 }).textContent = String(ply);
    }
    MARKS.forEach((mark, side) => {
      const transform = `translate(5 ${side ? PLOT.bottom : PLOT.top}) scale(28)`;
      add(svg, "path", { class: `kado-key kado-side${side}`, d: `M0 0${mark}`, transform });
    });
  }

  /** @param {Value} value @param {number} ply */
  #drawPoint({ margin, proven, mark, turning }, ply) {
    const [cx, cy] = [this.#x(ply), this.#y(margin)];
    const isMistake = mark || turning;
    const point = add(this.svg, "g", isMistake ? { class: "kado-mistake", "data-ply": ply, "data-mark": mark ?? "" } : {});
    add(point, "circle", { class: proven ? "kado-proven" : "", cx, cy, r: isMistake ? MISTAKE_RADIUS : 2.2 });
    if (mark) add(point, "text", { x: cx, y: cy + 3.2 }).textContent = mark;
    const lead = `${margin < 0 ? "second" : "first"} by ${Math.abs(margin).toFixed(proven ? 0 : 1)}`;
    add(point, "title").textContent = `After ${ply} moves: ${lead}${proven ? ", proven" : ""}`;
  }
}
