import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { target, tornado } from "./kit.js";

const library = await import(`${target}page/library/tornado.js`);
const { initSync, Scene, World } = library;
initSync({ module: readFileSync(`${target}page/library/tornado_bg.wasm`) });

for (const name of ["town", "mixed", "hills", "riverside"]) {
  test(`${name} gives the command line's hash and damage, through a snapshot`, () => {
    const first = new World(Scene.open(name));
    first.run(250);
    const [world, wanted] = [World.fromSnapshot(first.snapshot()), tornado("run", name, "--ticks", 500)];
    world.run(250);
    assert.equal(world.hash, wanted.hash);
    assert.equal(world.damage().length, wanted.building_count);
  });
}

test("the library exports our own API alone", () => {
  assert.deepEqual(Object.keys(library), ["Feed", "Files", "Scene", "World", "default", "initSync"]);
});

test("bad input throws, and the world goes on", () => {
  const world = new World(Scene.open("cottage"));
  assert.throws(() => Scene.open("nowhere"), /nowhere/);
  assert.throws(() => world.run(-1), /whole number/);
  assert.throws(() => world.set("gravty", "1"), /gravty/);
  assert.throws(() => World.fromSnapshot(new Uint8Array(9)), /snapshot/);
  world.run(300);
  assert.equal(world.hash, tornado("run", "cottage", "--ticks", 300).hash);
  assert.ok(world.breaks().every((it) => it.cause && it.tick <= 300) && world.breaks().length > 0);
});

test("the page's download is under 8 MB compressed", (t) => {
  const files = readdirSync(`${target}page`, { withFileTypes: true }).filter((it) => it.isFile());
  const bytes = files.reduce((sum, it) => sum + gzipSync(readFileSync(`${target}page/${it.name}`)).length, 0);
  t.diagnostic(`${bytes} bytes`);
  assert.ok(bytes < 8e6);
});
