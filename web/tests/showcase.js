// Plays some moves from hints, prints how long each hint took to appear, and takes the manual's
// screenshots: `node web/tests/showcase.js FOLDER`.

import { join } from "node:path";
import { LAPTOP, PHONE, moves, myTurn, placing, start } from "./browser.js";

const TURNS = 7;

const site = await start("--level", "6", "--seed", "3");
for (const [name, device] of Object.entries({ laptop: LAPTOP, phone: { ...PHONE, deviceScaleFactor: 2 } })) {
  const page = await site.open(device);
  const times = [];
  while ((await myTurn(page)) && times.length < TURNS) {
    await page.locator("#graph circle").nth((await moves(page)).length).waitFor({ state: "attached" });
    times.push(Math.round(await page.evaluate(timeHint)));
    await placing(page, () => page.click("#place"));
  }
  console.log(`${name}: hints appeared after ${times.join(", ")} ms`);
  await page.check("#show-best");
  await page.waitForTimeout(3500);
  await page.locator("#best button").first().click();
  await page.evaluate("scrollTo(0, 0)");
  await page.mouse.move(0, 0);
  await page.screenshot({ path: join(process.argv[2], `web-${name}.png`) });
  await page.close();
}
await site.stop();

/** Runs in the page. @returns {Promise<number>} milliseconds from the click to the frame that shows the hint */
async function timeHint() {
  const began = performance.now();
  document.getElementById("hint").click();
  while (!document.querySelector(".held")) await new Promise(requestAnimationFrame);
  return performance.now() - began;
}
