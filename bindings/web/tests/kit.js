// Serves the built page to headless Chromium, and drives it as a visitor would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";
import sirv from "sirv";

export const target = fileURLToPath(new URL("../../../target/", import.meta.url));
const shots = `${target}page-shots/`;
mkdirSync(shots, { recursive: true });

export const FLAGS = {
  "WebGL 2": ["--enable-unsafe-swiftshader"],
  WebGPU: [
    ...["--enable-unsafe-swiftshader", "--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"],
    // Without these the device is lost as soon as it draws on a canvas.
    ...["--use-angle=swiftshader", "--enable-features=Vulkan", "--use-vulkan=swiftshader"],
  ],
  none: ["--disable-gpu", "--disable-software-rasterizer"],
};

const server = createServer(sirv(`${target}page`, { dev: true })).listen(0, "localhost");
await new Promise((resolve) => server.on("listening", resolve));
export const site = `http://localhost:${server.address().port}/`;
after(() => server.close());

export function tornado(...words) {
  return JSON.parse(execFileSync(`${target}release/tornado`, [...words.map(String), "--json"], { stdio: "pipe" }));
}

/** The test fails if the page throws, the graphics complain, or anything is asked of another site. */
export async function visit(t, graphics, address, options = {}) {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: FLAGS[graphics] });
  const [page, faults] = [await browser.newPage({ viewport: { width: 960, height: 540 }, ...options }), []];
  t.after(async () => {
    await browser.close();
    assert.deepEqual(faults, []);
  });
  page.setDefaultTimeout(60_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => /GL_INVALID|\[Invalid |Security Policy/.test(line.text()) && faults.push(line.text()));
  page.context().on("request", (it) => it.url().includes(site) || faults.push(it.url()));
  await page.goto(site + address);
  return page;
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const list = (page, name) => page.getByRole("combobox", { name });
export const message = (page, hasText) => page.getByRole("alert").filter({ hasText }).waitFor();
export const tick = async (page) => Number(await page.locator("#clock").getAttribute("data-tick"));

/** Waits until it has played so many more ticks. */
export async function play(page, ticks) {
  await page.locator("#busy").waitFor({ state: "hidden" });
  const goal = (await tick(page)) + ticks;
  await page.waitForFunction((goal) => document.querySelector("#clock").dataset.tick >= goal, goal);
}

/** Waits until it stands still, at a tick if one is given. */
export async function still(page, at) {
  const clock = page.locator(`#clock[data-hash]:not([data-hash=""])${at === undefined ? "" : `[data-tick="${at}"]`}`);
  return { hash: await clock.getAttribute("data-hash"), ticks: await tick(page) };
}

/** Returns the downloaded file's path. */
export async function download(page, name) {
  await button(page, "Open and save").click();
  const [file] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  await file.saveAs(shots + file.suggestedFilename());
  return shots + file.suggestedFilename();
}

export async function screenshot(page, name) {
  // The status comes as a frame is sent, and software takes a while to draw that.
  await page.waitForTimeout(1500);
  await page.screenshot({ path: `${shots}${name}.png` });
  return read(`${shots}${name}.png`);
}

export const read = (path) => PNG.sync.read(readFileSync(path));

/** The places of the pixels whose red, green and blue pass a test. */
export function pixels({ data, width, height }, passes) {
  const all = Array.from({ length: width * height }, (_, at) => ({ x: at % width, y: Math.floor(at / width) }));
  return all.filter((_, at) => passes(...data.subarray(4 * at, 4 * at + 3)));
}

export const isGrass = (red, green, blue) => green > red + 4 && green > blue + 12;
