// Starts `kado web` and a real Chromium. KADO and CHROMIUM name the programs, if not the usual ones.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @import {BrowserContextOptions, Page} from "playwright-core" */

/** @type {(path: string) => string} */
export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const KADO = process.env.KADO ?? inRepository("target/debug/kado");
export const LAPTOP = { viewport: { width: 1366, height: 768 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath });
}

/** @param {string[]} options of `kado web` */
export async function start(...options) {
  const browser = await launch();
  const server = spawn(KADO, ["web", "--listen", "0", ...options], { stdio: ["ignore", "pipe", "inherit"] });
  const url = String(await once(server.stdout, "data")).split(" ").at(-1).trim();
  /** Errors in the page, and anything that it fetched from elsewhere. @type {string[]} */
  const faults = [];
  return {
    faults,
    /** @param {BrowserContextOptions} device */
    async open(device, address = url) {
      const page = await browser.newPage(device);
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (message) => /Content Security/.test(message.text()) && faults.push(message.text()));
      page.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));
      await page.goto(address);
      await page.locator(".kado-board").waitFor();
      return page;
    },
    async stop() {
      await browser.close();
      server.kill();
    },
  };
}

/**
 * Waits until the person is to move, or the game is over, and tells which.
 * @type {(page: Page) => Promise<boolean>}
 */
export async function myTurn(page) {
  await page.locator("#hint:enabled, #table.over").first().waitFor();
  return page.locator("#hint").isEnabled();
}

/** @type {(page: Page) => Promise<string[]>} */
export const moves = (page) => page.locator("#moves code").allTextContents();

/**
 * Does `action`, and waits for the list of moves to grow.
 * @type {(page: Page, action: () => Promise<void>) => Promise<void>}
 */
export async function placing(page, action) {
  const before = (await moves(page)).length;
  await action();
  await page.locator("#moves button").nth(before).waitFor({ state: "attached" });
}
