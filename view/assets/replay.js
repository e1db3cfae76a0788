// <kado-replay>, for the pages that are one file.

import { Board, PASS, cellsOf, drawOutline } from "./board.js";

/**
 * A game to step through. Attributes: `moves` (codes, with passes), `first` and `second` (names),
 * `rules`, `ply`, `better` (a code to outline), and for a setup position `setup` (each side's cells,
 * in JSON) and `to-move`. It sends a `step` event when its ply changes.
 */
export class Replay extends HTMLElement {
  static observedAttributes = ["moves", "first", "second", "rules", "ply", "better"];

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
    board.over.replaceChildren();
    drawOutline(board.over, cellsOf(this.getAttribute("better") || PASS), "kado-better");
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
