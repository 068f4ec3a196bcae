import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import * as kit from "./kit.js";

const { button, list, message, play, still, tornado, visit } = kit;
const hashOf = (scene, ticks) => tornado("run", scene, "--ticks", ticks).hash;
const linkOf = (text) => `#take=${deflateSync(text).toString("base64url")}`;
const LED = /set = "tornado.0.path.centre"/;
const TENT = "v 0 0 0\nv 4 0 0\nv 0 0 4\nv 1 3 1\nf 1 2 3\nf 1 2 4\nf 2 3 4\nf 3 1 4\n";

function pick(page, name, text, label = "Files to open") {
  return page.getByLabel(label).setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
}

async function knob(page, name) {
  const picture = await kit.screenshot(page, name);
  const orange = kit.pixels(picture, (red, green, blue) => red > 225 && green > 140 && green < 190 && blue < 100);
  const { height } = await page.locator("canvas").boundingBox();
  const inView = orange.filter(({ y }) => y < height);
  assert.ok(inView.length > 300, "the knob is shown");
  const median = (axis) => inView.map((pixel) => pixel[axis]).sort((a, b) => a - b)[inView.length >> 1];
  return { x: median("x"), y: median("y") };
}

async function checkPanels(page, name) {
  await button(page, "Panels").click();
  await page.locator("header").waitFor({ state: "hidden" });
  const { width, height } = await page.locator("canvas").boundingBox();
  for (let tries = 0; ; tries++) {
    const dark = kit.pixels(await kit.screenshot(page, name), (red, green, blue) => red < 26 && green < 30 && blue < 36);
    if (dark.filter(({ y }) => y > height / 2 && y < height).length > 0.1 * width * height) return;
    assert.ok(tries < 20, "panels are drawn");
  }
}

/** Pauses, and returns its take, which the command line must play to the same hash. */
async function checkedTake(page) {
  await button(page, "Pause").click();
  const [{ hash, ticks }, take] = [await still(page), await kit.download(page, "Download the take")];
  assert.equal(hashOf(take, ticks), hash);
  return { hash, ticks, text: readFileSync(take, "utf8") };
}

for (const graphics of ["WebGL 2", "WebGPU"]) {
  test(`${graphics}: scenes of both versions are drawn, and give the command line's hash`, async (t) => {
    const page = await visit(t, graphics, "");
    await play(page, 5);
    assert.equal(await page.locator("body").getAttribute("data-graphics"), graphics);
    assert.doesNotMatch(await page.locator("#clock").textContent(), / 0 broken/, "the storm is under way");
    await kit.screenshot(page, `${graphics} first`);
    for (const [scene, tick] of Object.entries({ town: 400, arena: 300, suburb: 600 })) {
      await page.goto(`${kit.site}#scene=${scene}&tick=${tick}`);
      assert.equal((await still(page, tick)).hash, hashOf(scene, tick), scene);
      await kit.screenshot(page, `${graphics} ${scene}`);
    }
    const picture = kit.read(await kit.download(page, "Download a picture"));
    assert.ok(kit.pixels(picture, kit.isGrass).length > 0.05 * picture.width * picture.height);
    await checkPanels(page, `${graphics} panels`);
  });

  test(`${graphics}: after its graphics are lost it carries on from the same state`, async (t) => {
    const page = await visit(t, graphics, "#scene=cottage&tick=250");
    await still(page, 250);
    const session = await page.context().browser().newBrowserCDPSession();
    await session.send("Browser.crashGpuProcess");
    await list(page, "Camera").selectOption("Orbit");
    await message(page, "graphics were lost");
    await page.locator("#busy").waitFor({ state: "hidden" });
    assert.equal((await still(page, 250)).hash, hashOf("cottage", 250));
    await kit.screenshot(page, `${graphics} restored`);
  });
}

test("a dragged and rated tornado is replayed to the bit by its link", async (t) => {
  const page = await visit(t, "WebGL 2", "#scene=suburb&tick=300");
  await still(page, 300);
  const { x, y } = await knob(page, "before the drag");
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 120, y + 20, { steps: 4 });
  await page.keyboard.press("Space");
  await play(page, 10);
  await page.mouse.up();
  await list(page, "Rating").selectOption("EF4");
  await play(page, 20);
  const { hash, ticks, text } = await checkedTake(page);
  assert.match(text, LED);
  assert.match(text, /ef = 4|"tornado.0.ef"/);
  const table = readFileSync(await kit.download(page, "Download the damage table"), "utf8");
  assert.match(table, /^first_bar,kind,[^]*,house,/);
  await button(page, "Open and save").click();
  await button(page, "Copy a link to this take").click();
  await message(page, "The link is");
  await page.reload();
  assert.equal((await still(page, ticks)).hash, hash);
});

