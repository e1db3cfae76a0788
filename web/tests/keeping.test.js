// No game is lost: to a new one, to another tab, or to a fault of the server or the browser.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { launch, serve, visit, visitor } from "./browser.js";
import { COMMENTED, move, moves, myTurn, play, playTurns, sample, save, score, told } from "./player.js";

const OPTIONS = ["--level", "2"];
const [browser, server] = await Promise.all([launch(), serve(OPTIONS)]);
after(() => Promise.all([browser.close(), server.stop()]));

test("every game is in the list until it is deleted", async (t) => {
  const page = await visit(t, browser, server.url);
  const game = await playTurns(page, 1);
  await page.click("#new");
  await page.click("[value=start]");
  await page.locator("#moves:empty").waitFor();
  assert.doesNotMatch(await save(page), /RU\[|\bC\[/);
  await page.setInputFiles("#file", COMMENTED);
  await page.locator("body.over").waitFor();
  await page.reload();
  await page.click("#games");
  await page.locator("#kept li").first().waitFor();
  const [opened, played, ...others] = await page.locator("#kept .game").allTextContents();
  assert.match(opened, /^Zoë <b> – 角.*wins, 77 to 51.*comments\.blksgf$/);
  assert.match(played, /^You – Kado level 2Unfinished, after 2 moves.*\d{4}/);
  assert.deepEqual(others, []);
  await page.locator("#kept .delete").first().click();
  await page.getByText("Delete for good").click();
  await page.locator("#kept li").nth(1).waitFor({ state: "detached" });
  assert.deepEqual(await moves(page), game);
});

test("two tabs agree, and one that is behind overwrites nothing", async (t) => {
  const { context, tab } = await visitor(t, browser, server.url);
  const [first, second] = [await tab(), await tab()];
  await playTurns(first, 1);
  await move(second, 2).waitFor();
  const game = await playTurns(second, 1);
  await move(first, 4).waitFor();
  assert.deepEqual([await moves(first), await first.locator(".fork").count()], [game, 0]);

  await context.addInitScript(() => Object.defineProperty(BroadcastChannel.prototype, "onmessage", { set() {} }));
  const behind = await tab();
  await second.close();
  const longer = await playTurns(first, 1);
  await play(behind, 2);
  await behind.click("#to-game");
  await behind.locator("#to-game").waitFor({ state: "hidden" });
  assert.deepEqual(await moves(behind), longer);
  await first.locator(".fork").waitFor();
});

test("a request that fails during a reload gives a message, and then the game", async (t) => {
  const page = await visit(t, browser, server.url);
  const game = await playTurns(page, 1);
  for (const file of ["**/api/line", "**/session.js", "**/layout.css"]) {
    await page.route(file, (route) => route.abort(), { times: 1 });
    await page.addInitScript(() => {
      const note = () => /Trying again/.test(document.body?.textContent) && sessionStorage.setItem("told", "yes");
      new MutationObserver(note).observe(document, { subtree: true, childList: true });
    });
    await page.reload();
    await page.waitForFunction(() => sessionStorage.told && !/Trying again|Loading…/.test(document.body?.textContent ?? "Loading…"));
    await myTurn(page);
    assert.deepEqual(await moves(page), game, file);
    await page.evaluate(() => sessionStorage.removeItem("told"));
  }
});

test("play goes on by itself when the server has gone or hung on Kado's turn", async (t) => {
  let own = await serve(OPTIONS);
  t.after(() => own.stop());
  const page = await visit(t, browser, own.url);
  await page.route("**/api/move", (route) => own.stop().then(() => route.continue()), { times: 1 });
  await play(page);
  await page.locator("#error", { hasText: "Kado does not answer" }).waitFor();
  await page.click("#undo", { trial: true });
  assert.match(await save(page), /;B\[/);
  own = await serve(OPTIONS, new URL(own.url).port);
  await move(page, 2).waitFor();
  assert.equal(await page.isVisible("#error"), false);

  await page.route("**/api/move", () => {}, { times: 1 });
  assert.equal((await playTurns(page, 1)).length, 4);
});

test("the game that version 0.1.0 kept is carried over, once", async (t) => {
  const page = await visit(t, browser, server.url);
  await page.evaluate((text) => localStorage.setItem("kado.session.1", text), readFileSync(sample("session-1.json"), "utf8"));
  for (let load = 0; load < 2; load++) {
    await page.reload();
    await told(page, "After 3 of 4 moves");
    assert.deepEqual([await score(page), await page.isChecked("#show-control")], [[10, 5], true]);
    assert.equal(await page.textContent("#player1 .who"), "Kado3");
  }
  assert.match(await save(page), /RU\[gpcc\]PB\[You\]PW\[Kado level 3\]\s*;B\[f9,e10,f10,g10,f11\].*;W\[f3,e4,f4,g4,h4\]/s);
  assert.equal(await page.evaluate(() => localStorage.length), 0);
});

test("version 1 of the shelf opens", async (t) => {
  const page = await visit(t, browser, server.url);
  const kept = JSON.parse(readFileSync(sample("shelf-1.json"), "utf8"));
  await page.evaluate(async (game) => {
    const { target } = await new Promise((resolve) => (indexedDB.open("kado").onsuccess = resolve));
    const transaction = target.result.transaction("games", "readwrite");
    transaction.objectStore("games").put(game);
    await new Promise((resolve) => (transaction.oncomplete = resolve));
  }, kept);
  await page.click("#games");
  await page.click(`#kept [value='${kept.id}']`);
  await page.locator("#graph circle").nth(2).waitFor();
  assert.deepEqual([await moves(page), await page.locator(".fork").count()], [kept.line, 1]);
});

test("a browser that keeps nothing says so, and still plays", async (t) => {
  const { context, tab } = await visitor(t, browser, server.url);
  await context.addInitScript(() => (IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); }));
  const page = await tab();
  await page.getByText("will not keep your games").waitFor();
  await page.keyboard.press("Escape");
  assert.equal((await playTurns(page, 2)).length, 4);
});
