import { test } from "node:test";
import { launchFirefox, serve, visit } from "./browser.js";
import { playWholeGame } from "./player.js";

test("a whole game in Firefox", async (t) => {
  const server = await serve(["--level", "3", "--nodes", "2000"]);
  t.after(server.stop);
  const browser = await launchFirefox();
  try {
    await playWholeGame(await visit(t, browser, server.url));
  } finally {
    t.after(() => browser.close());
  }
});
