// A benchmark: the page's steps in Chromium, against the program's with four lanes and one thread.

import { test } from "node:test";
import { tornado, visit } from "./kit.js";

const ROUNDS = 3;
const NATIVE = ["--threads", 1, "--simd", process.arch === "x64" ? "sse2" : "neon"];

async function secondsInPage([name, ticks]) {
  const { default: init, Scene, World } = await import("/library/tornado.js");
  await init();
  const [world, start] = [new World(Scene.open(name)), performance.now()];
  world.run(ticks);
  return (performance.now() - start) / 1000;
}

test("speed", async (t) => {
  const page = await visit(t, "none", "library/tornado.js");
  for (const [name, ticks] of Object.entries({ town: 1500, arena: 500, suburb: 1000 })) {
    let [native, web] = [Infinity, Infinity];
    for (let round = 0; round < ROUNDS; round++) {
      native = Math.min(native, tornado("run", name, "--ticks", ticks, ...NATIVE).step_seconds);
      web = Math.min(web, await page.evaluate(secondsInPage, [name, ticks]));
    }
    t.diagnostic(`${name}: ${native.toFixed(2)} s native, ${web.toFixed(2)} s in the page, ${(native / web).toFixed(2)} as fast`);
  }
});
