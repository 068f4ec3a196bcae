// Connects the page's controls to the session.

import { find, say, showProgress } from "./display.js";
import { builtIn, readLink } from "./link.js";
import { type Export, type Input, type Opening, reasonOf } from "./messages.js";
import { forwardKeys, forwardPointer } from "./pointer.js";
import { FIRST_SCENE, Session } from "./session.js";

const MOST_BYTES = 256 << 20;
const LEAD_METRES = 25;
const ARROWS: Record<string, [right: number, away: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

const session = new Session((canvas) => {
  const send = (input: Input): void => session.send({ kind: "input", input });
  forwardPointer(canvas, send);
  forwardKeys(canvas, send, isPagesKey);
});

function lead(right: number, away: number): void {
  session.send({ kind: "lead", right: right * LEAD_METRES, away: away * LEAD_METRES });
}

/** Tab goes through the panels if they are shown. Shift+Tab always leaves the canvas. */
function isPagesKey(event: KeyboardEvent): boolean {
  const [arrow, hasPanels] = [ARROWS[event.key], session.status?.hasPanels];
  if (event.key === "Tab") return event.shiftKey || !hasPanels;
  if (!arrow || hasPanels) return false;
  event.preventDefault();
  if (event.type === "keydown") lead(...arrow);
  return true;
}

function open(opening: Opening): void {
  say("");
  history.replaceState(null, "", opening.files.length > 0 ? "#" : `#scene=${opening.names.join()}`);
  session.open(opening);
}

/** Says so if they are too large. */
function areUsable(files: File[]): boolean {
  const fit = files.reduce((sum, file) => sum + file.size, 0) <= MOST_BYTES;
  const names = files.map((file) => file.name).join(", ");
  if (!fit) say(`${names}: too large for the page, which takes ${MOST_BYTES >> 20} MB at a time.`, true);
  return fit && files.length > 0;
}

function openFiles(files: File[]): void {
  if (areUsable(files)) open({ names: files.map((file) => file.name), files, tick: 0, playsOn: true });
}

function placeModel(files: File[]): void {
  if (areUsable(files)) session.send({ kind: "place", files });
}

async function followLink(): Promise<void> {
  say("");
  const opening = await readLink(location.hash).catch((error) => say(reasonOf(error), true));
  if (opening || !session.status) session.open(opening ?? builtIn(FIRST_SCENE));
}

function onClick(selector: string, act: (data: DOMStringMap) => void): void {
  for (const button of document.querySelectorAll<HTMLElement>(selector)) {
    button.addEventListener("click", () => act(button.dataset));
  }
}

function onChoice(selector: string, act: (value: string) => void): void {
  const list = find<HTMLSelectElement>(selector);
  list.onchange = (): void => act(list.value);
}

function onPick(selector: string, act: (files: File[]) => void): void {
  const picker = find<HTMLInputElement>(selector);
  picker.onchange = (): void => {
    act([...(picker.files ?? [])]);
    picker.value = "";
  };
}

function connectControls(): void {
  const act = (name = ""): void => session.send({ kind: "act", name });
  onClick("[data-act]", (data) => act(data.act));
  onClick("#play", () => act("play"));
  onClick("#sound", () => session.speaker.wake());
  onClick("#sound", () => act("sound"));
  onClick("#lead button", (data) => lead(Number(data.right ?? 0), Number(data.away ?? 0)));
  onClick("[data-export]", (data) => session.send({ kind: "export", what: data.export as Export }));
  onClick("#more button", () => find("#more").hidePopover());
  onClick("#open", () => find("#files").click());
  onClick("#cancel", () => session.cancel());
  onClick("#dismiss", () => say(""));
  onClick("main, #controls", () => (find("#hint").hidden = true));
  onChoice("#scene", (name) => open(builtIn(name)));
  onChoice("#rating", (rating) => session.send({ kind: "rate", rating: Number(rating) }));
  onChoice("#camera", act);
  onPick("#files", openFiles);
  onPick("#model", placeModel);
  document.ondragover = (event): void => event.preventDefault();
  document.ondrop = (event): void => {
    event.preventDefault();
    openFiles([...(event.dataTransfer?.files ?? [])]);
  };
}

if ("transferControlToOffscreen" in HTMLCanvasElement.prototype && "WebAssembly" in globalThis) {
  connectControls();
  addEventListener("hashchange", followLink);
  void followLink();
} else {
  showProgress(null);
  say("This browser is too old for Tornado, which needs WebAssembly and OffscreenCanvas.", true);
}