test("on a phone it fits, and a finger leads the tornado", async (t) => {
  const phone = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };
  const page = await visit(t, "WebGL 2", "#scene=suburb&tick=450", phone);
  await still(page, 450);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
  const [{ x, y }, session] = [await knob(page, "phone"), await page.context().newCDPSession(page)];
  for (const [type, touchPoints] of [["touchStart", [{ x, y }]], ["touchMove", [{ x: x + 60, y }]], ["touchEnd", []]]) {
    await session.send("Input.dispatchTouchEvent", { type, touchPoints });
    // A quicker swipe is a fling, which the next tap would only stop.
    await page.waitForTimeout(400);
  }
  await button(page, "Play").tap();
  await play(page, 10);
  assert.match((await checkedTake(page)).text, LED);
  await checkPanels(page, "phone panels");
});

test("keys lead it, bodies drop, and sound plays only on request", async (t) => {
  const page = await visit(t, "WebGL 2", "#scene=arena");
  await page.evaluate(() => {
    AudioBufferSourceNode.prototype.start = function () {
      window.isHeard ||= this.buffer.getChannelData(1).some((sample) => Math.abs(sample) > 0.001);
    };
  });
  await play(page, 5);
  await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowLeft");
  await button(page, "Drop bodies").press("Enter");
  await play(page, 5);
  assert.equal(await page.evaluate(() => window.isHeard), undefined);
  await button(page, "Sound").click();
  await page.waitForFunction(() => window.isHeard);
  const { text } = await checkedTake(page);
  assert.match(text, LED);
  assert.match(text, /set = "bodies.0.times/);
});

test("a model, a map, a track and a scene open", async (t) => {
  const page = await visit(t, "WebGL 2", "#scene=cottage");
  const corners = [[0, 0], [2e-4, 0], [2e-4, 1e-4], [0, 1e-4], [0, 0]].map(([x, y]) => [x - 97, y + 35]);
  const geometry = { type: "Polygon", coordinates: [corners] };
  const files = {
    "tent.obj": TENT,
    "home.geojson": JSON.stringify({ type: "Feature", properties: { building: "house" }, geometry }),
    "storms.csv": "om,yr,mo,dy,mag,slat,slon,elat,elon,len,wid\n7,2011,5,22,3,37.05,-94.57,37.06,-94.55,1.3,200\n",
    "mine.toml": "version = 2\n[[structure]]\nkind = 'house'\n",
  };
  for (const [name, text] of Object.entries(files)) {
    await play(page, 3);
    await pick(page, name, text);
    await page.waitForFunction((name) => document.title.startsWith(name), name);
    await kit.screenshot(page, name);
  }
});

test("a placed model joins the scene that is open", async (t) => {
  const page = await visit(t, "WebGL 2", "#scene=cottage&tick=50");
  await still(page, 50);
  await pick(page, "tent.obj", TENT, "Model to place");
  const take = async () => readFileSync(await kit.download(page, "Download the take"), "utf8");
  for (let tries = 0; !/kind = "house"[^]*tent\.obj/.test(await take()); tries++) assert.ok(tries < 10, "it is placed");
  await still(page, 50);
  await kit.screenshot(page, "placed");
});

test("damaged and oversized links and files get a message, and the page goes on", async (t) => {
  const page = await visit(t, "WebGL 2", linkOf("version = 2\n").slice(0, -3));
  await message(page, "link is damaged");
  await play(page, 3);
  await list(page, "Scene").selectOption("Cottage");
  const links = {
    "too large": linkOf(" ".repeat(50 << 20)),
    "too long": `#take=${"A".repeat(600_000)}`,
    "whole number": "#scene=town&tick=-1",
    "<b>": "#scene=<b>",
    gravty: linkOf("version = 2\ngravty = 1\n"),
    memory: linkOf("version = 1\n[[structure]]\nkind = 'city'\nbars = 100000000\n"),
  };
  for (const [words, link] of Object.entries(links)) {
    await page.evaluate((link) => (location.hash = link), link);
    await message(page, words);
    await play(page, 3);
  }
  await pick(page, "broken.glb", "glTF, but no more");
  await message(page, "broken.glb");
  await play(page, 3);
  assert.equal(await list(page, "Scene").inputValue(), "cottage");
});

test("a long build shows progress, and can be cancelled", async (t) => {
  const page = await visit(t, "WebGL 2", "#scene=cottage");
  await play(page, 3);
  await page.goto(kit.site + linkOf("version = 1\n[[structure]]\nkind = 'city'\nbars = 8000000\n"));
  await page.waitForFunction(() => document.querySelector("progress").value > 0 && !window.cancel.hidden);
  await button(page, "Cancel").click();
  await play(page, 3);
  assert.equal(await list(page, "Scene").inputValue(), "cottage");
});

test("a browser with no graphics is told so", async (t) => {
  const page = await visit(t, "none", "");
  await message(page, "neither WebGPU nor WebGL 2");
  await kit.screenshot(page, "no graphics");
});

test("the three.js example draws a house", async (t) => {
  const page = await visit(t, "WebGL 2", "example/");
  await page.waitForFunction(() => /Tick \d\d/.test(document.title));
  const picture = await kit.screenshot(page, "three.js");
  assert.ok(kit.pixels(picture, (red, green) => red > green + 3).length > 2000);
});
