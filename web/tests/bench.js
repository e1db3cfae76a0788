// Prints the speed of `kado bench` in Chromium beside the native AVX2 kernel's, both in CPU time and
// as the best of several alternating runs: `KADO=target/release/kado node web/tests/bench.js`.

import { spawnSync } from "node:child_process";
import { KADO, host, launch, loadBench } from "./browser.js";

const RUNS = 3;

const [browser, site] = await Promise.all([launch(), host()]);
const page = await browser.newPage();
await page.goto(site.url);
const bench = await loadBench(page);
const devTools = await page.context().newCDPSession(page);
await devTools.send("Performance.enable", { timeDomain: "threadTicks" });
const clock = async () => (await devTools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime").value;

async function inChromium() {
  const began = await clock();
  const nodes = await bench();
  return { kernel: "simd128", nodes, seconds: (await clock()) - began };
}

function natively() {
  const env = { ...process.env, KADO_SIMD: "avx2", TIMEFORMAT: "%U %S" };
  const { stdout, stderr } = spawnSync("bash", ["-c", 'time "$0" bench --json', KADO], { env, encoding: "utf8" });
  const { simd, nodes } = JSON.parse(stdout);
  return { kernel: simd, nodes, seconds: stderr.split(" ").reduce((sum, time) => sum + Number(time), 0) };
}

const runs = [[], []];
for (let run = 0; run < RUNS; run++) {
  runs[0].push(natively());
  runs[1].push(await inChromium());
}
const [native, wasm] = runs.map((all) => all.sort((a, b) => a.seconds - b.seconds)[0]);
for (const { kernel, nodes, seconds } of [native, wasm]) {
  console.log(`${kernel}: ${nodes} nodes in ${seconds.toFixed(2)} s, ${Math.round(nodes / seconds)} a second`);
}
console.log(`Chromium ${browser.version()} runs at ${Math.round((100 * native.seconds) / wasm.seconds)}% of the native speed`);
await browser.close();
site.stop();
