// The list of games in a report: it shows the chosen one on the board, and can be filtered.

const list = document.querySelector("select");
const filter = document.querySelector("input#filter");
const replay = document.querySelector("kado-replay");
const note = document.querySelector("#note");

if (list && filter instanceof HTMLInputElement && replay && note) {
  const games = [...list.options];

  /** @param {HTMLOptionElement | undefined} game */
  const show = (game) => {
    if (!game) return;
    game.selected = true;
    replay.removeAttribute("ply");
    for (const name of ["moves", "first", "second", "rules"]) {
      replay.setAttribute(name, game.dataset[name] ?? "");
    }
    note.textContent = game.dataset["note"] ?? "";
  };

  list.addEventListener("change", () => show(list.selectedOptions[0]));
  filter.addEventListener("input", () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    const kept = document.createDocumentFragment();
    for (const game of games) {
      if (words.every((word) => game.text.toLowerCase().includes(word))) kept.append(game);
    }
    list.replaceChildren(kept);
    show(list.options[0]);
  });
  show(games[0]);
}
