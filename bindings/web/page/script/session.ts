// The worker, and its replacement when it stops, loses its graphics or is cancelled.

import { download, find, say, showProgress, showStatus } from "./display.js";
import { builtIn, linkTo } from "./link.js";
import { type Command, type Opening, type Report, type Status, reasonOf } from "./messages.js";
import { Speaker } from "./speaker.js";

export const FIRST_SCENE = "suburb";
const MOST_RESTARTS = 3;
const RESTARTS_FORGOTTEN_MS = 60_000;
/** More device pixels to a CSS pixel cost a phone more than they show. */
const FINEST_SCALE = 2;

export class Session {
  status: Status | null = null;
  readonly speaker = new Speaker();
  private worker: Worker | null = null;
  private triesWebgpu = true;
  /** What the worker is building, and what it last built. */
  private building: Opening | null = null;
  private built: Opening | null = null;
  private hasScene = false;
  private restarts = 0;

  /** `listen` is given each new canvas. */
  constructor(private listen: (canvas: HTMLCanvasElement) => void) {
    new ResizeObserver(() => this.resize()).observe(find("main"));
  }

  send(command: Command, transfer: Transferable[] = []): void {
    this.worker?.postMessage(command, transfer);
  }

  /** A worker that is building hears nothing, so it is replaced. */
  open(opening: Opening): void {
    if (this.building || !this.worker) this.start();
    else showProgress("Building");
    this.building = opening;
    this.send({ kind: "open", opening });
  }

  cancel(): void {
    this.open(this.built ?? builtIn(FIRST_SCENE));
  }

  /** A canvas can be handed to a worker only once. */
  private start(): void {
    this.stop();
    const canvas = find("canvas").cloneNode() as HTMLCanvasElement;
    find("canvas").replaceWith(canvas);
    this.listen(canvas);
    showProgress("Loading");
    this.worker = new Worker("worker.js", { type: "module" });
    this.worker.onmessage = ({ data }: MessageEvent<Report>): void => this.hear(data);
    this.worker.onerror = (event): void => this.hear({ kind: "stopped", reason: event.message ?? "it did not load" });
    const offscreen = canvas.transferControlToOffscreen();
    this.send({ kind: "start", canvas: offscreen, triesWebgpu: this.triesWebgpu }, [offscreen]);
    this.resize();
  }

  private stop(): void {
    if (this.worker) this.worker.onmessage = null;
    this.worker?.terminate();
    [this.worker, this.hasScene, this.status] = [null, false, null];
    find<HTMLFieldSetElement>("#controls").disabled = find("#cancel").hidden = true;
    showProgress(null);
  }

  private resize(): void {
    const { clientWidth: width, clientHeight: height } = find("main");
    this.send({ kind: "resize", size: { width, height, scale: Math.min(devicePixelRatio, FINEST_SCALE) } });
  }

  private hear(report: Report): void {
    switch (report.kind) {
      case "started":
        document.body.dataset.graphics = report.graphics;
        find<HTMLFieldSetElement>("#controls").disabled = false;
        return showProgress("Building");
      case "no-graphics":
        return this.lackGraphics(report.reason, report.wasWebgpu);
      case "progress":
        find("#cancel").hidden = !this.built;
        return showProgress("Building", report.share);
      case "opened":
        return this.finishOpening(report.fault);
      case "status":
        this.speaker.play(report.samples);
        return this.show(report.status);
      case "file":
        return download(report.file);
      case "link":
        return void this.share(report.take, report.files).catch((error) => say(reasonOf(error), true));
      case "refused":
        return say(report.reason, true);
      case "lost":
        console.warn(report.reason);
        // A WebGPU that fails twice gives way to WebGL.
        this.triesWebgpu &&= this.restarts === 0;
        return this.restart("The browser's graphics were lost.", this.building ?? report.opening);
      case "stopped":
        return this.restart(`The simulator stopped, perhaps for lack of memory (${report.reason}).`, builtIn(FIRST_SCENE));
    }
  }

  private lackGraphics(reason: string, wasWebgpu: boolean): void {
    console.warn(reason);
    this.triesWebgpu = false;
    if (wasWebgpu) return this.open(this.building ?? builtIn(FIRST_SCENE));
    this.stop();
    say("This browser gives neither WebGPU nor WebGL 2. Turn on its graphics acceleration, or try another.", true);
  }

  private finishOpening(fault: string | null): void {
    if (fault === null) [this.built, this.hasScene] = [this.building, true];
    else say(fault, true);
    [this.building, this.status, find("#cancel").hidden] = [null, null, true];
    if (!this.hasScene) this.restart(fault ?? "", builtIn(FIRST_SCENE));
  }

  private restart(cause: string, opening: Opening): void {
    this.stop();
    setTimeout(() => this.restarts--, RESTARTS_FORGOTTEN_MS);
    if (++this.restarts > MOST_RESTARTS) return say(`${cause} That keeps happening. Reload the page to try again.`, true);
    say(cause, true);
    this.open(opening);
  }

  private show(status: Status): void {
    if (this.building) return;
    showStatus(status, this.status);
    showProgress(status.goal === null ? null : "Running the storm", status.ticks / (status.goal || 1));
    this.status = status;
    for (const request of status.requests) {
      if (request === "Open") find("#files").click();
      else if (request === "PlaceModel") find("#model").click();
      else if (request === "Bake") say("To bake, download the take and run `tornado bake` on it.");
      else this.send({ kind: "export", what: request === "Save" ? "take" : "picture" });
    }
  }

  private async share(take: string, files: string[]): Promise<void> {
    if (files.length > 0) throw new Error(`A link cannot hold ${files.join(", ")}. Download the take, and send both.`);
    history.replaceState(null, "", await linkTo(take, this.status?.isPaused ? this.status.ticks : null));
    try {
      await navigator.clipboard.writeText(location.href);
      say("The link is copied.");
    } catch {
      say("The link is in the address bar.");
    }
  }
}
