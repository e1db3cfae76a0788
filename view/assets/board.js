// Draws Blokus Duo in SVG. A cell is the number 16 y + x, with x and y from 1 to 14.
/* global OUTLINES */

/** @typedef {[number, number]} Offset */

export const PASS = "0000";
/** The letters of the pieces, large ones first. */
export const PIECES = Object.keys(OUTLINES).reverse();
const MARKS = ["m-.13 0a.13.13 0 1 0 .26 0a.13.13 0 1 0-.26 0", "m0-.18l.18.18l-.18.18l-.18-.18z"];

/** @type {(cell: number) => Offset} */
export const place = (cell) => [cell % 16, cell >> 4];

/**
 * The squares of `piece` in the orientation with this digit, from its anchor.
 * @type {(piece: string, orientation: number) => Offset[]}
 */
export function offsets(piece, orientation) {
  return OUTLINES[piece].map(([x, y]) => {
    /** @type {Offset[]} */
    const images = [[x, y], [-x, y], [-y, x], [y, x], [-x, -y], [x, -y], [y, -x], [-y, -x]];
    return images[orientation];
  });
}

/**
 * The cells that a four-character code covers.
 * @type {(code: string) => number[]}
 */
export function cellsOf(code) {
  if (code === PASS) return [];
  const anchor = parseInt(code[1] + code[0], 16);
  return offsets(code[2], Number(code[3])).map(([x, y]) => anchor + 16 * y + x);
}

/**
 * Adds an SVG element to `parent`.
 * @type {(parent: Element, name: string, attributes?: Record<string, string | number>) => SVGElement}
 */
export function add(parent, name, attributes = {}) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  return parent.appendChild(element);
}

/**
 * Draws squares joined to their neighbours, each with its side's mark: a dot or a diamond.
 * @type {(parent: Element, squares: Offset[], side: number, kind?: string) => void}
 */
export function drawSquares(parent, squares, side, kind = "") {
  /** @type {(x: number, y: number) => boolean} */
  const has = (x, y) => squares.some((square) => square[0] === x && square[1] === y);
  const short = 0.74;
  const outline = squares.map(([x, y]) => {
    const [wide, tall] = [has(x + 1, y) ? 1 : short, has(x, y + 1) ? 1 : short];
    const across = has(x + 1, y) && has(x + 1, y + 1) ? tall : short;
    const from = `M${x + 0.13} ${y + 0.13}`;
    return `${from}h${wide}v${across}h-${wide}z${from}h${short}v${tall}h-${short}z`;
  });
  const marks = squares.map(([x, y]) => `M${x + 0.5} ${y + 0.5}${MARKS[side]}`);
  const group = add(parent, "g", { class: `kado-side${side} ${kind}` });
  add(group, "path", { class: "kado-body", d: outline.join("") });
  add(group, "path", { class: "kado-mark", d: marks.join("") });
}

/** The board, drawn into an `<svg>`. A page may draw into `under` and `over`. */
export class Board {
  /** @param {Element} svg */
  constructor(svg) {
    svg.classList.add("kado-board");
    svg.setAttribute("viewBox", "0.4 0.4 14.85 14.85");
    const grid = add(svg, "g", { "aria-hidden": "true" });
    for (let n = 1; n <= 14; n++) {
      add(grid, "text", { x: n + 0.5, y: 0.84 }).textContent = n.toString(16);
      add(grid, "text", { x: 0.72, y: n + 0.6 }).textContent = n.toString(16);
      for (let x = 1; x <= 14; x++) {
        add(grid, "rect", { x: x + 0.04, y: n + 0.04, width: 0.92, height: 0.92, rx: 0.1 });
      }
    }
    this.under = add(svg, "g");
    this.pieces = add(svg, "g");
    this.over = add(svg, "g");
  }

  /**
   * @param {number[][]} squares the cells of each side
   * @param {number[]} last the cells of the last piece placed
   * @param {number[]} starts the start cell of each side
   */
  draw(squares, last = [], starts = []) {
    this.pieces.replaceChildren();
    squares.forEach((cells, side) => {
      if (cells.length === 0 && side in starts) {
        drawSquares(this.pieces, [place(starts[side])], side, "kado-start");
      }
      drawSquares(this.pieces, cells.filter((cell) => !last.includes(cell)).map(place), side);
      const newest = cells.filter((cell) => last.includes(cell));
      drawSquares(this.pieces, newest.map(place), side, "kado-last");
    });
  }
}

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

/**
 * A game to step through. Attributes: `moves` (codes, with passes), `first` and `second` (names),
 * `rules`, `ply`, and for a setup position `setup` (each side's cells, in JSON) and `to-move`.
 * It sends a `step` event when its ply changes.
 */
export class Replay extends HTMLElement {
  static observedAttributes = ["moves", "first", "second", "rules", "ply"];

  /** @type {{board: Board, slider: HTMLInputElement, labels: NodeListOf<Element>} | undefined} */
  #parts;

  get moves() {
    return (this.getAttribute("moves") ?? "").split(" ").filter(Boolean);
  }

  get ply() {
    return Math.min(Number(this.getAttribute("ply") ?? Infinity), this.moves.length);
  }

  set ply(ply) {
    this.setAttribute("ply", String(Math.max(0, Math.min(ply, this.moves.length))));
    this.dispatchEvent(new Event("step"));
  }

  connectedCallback() {
    this.innerHTML = `<p><span class="kado-side0"></span><span></span><span class="kado-side1"></span></p>
      <svg role="img" aria-label="The board"></svg>
      <p><button type="button" aria-label="Previous move">‹</button>
      <input type="range" min="0" aria-label="Move"><button type="button" aria-label="Next move">›</button></p>`;
    const [slider] = this.querySelectorAll("input");
    const [back, forward] = this.querySelectorAll("button");
    slider.addEventListener("input", () => (this.ply = slider.valueAsNumber));
    back.addEventListener("click", () => (this.ply -= 1));
    forward.addEventListener("click", () => (this.ply += 1));
    this.#parts = { board: new Board(this.children[1]), slider, labels: this.querySelectorAll("span") };
    this.#draw();
  }

  /** @param {string} name */
  attributeChangedCallback(name) {
    if (name === "moves" && this.#parts) this.removeAttribute("ply");
    this.#draw();
  }

  #draw() {
    if (!this.#parts) return;
    const { board, slider, labels } = this.#parts;
    const played = this.moves.slice(0, this.ply);
    /** @type {number[][]} */
    const squares = JSON.parse(this.getAttribute("setup") ?? "[[], []]");
    const opener = this.getAttribute("to-move") === "second" ? 1 : 0;
    const bonus = [0, 0];
    /** @type {number[]} */
    let last = [];
    played.forEach((code, i) => {
      if (code === PASS) return;
      const side = (opener + i) % 2;
      last = cellsOf(code);
      if (squares[side].push(...last) === 89 && (this.getAttribute("rules") ?? "gpcc") !== "gpcc") {
        bonus[side] = last.length === 1 ? 20 : 15;
      }
    });
    board.draw(squares, last);
    ["first", "second"].forEach((order, side) => {
      const score = squares[side].length + bonus[side];
      labels[2 * side].textContent = `${this.getAttribute(order) ?? order} · ${score}`;
    });
    labels[1].textContent = played.length ? `${played.length}. ${played.at(-1)}` : "";
    slider.max = String(this.moves.length);
    slider.value = String(played.length);
  }
}

customElements.define("kado-replay", Replay);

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
