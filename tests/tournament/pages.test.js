// The live page and the report, in a real Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { inRepository, KADO, launch } from "../../web/tests/browser.js";

const browser = await launch();
const scratch = mkdtempSync(join(tmpdir(), "kado-"));
const FAULTY = `bash '${inRepository("tests/tournament/fixtures/gtp.sh")}'`;

after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/** @type {(...words: string[]) => string} */
const kado = (...words) => execFileSync(KADO, words, { cwd: scratch, encoding: "utf8", stdio: "pipe" });

/**
 * Opens a page whose script errors fail the test.
 * @type {(t: import("node:test").TestContext, url: string) => Promise<import("playwright-core").Page>}
 */
async function open(t, url) {
  const page = await browser.newPage();
  /** @type {string[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  t.after(() => page.close().then(() => assert.deepEqual(errors, [])));
  await page.goto(url);
  return page;
}

/**
 * Starts a run with a live page, and gives the page and the port of a server's clients.
 * @type {(t: import("node:test").TestContext, ...words: string[]) => Promise<{page: import("playwright-core").Page, port: number}>}
 */
async function watch(t, ...words) {
  const run = spawn(KADO, [...words, "--watch", "0"], { cwd: scratch, stdio: ["ignore", "ignore", "pipe"] });
  const ended = once(run, "exit");
  t.after(() => (run.kill(), ended));
  let log = "";
  run.stderr.on("data", (bytes) => (log += bytes));
  while (!/Watch at \S+\n/.test(log)) {
    await Promise.race([once(run.stderr, "data"), ended.then(() => assert.fail(log))]);
  }
  const port = Number(/Listening on [\d.]+:(\d+)/.exec(log)?.[1]);
  return { page: await open(t, /Watch at (\S+)/.exec(log)[1]), port };
}

/**
 * A client that has said hello. What it writes waits at the server until it is asked to move.
 * @type {(port: number, id: string) => import("node:net").Socket}
 */
function client(port, id) {
  const socket = connect(port, "127.0.0.1").on("error", () => {});
  socket.resume().write(`1${id}`);
  return socket;
}

test("a server's page shows the teams arrive, a move appear and the contest end", async (t) => {
  const teams = ["--teams", "AA=Ada,BB=Bo,CC", "--pairs", "1"];
  const { page, port } = await watch(t, "serve", "--listen", "0", ...teams, "--game-time", "10m", "--out", "live");
  /** @type {(name: string, presence: string) => Promise<void>} */
  const listed = (name, presence) => page.locator("tr", { hasText: name }).getByText(presence).waitFor();
  await page.getByText("Waiting for Ada, Bo, CC.").waitFor();
  const ada = client(port, "AA");
  await listed("Ada", "waiting");
  const bo = client(port, "BB");
  await listed("Bo", "playing");
  await listed("CC", "missing");
  await page.getByText("Ada · 0").waitFor();

  ada.write("56t2");
  await page.getByText("Ada · 5").waitFor();
  const drawn = await page.locator(".kado-side0.kado-last .kado-body").boundingBox();
  assert.ok(drawn.width > 50 && drawn.height > 50, "the piece is on the board");
  const clock = page.locator("time.kado-side1.running");
  await clock.filter({ hasNotText: await clock.textContent() }).waitFor();

  bo.destroy();
  await page.getByText("Game 1, Ada – Bo: Ada wins by forfeit").waitFor();
  for (const name of ["Bo", "CC"]) kado("rule", "live", "withdraw", name, "--reason", "gone home");
  await page.getByText("The run has ended").waitFor();
  ada.destroy();
});

test("a match's page shows its game from the opening on", async (t) => {
  const engines = [`${FAULTY} hang`, `${FAULTY} hang`, "--name", "Ada", "--name", "Bo"];
  const { page } = await watch(t, "match", ...engines, "--concurrency", "1", "--out", "match");
  await page.getByText(/^Ada · [1-9]/).waitFor();
  await page.getByText("0 of 100 games").waitFor();
});

test("the report leads to one engine's losses, and to the evidence for a forfeit", async (t) => {
  // Each name holds the one before, which a filter by text could not tell apart.
  const names = ["bot 1", "bot 1 & 1", "bot 1 & 1 #1"];
  const engines = ["kado gtp --nodes 1", "kado gtp --nodes 2", `${FAULTY} exit`];
  kado("match", ...engines, ...names.flatMap((name) => ["--name", name]), "--games", "6", "--seed", "1", "--out", "out");
  kado("report", "out", "--html", "report.html");
  const games = readFileSync(join(scratch, "out/games.jsonl"), "utf8").trim().split("\n").map((line) => JSON.parse(line));
  const page = await open(t, pathToFileURL(join(scratch, "report.html")).href);

  /** @type {(wanted: (game: any) => boolean) => Promise<void>} */
  async function lists(wanted) {
    const numbers = games.filter(wanted).map((game) => game.game).sort((a, b) => a - b);
    await page.getByText(new RegExp(`^${numbers.length} of 18 games`)).waitFor();
    assert.deepEqual((await page.locator("#games option").allTextContents()).map((text) => parseInt(text)), numbers);
  }
  const loser = (game) => game.winner && game.players[game.winner === "first" ? 1 : 0];
  // One of the two sound engines has lost to the other, unless all six games were drawn.
  const name = names.find((name) => games.some((game) => loser(game) === name));
  const row = page.locator("table").first().locator("tr", { has: page.getByText(name, { exact: true }) });
  await row.locator("a[href$='result=loss']").click();
  await lists((game) => loser(game) === name);

  await page.getByText("show all").click();
  await lists(() => true);
  await page.locator("[name=engine]").selectOption(names[0]);
  await lists((game) => game.players.includes(names[0]));
  await page.locator("[name=opponent]").selectOption(names[2]);
  await lists((game) => game.players.includes(names[0]) && game.players.includes(names[2]));
  const note = await page.locator("#note").textContent();
  assert.match(note, /It began at .*forfeits \(crash\).*referee: "genmove/s);
  assert.doesNotMatch(note, /about to exit/);
});
