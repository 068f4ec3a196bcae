// What the HTML shows.

import type { Status } from "./messages.js";

const TICKS_PER_SECOND = 50;

export function find<T extends HTMLElement = HTMLElement>(selector: string): T {
  return document.querySelector(selector) as T;
}

/** A screen reader would announce even text that has not changed. */
function write(selector: string, text: string): void {
  if (find(selector).textContent !== text) find(selector).textContent = text;
}

export function say(text: string, isError = false): void {
  find("#message").hidden = !text;
  find("#message").classList.toggle("error", isError);
  write("#message p", text);
}

/** With nothing being done, the bar is hidden. With no share, its end is unknown. */
export function showProgress(doing: string | null, share?: number): void {
  find("#busy").hidden = doing === null;
  write("#doing", doing ?? "");
  if (share === undefined) find("progress").removeAttribute("value");
  else find<HTMLProgressElement>("progress").value = share;
}

/** A list is set only as its value changes, or one that is open would jump back under the pointer. */
export function showStatus(status: Status, before: Status | null): void {
  const seconds = (status.ticks / TICKS_PER_SECOND).toFixed(1);
  write("#clock", `${seconds} s, ${status.breaks.toLocaleString("en")} broken`);
  Object.assign(find("#clock").dataset, { tick: status.ticks, hash: status.hash ?? "" });
  write("#play", status.isPaused ? "Play" : "Pause");
  if (status.name !== before?.name) showScene(status.name);
  const rating = find<HTMLSelectElement>("#rating");
  rating.disabled = status.rating === null;
  if (status.rating !== before?.rating) rating.value = (status.rating ?? -1) < 0 ? "" : String(status.rating);
  if (status.camera !== before?.camera) find<HTMLSelectElement>("#camera").value = status.camera;
  find("#drop").hidden = !status.hasPads;
  find("#sound").ariaPressed = String(status.hasSound);
  find("#panels").ariaPressed = String(status.hasPanels);
  find("header").hidden = find("#lead").hidden = status.hasPanels;
  if (status.message) say(status.message.text, status.message.isError);
}

function showScene(name: string): void {
  const [list, other] = [find<HTMLSelectElement>("#scene"), find<HTMLOptionElement>("#other")];
  other.text = name;
  list.value = name;
  other.selected ||= list.selectedIndex < 0;
  document.title = `${name} - Tornado`;
}

export function download(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
