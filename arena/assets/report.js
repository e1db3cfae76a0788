// The games of a report: the filters in the page's address choose which are listed, and the one
// that is selected is on the board.

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * How a game went for the side that moves `first` or `second`, in the result filter's words.
 * @type {(game: DOMStringMap, side: string) => string[]}
 */
function results(game, side) {
  if ("setAside" in game) return ["set-aside"];
  if (!game.winner) return ["draw"];
  if (game.winner === side) return ["win"];
  return "forfeit" in game ? ["loss", "forfeit"] : ["loss"];
}

/** @type {(game: DOMStringMap, filters: URLSearchParams) => boolean} */
function passes(game, filters) {
  /** @type {(name: string, ...values: (string | undefined)[]) => boolean} */
  const allows = (name, ...values) => !filters.get(name) || values.includes(filters.get(name) ?? "");
  /** @type {(side: string, other: string) => boolean} */
  const from = (side, other) =>
    allows("engine", game[side]) && allows("opponent", game[other]) && allows("result", ...results(game, side));
  return allows("game", game.game) && (from("first", "second") || from("second", "first"));
}

/** @type {(seconds: number) => string} */
const timeText = (seconds) => (seconds < 1 ? `${(seconds * 1000).toFixed(1)} ms` : `${seconds.toFixed(2)} s`);

function start() {
  const list = /** @type {HTMLSelectElement} */ (byId("games"));
  const form = /** @type {HTMLFormElement} */ (byId("filters"));
  const replay = /** @type {HTMLElement & {ply: number}} */ (document.querySelector("kado-replay"));
  const games = [...list.options];

  /** A bar for each move, as tall as its time. @param {number[]} times */
  function showTimes(times) {
    const longest = Math.max(0, ...times);
    const bars = times.map((time, index) => {
      const bar = document.createElement("button");
      bar.className = `kado-side${index % 2}`;
      bar.title = `Move ${index + 1} took ${timeText(time)}`;
      bar.style.setProperty("--share", `${(100 * time) / longest}%`);
      bar.addEventListener("click", () => (replay.ply = index + 1));
      return bar;
    });
    byId("times").replaceChildren(...(longest > 0 ? bars : []));
    byId("time").dataset.longest = timeText(longest);
    markMove();
  }

  function markMove() {
    const bars = [...byId("times").querySelectorAll("button")];
    bars.forEach((bar, index) => (bar.ariaCurrent = String(index + 1 === replay.ply)));
    const bar = bars[replay.ply - 1];
    byId("time").textContent = bar ? `${bar.title}; the slowest took ${byId("time").dataset.longest}.` : "";
  }

  /** @param {HTMLOptionElement | undefined} option */
  function show(option) {
    if (option) option.selected = true;
    const game = option?.dataset ?? {};
    replay.style.visibility = option ? "" : "hidden";
    replay.removeAttribute("ply");
    for (const name of ["moves", "first", "second", "rules"]) replay.setAttribute(name, game[name] ?? "");
    byId("note").textContent = game.note ?? "";
    showTimes(game.times ? game.times.split(" ").map(Number) : []);
  }

  function filter() {
    const filters = new URLSearchParams(location.hash.slice(1));
    for (const menu of form.querySelectorAll("select")) menu.value = filters.get(menu.name) ?? "";
    const kept = document.createDocumentFragment();
    for (const game of games) if (passes(game.dataset, filters)) kept.append(game);
    list.replaceChildren(kept);
    byId("count").textContent = `${list.length} of ${games.length} games`;
    if (list.length < games.length) {
      byId("count").append(" · ", Object.assign(document.createElement("a"), { href: "#all", textContent: "show all" }));
    }
    show(list.options[0]);
  }

  const scroll = () => byId("games-heading").scrollIntoView();
  list.addEventListener("change", () => show(list.selectedOptions[0]));
  replay.addEventListener("step", markMove);
  form.addEventListener("change", () => {
    const chosen = [...form.querySelectorAll("select")].filter((menu) => menu.value);
    // An empty fragment would scroll to the top.
    location.hash = String(new URLSearchParams(chosen.map((menu) => [menu.name, menu.value]))) || "all";
  });
  addEventListener("hashchange", filter);
  document.addEventListener("click", ({ target }) => target instanceof HTMLAnchorElement && scroll());
  filter();
  if (location.hash) scroll();
}

if (document.getElementById("games")) start();
