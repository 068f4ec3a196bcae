// Runs the viewer, so that a long build or a slow frame never holds up the page.

import init, { Page } from "../../types/tornado_page.js";
import { type Command, type Export, type Input, type Opening, type Report, type Size, type Status, reasonOf } from "./messages.js";

/** So many frames in a row, each within so many milliseconds, earn a better picture. */
const QUICK = { frames: 45, milliseconds: 22 };

function report(message: Report): void {
  postMessage(message);
}

Object.assign(globalThis, { reportProgress: (share: number): void => report({ kind: "progress", share }) });

class Runner {
  private size: Size = { width: 1, height: 1, scale: 1 };
  private status: Status | null = null;
  private files: File[] = [];
  private inputs: Input[] = [];
  /** The viewer acts on a command as a frame ends, so it takes another to show. */
  private isBehind = false;
  private isScheduled = false;
  private isLost = false;
  private lastFrame = 0;
  private quickFrames = 0;

  constructor(
    private page: Page,
    private canvas: OffscreenCanvas,
  ) {
    canvas.addEventListener("webglcontextlost", () => this.lose("the context was lost"));
  }

  async obey(command: Exclude<Command, { kind: "start" }>): Promise<void> {
    if (command.kind === "resize") this.size = command.size;
    if (command.kind === "open") report({ kind: "opened", fault: await this.open(command.opening) });
    if (command.kind === "place") await this.place(command.files);
    if (command.kind === "act") this.page.act(command.name);
    if (command.kind === "rate") this.page.rate(command.rating);
    if (command.kind === "lead") this.page.lead(command.right, command.away);
    if (command.kind === "input") this.inputs.push(command.input);
    if (command.kind === "export") report(await this.export(command.what));
    this.isBehind = true;
    this.schedule();
  }

  /** Returns what was wrong, if anything. */
  private async open({ names, files, tick, playsOn }: Opening): Promise<string | null> {
    try {
      await this.add(files);
      this.page.open(names);
    } catch (error) {
      if (isFatal(error)) throw error;
      return reasonOf(error);
    }
    this.page.seek(tick, playsOn);
    return null;
  }

  private async place(files: File[]): Promise<void> {
    await this.add(files);
    this.page.place(files.map((file) => file.name));
  }

  private async add(files: File[]): Promise<void> {
    for (const file of files) this.page.addFile(file.name, new Uint8Array(await file.arrayBuffer()));
    this.files = [...this.files.filter((old) => !files.some((file) => file.name === old.name)), ...files];
  }

  private async export(what: Export): Promise<Report> {
    const stem = (this.status?.name ?? "tornado").replace(/(-take)?\.\w+$/, "");
    const file = (name: string, contents: BlobPart): Report => ({ kind: "file", file: new File([contents], name) });
    if (what === "link") return { kind: "link", take: this.page.take(), files: this.page.files() };
    if (what === "take") return file(`${stem}-take.toml`, this.page.take());
    if (what === "damage") return file(`${stem}-damage.csv`, this.page.damage().slice());
    this.draw(true);
    return file(`${stem}-${this.status?.ticks}.png`, await this.canvas.convertToBlob());
  }

  private schedule(): void {
    if (this.isScheduled || this.isLost) return;
    this.isScheduled = true;
    requestAnimationFrame(() => {
      this.isScheduled = false;
      try {
        if (this.page.isDrawing() || this.frame()) this.schedule();
      } catch (error) {
        if (isFatal(error)) fail(error);
        else this.lose(reasonOf(error));
      }
    });
  }

  /** A press or a release has a frame to itself. In a slow frame, a whole drag would count as a click at its end. */
  private passInputs(): void {
    const button = this.inputs.findIndex((input) => input.kind === "button");
    const due = this.inputs.splice(0, button < 0 ? Infinity : Math.max(button, 1));
    for (const input of due) this.page.input(JSON.stringify(input));
  }

  private frame(): boolean {
    const wasBehind = this.isBehind || this.inputs.length > 0;
    this.isBehind = false;
    this.passInputs();
    const [wantsAnother, now] = [this.draw(false), performance.now()];
    this.quickFrames = now - this.lastFrame < QUICK.milliseconds ? this.quickFrames + 1 : 0;
    if (this.quickFrames === QUICK.frames) this.page.raiseQuality();
    [this.lastFrame, this.status] = [now, JSON.parse(this.page.status()) as Status];
    report({ kind: "status", status: this.status, samples: this.page.samples() });
    return wantsAnother || wasBehind;
  }

  private draw(isBare: boolean): boolean {
    return this.page.frame(performance.now() / 1000, this.size.width, this.size.height, this.size.scale, isBare);
  }

  /** The take lets another worker carry on from the same tick. */
  private lose(reason: string): void {
    if (this.isLost) return;
    this.isLost = true;
    const take = new File([this.page.take()], "take.toml");
    const [tick, playsOn] = [this.status?.goal ?? this.status?.ticks ?? 0, !this.status?.isPaused];
    report({ kind: "lost", reason, opening: { names: [take.name], files: [...this.files, take], tick, playsOn } });
  }
}

/** After one of these, which running out of memory causes, the module cannot be trusted. */
function isFatal(error: unknown): boolean {
  return error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
}

function fail(error: unknown): void {
  report({ kind: isFatal(error) || !runner ? "stopped" : "refused", reason: reasonOf(error) });
}

async function start(canvas: OffscreenCanvas, triesWebgpu: boolean): Promise<void> {
  const { gpu } = navigator as { gpu?: { requestAdapter(): Promise<unknown> } };
  const [adapter] = await Promise.all([triesWebgpu && gpu?.requestAdapter().catch(() => null), init()]);
  const usesWebgpu = Boolean(adapter);
  try {
    runner = new Runner(await Page.start(canvas, usesWebgpu), canvas);
    report({ kind: "started", graphics: usesWebgpu ? "WebGPU" : "WebGL 2" });
  } catch (error) {
    report({ kind: "no-graphics", reason: reasonOf(error), wasWebgpu: usesWebgpu });
  }
}

let runner: Runner | undefined;
let queue = Promise.resolve();

onmessage = ({ data }: MessageEvent<Command>): void => {
  queue = queue.then(() => (data.kind === "start" ? start(data.canvas, data.triesWebgpu) : runner?.obey(data))).catch(fail);
};
