// Turns the mouse, fingers and keys on the canvas into the viewer's input.

import type { Input } from "./messages.js";

const PIXELS_PER_LINE = 40;

export function forwardPointer(canvas: HTMLCanvasElement, send: (input: Input) => void): void {
  const down = new Map<number, PointerEvent>();
  let held: PointerEvent | null = null;
  const press = (event: PointerEvent, pressed: boolean): void => {
    const secondary = (held ?? event).button !== 0;
    send({ kind: "button", x: event.offsetX, y: event.offsetY, secondary, pressed, shift: event.shiftKey });
    held = pressed ? event : null;
  };
  const spread = (): number => {
    const [one, other] = down.values();
    return one && other ? Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) : 0;
  };
  canvas.onpointerdown = (event): void => {
    canvas.setPointerCapture(event.pointerId);
    down.set(event.pointerId, event);
    // A second finger ends the drag, and begins a pinch.
    if (down.size === 1) press(event, true);
    else if (held) press(down.get(held.pointerId) ?? held, false);
  };
  canvas.onpointermove = (event): void => {
    const before = spread();
    if (down.has(event.pointerId)) down.set(event.pointerId, event);
    if (down.size < 2) send({ kind: "move", x: event.offsetX, y: event.offsetY });
    else if (before > 0 && spread() > 0) send({ kind: "zoom", factor: spread() / before });
  };
  canvas.onpointerup = canvas.onpointercancel = (event): void => {
    down.delete(event.pointerId);
    if (held) press(event, false);
  };
  canvas.onpointerleave = (): void => send({ kind: "leave" });
  canvas.oncontextmenu = (event): void => event.preventDefault();
  canvas.onwheel = (event): void => {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE;
    send({ kind: "wheel", x: event.deltaX * unit, y: event.deltaY * unit });
  };
}

/** `isPages` says whether the page has a use of its own for a key, and has seen to it. */
export function forwardKeys(
  canvas: HTMLCanvasElement,
  send: (input: Input) => void,
  isPages: (event: KeyboardEvent) => boolean,
): void {
  canvas.onkeydown = canvas.onkeyup = (event): void => {
    const { key, repeat, shiftKey: shift } = event;
    const command = event.ctrlKey || event.metaKey;
    const isBrowsers = /^F\d+$/.test(key) || event.altKey || (command && !/^[osa]$/.test(key));
    if (isBrowsers || isPages(event)) return;
    event.preventDefault();
    send({ kind: "key", key, pressed: event.type === "keydown", repeat, shift, command });
  };
  canvas.onfocus = canvas.onblur = (event): void => send({ kind: "focus", focused: event.type === "focus" });
}
