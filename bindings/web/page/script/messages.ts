// What the page and its worker say to each other.

/** The viewer's `Input`. Places are in CSS pixels. */
export type Input =
  | { kind: "move"; x: number; y: number }
  | { kind: "button"; x: number; y: number; secondary: boolean; pressed: boolean; shift: boolean }
  | { kind: "leave" }
  | { kind: "wheel"; x: number; y: number }
  | { kind: "zoom"; factor: number }
  | { kind: "key"; key: string; pressed: boolean; repeat: boolean; shift: boolean; command: boolean }
  | { kind: "focus"; focused: boolean };

export interface Status {
  name: string;
  ticks: number;
  /** Only while it stands still. */
  hash: string | null;
  breaks: number;
  /** The tick that is being sought. */
  goal: number | null;
  isPaused: boolean;
  /** Null if the tornado cannot have one, and -1 if its wind speed is set instead. */
  rating: number | null;
  camera: string;
  hasPads: boolean;
  hasPanels: boolean;
  hasSound: boolean;
  message: { text: string; isError: boolean } | null;
  requests: ("Open" | "Save" | "Screenshot" | "PlaceModel" | "Bake")[];
}

/** A built-in scene, or some of `files`, and the tick to go to. */
export interface Opening {
  names: string[];
  files: File[];
  tick: number;
  playsOn: boolean;
}

export type Export = "picture" | "take" | "damage" | "link";

export interface Size {
  width: number;
  height: number;
  scale: number;
}

export type Command =
  | { kind: "start"; canvas: OffscreenCanvas; triesWebgpu: boolean }
  | { kind: "resize"; size: Size }
  | { kind: "open"; opening: Opening }
  | { kind: "place"; files: File[] }
  | { kind: "act"; name: string }
  | { kind: "rate"; rating: number }
  | { kind: "lead"; right: number; away: number }
  | { kind: "input"; input: Input }
  | { kind: "export"; what: Export };

export type Report =
  | { kind: "started"; graphics: string }
  | { kind: "no-graphics"; reason: string; wasWebgpu: boolean }
  | { kind: "progress"; share: number }
  | { kind: "opened"; fault: string | null }
  | { kind: "status"; status: Status; samples: Float32Array }
  | { kind: "file"; file: File }
  | { kind: "link"; take: string; files: string[] }
  | { kind: "refused"; reason: string }
  | { kind: "lost"; reason: string; opening: Opening }
  | { kind: "stopped"; reason: string };

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
