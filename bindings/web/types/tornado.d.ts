/* tslint:disable */
/* eslint-disable */

/** One building's damage, with the columns of the command line's `--buildings`. */
export interface Damage {
    first_bar: number; kind: string; x: number; z: number; state: string; hits: number; moved: number;
    id: string | null; dod: number | null; peak_gust: number | null;
    [column: string]: number | string | boolean | null;
}
/** A break. Its force is in newtons. */
export interface Break { tick: number; bar: number; name: string; position: [number, number, number]; cause: string; force: number }

/**
 * Keeps a picture of a world up to date. After each `update`, apply `removed`, `added` and `poses`, in that order.
 */
export class Feed {
    free(): void;
    [Symbol.dispose](): void;
    /**
     * Three numbers for each item that has come: its id, its mesh, and its colour as 0xRRGGBB.
     */
    added(): Uint32Array;
    /**
     * Nine numbers for each triangle of a mesh, counter-clockwise from outside.
     */
    mesh(mesh: number): Float32Array;
    constructor();
    /**
     * Eleven numbers for each item that has come or moved: its id, its position, its quaternion and its scale.
     */
    poses(): Float32Array;
    /**
     * The ids of the items that have gone. They are given to others later.
     */
    removed(): Uint32Array;
    /**
     * Finds what has changed, as of the fraction that `World.advance` gave.
     */
    update(world: World, fraction: number): void;
}

/**
 * The files that a scene names, such as a model or a map.
 */
export class Files {
    free(): void;
    [Symbol.dispose](): void;
    constructor();
    /**
     * Gives a name these contents.
     */
    set(name: string, bytes: Uint8Array | number[]): void;
}

/**
 * What is to be simulated.
 */
export class Scene {
    private constructor();
    free(): void;
    [Symbol.dispose](): void;
    /**
     * From the text of a scene file that names no other file.
     */
    static fromToml(text: string): Scene;
    /**
     * A scene file, a model or a map that is among `files`.
     */
    static openFile(name: string, files: Files): Scene;
    /**
     * A built-in scene, such as "town" or "suburb".
     */
    static open(name: string): Scene;
    /**
     * Gives a key a value that is written in TOML, as in `set("tornado.0.ef", "4")`.
     */
    set(key: string, value: string): void;
    /**
     * The text of its file.
     */
    toToml(): string;
}

/**
 * A running simulation. It gives the same bits as on any other machine.
 */
export class World {
    free(): void;
    [Symbol.dispose](): void;
    /**
     * Runs the ticks that fall due in a frame of so many seconds, and returns how far to draw between the last two.
     */
    advance(seconds: number): number;
    /**
     * Those of the last call that ran ticks.
     */
    breaks(): Break[];
    /**
     * What has become of each building.
     */
    damage(): Damage[];
    /**
     * Resumes what `snapshot` gave, here or elsewhere.
     */
    static fromSnapshot(bytes: Uint8Array | number[]): World;
    constructor(scene: Scene);
    /**
     * Does so many ticks of 0.02 s.
     */
    run(ticks: number): void;
    /**
     * Changes a key of its scene from the next tick on. The value is written in TOML.
     */
    set(key: string, value: string): void;
    /**
     * The whole world, as the bytes of a `.snapshot` file.
     */
    snapshot(): Uint8Array;
    /**
     * Sends a tornado toward a place on the ground, at so many m/s.
     */
    steerTornado(index: number, x: number, z: number, speed: number): void;
    /**
     * The text of a scene file that plays this run again.
     */
    take(): string;
    /**
     * A fingerprint of the whole state, as 16 hex digits.
     */
    readonly hash: string;
    /**
     * How many ticks have been done.
     */
    readonly ticks: number;
}

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export type InitOutput = unknown;

export type SyncInitInput = BufferSource | WebAssembly.Module;

/**
 * Instantiates the given `module`, which can either be bytes or
 * a precompiled `WebAssembly.Module`.
 *
 * @param {{ module: SyncInitInput }} module - Passing `SyncInitInput` directly is deprecated.
 *
 * @returns {InitOutput}
 */
export function initSync(module: { module: SyncInitInput } | SyncInitInput): InitOutput;

/**
 * If `module_or_path` is {RequestInfo} or {URL}, makes a request and
 * for everything else, calls `WebAssembly.instantiate` directly.
 *
 * @param {{ module_or_path: InitInput | Promise<InitInput> }} module_or_path - Passing `InitInput` directly is deprecated.
 *
 * @returns {Promise<InitOutput>}
 */
export default function __wbg_init (module_or_path?: { module_or_path: InitInput | Promise<InitInput> } | InitInput | Promise<InitInput>): Promise<InitOutput>;
