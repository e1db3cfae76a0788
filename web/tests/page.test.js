import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import { KADO, LAPTOP, PHONE, inRepository, moves, myTurn, placing, start } from "./browser.js";

/** @import {Page} from "playwright-core" */

const site = await start("--level", "2", "--seed", "1");
after(() => site.stop());
afterEach(() => assert.deepEqual(site.faults, []));

/** @type {(name: string) => string} */
const sample = (name) => inRepository(`rules/tests/records/${name}`);

/** @type {(page: Page) => Promise<number[]>} */
const score = async (page) => (await page.locator(".seat output").allTextContents()).map(Number);

/**
 * Where a cell is on the screen.
 * @type {(page: Page, x: number, y: number) => Promise<[number, number]>}
 */
async function spot(page, x, y) {
  const box = await page.locator("#board rect").nth(14 * (y - 1) + x - 1).boundingBox();
  return [box.x + box.width / 2, box.y + box.height / 2];
}

/** @type {(page: Page) => Promise<string>} */
async function save(page) {
  await page.click("#save");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("[value=blksgf]")]);
  return readFileSync(await download.path(), "utf8");
}

test("a game is played to its end by keyboard, with a reload in the middle", async () => {
  const page = await site.open(LAPTOP);
  for (let turn = 1; await myTurn(page); turn++) {
    if (turn === 4) {
      const before = await moves(page);
      await page.reload();
      await myTurn(page);
      assert.deepEqual([before.length, await moves(page)], [6, before]);
    }
    await page.keyboard.press("n");
    await placing(page, () => page.keyboard.press("Enter"));
  }
  assert.match(await page.textContent("#status"), /win|draw/);
  const saved = JSON.parse(execFileSync(KADO, ["show", "-", "--json"], { input: await save(page) }));
  assert.deepEqual([saved.finished, saved.score], [true, await score(page)]);
  await page.close();
});

test("a piece is turned, flipped and placed by mouse, and taken back", async () => {
  const page = await site.open(LAPTOP);
  await page.click("#player0 [data-piece=k]");
  assert.ok((await page.locator(".fits").count()) > 5);
  await page.mouse.click(...(await spot(page, 12, 3)));
  assert.match(await page.textContent("#status"), /does not fit/);
  await page.mouse.wheel(0, 100);
  await page.mouse.click(...(await spot(page, 12, 3)), { button: "right" });
  await placing(page, async () => page.mouse.click(...(await spot(page, 5, 5))));
  assert.equal((await moves(page))[0], "55k3");
  await myTurn(page);
  await page.click("#undo");
  await page.locator("#moves:empty").waitFor();
  await page.click("#hint");
  await placing(page, () => page.click("#place"));
  await page.close();
});

test("a phone plays second from the other start cell, by touch", async () => {
  const page = await site.open(PHONE);
  await page.tap("#new");
  await page.selectOption("[name=side]", "1");
  await page.selectOption("[name=start]", "aa");
  await placing(page, () => page.tap("[value=start]"));
  await page.tap("#player1 [data-piece=c]");
  await page.tap("#turn");
  await page.touchscreen.tap(...(await spot(page, 12, 2)));
  await page.touchscreen.tap(...(await spot(page, 6, 5)));
  await placing(page, async () => page.touchscreen.tap(...(await spot(page, 6, 5))));
  assert.equal((await moves(page))[1], "65c2");
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), PHONE.viewport.width);
  await page.close();
});

test("a record is opened, stepped through and studied, and a bad one loses nothing", async () => {
  const page = await site.open(LAPTOP);
  await page.setInputFiles("#file", sample("comments.blksgf"));
  await page.locator("#table.over").waitFor();
  assert.equal(await page.textContent("#status"), "Zoë <b> wins, 77 to 51");
  await page.setInputFiles("#file", sample("bad-typo.txt"));
  await page.getByText(/line 7: "b7z5"/).waitFor();
  await page.locator("#moves button").nth(23).click();
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual(await score(page), [59, 49]);
  await page.check("#show-control");
  await page.check("#show-best");
  await page.locator("#best mark", { hasText: "proven" }).first().waitFor();
  await page.locator("#graph circle").nth(12).waitFor();
  assert.ok((await page.locator(".control").count()) > 0);
  assert.match(await save(page), /PB\[Zoë <b>\].*C\[not a move/);

  const buffer = Buffer.from("65u0 a9u0\n9au0 56u0 87t0");
  await page.setInputFiles("#file", { name: "two.txt", mimeType: "text/plain", buffer });
  await page.fill("[name=game]", "2");
  await page.keyboard.press("Enter");
  await page.locator("#moves", { hasText: "87t0" }).waitFor();
  await page.close();
});

test("the page of a review draws its board and its graph", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "kado-"));
  context.after(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "review.html");
  execFileSync(KADO, ["review", sample("comments.blksgf"), "--nodes", "1000", "--html", file]);
  const page = await site.open(LAPTOP, pathToFileURL(file).href);
  assert.equal(await page.locator(".kado-graph circle").count(), 36);
  await page.click("[data-ply='35']");
  assert.deepEqual(await page.locator("kado-replay span").allTextContents(), ["Zoë <b> · 77", "35. d5d0", "角 · 51"]);
  await page.close();
});
