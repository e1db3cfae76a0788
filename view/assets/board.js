// Draws Blokus Duo in SVG. A cell is the number 16 y + x, with x and y from 1 to 14.

/** @typedef {[number, number]} Offset */

/**
 * Each piece's squares in orientation 0, from its anchor. A test in `page.rs` holds them to the rules.
 * @type {Record<string, Offset[]>}
 */
const OUTLINES = {
  a: [[0, 0]],
  b: [[0, 0], [0, 1]],
  c: [[0, 0], [0, -1], [0, 1]],
  d: [[0, 0], [0, -1], [1, 0]],
  e: [[0, 0], [0, -1], [0, 1], [0, 2]],
  f: [[0, 0], [0, -1], [0, 1], [-1, 1]],
  g: [[0, 0], [0, -1], [1, 0], [0, 1]],
  h: [[0, 0], [1, 0], [0, 1], [1, 1]],
  i: [[0, 0], [-1, 0], [0, 1], [1, 1]],
  j: [[0, 0], [0, -1], [0, 1], [0, -2], [0, 2]],
  k: [[0, 0], [0, -1], [0, 1], [0, -2], [-1, 1]],
  l: [[0, 0], [0, -1], [-1, 0], [0, -2], [-1, 1]],
  m: [[0, 0], [0, -1], [0, 1], [-1, 0], [-1, 1]],
  n: [[0, 0], [0, -1], [0, 1], [-1, -1], [-1, 1]],
  o: [[0, 0], [0, -1], [0, 1], [1, 0], [0, 2]],
  p: [[0, 0], [0, -1], [0, 1], [-1, 1], [1, 1]],
  q: [[0, 0], [0, -1], [1, 0], [0, -2], [2, 0]],
  r: [[0, 0], [0, -1], [1, 0], [-1, -1], [1, 1]],
  s: [[0, 0], [-1, 0], [1, 0], [-1, -1], [1, 1]],
  t: [[0, 0], [-1, 0], [1, 0], [0, 1], [-1, -1]],
  u: [[0, 0], [0, -1], [0, 1], [-1, 0], [1, 0]],
};

export const PASS = "0000";
/** The letters of the pieces, large ones first. */
export const PIECES = Object.keys(OUTLINES).reverse();
/** A dot for the first side and a diamond for the second, as paths from the centre of a cell. */
export const MARKS = ["m-.13 0a.13.13 0 1 0 .26 0a.13.13 0 1 0-.26 0", "m0-.18l.18.18l-.18.18l-.18-.18z"];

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

/**
 * Draws a line around cells, and lets a style sheet fill them, so that what lies there stays in sight.
 * @type {(parent: Element, cells: number[], kind: string) => void}
 */
export function drawOutline(parent, cells, kind) {
  const group = add(parent, "g", { class: kind });
  add(group, "path", { stroke: "none", d: cells.map((cell) => `M${place(cell)}h1v1h-1z`).join("") });
  /** For each side of a cell, the step to the neighbour there, and the edge from the top left. */
  const sides = /** @type {const} */ ([[-16, "h1"], [-1, "v1"], [16, "m0 1h1"], [1, "m1 0v1"]]);
  const edges = cells.flatMap((cell) => sides.map(([step, edge]) => (cells.includes(cell + step) ? "" : `M${place(cell)}${edge}`)));
  add(group, "path", { fill: "none", d: edges.join("") });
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
