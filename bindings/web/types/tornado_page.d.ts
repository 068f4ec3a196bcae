/* tslint:disable */
/* eslint-disable */

export class Page {
    private constructor();
    free(): void;
    [Symbol.dispose](): void;
    /**
     * Does what a control of the page does.
     */
    act(name: string): void;
    addFile(name: string, bytes: Uint8Array | number[]): void;
    /**
     * The table of each building's damage, as CSV.
     */
    damage(): Uint8Array;
    /**
     * Those that its take needs.
     */
    files(): string[];
    /**
     * Plays and draws a frame, and returns whether another is wanted. A bare one has no panels and no knobs. It fails if
     * the graphics have been lost.
     */
    frame(seconds: number, width: number, height: number, scale: number, is_bare: boolean): boolean;
    input(json: string): void;
    isDrawing(): boolean;
    /**
     * Leads the tornado so many metres to the right of the view, and away from the camera.
     */
    lead(right: number, away: number): void;
    /**
     * Opens a built-in scene, or files that have been added. On an error the present scene goes on.
     */
    open(names: string[]): void;
    /**
     * Puts a model, from files that have been added, into the present scene.
     */
    place(names: string[]): void;
    /**
     * For a device that has shown itself to be quick.
     */
    raiseQuality(): void;
    rate(rating: number): void;
    /**
     * What has been heard since the last call, left and right in turn.
     */
    samples(): Float32Array;
    /**
     * Goes to a tick, and then plays or stays.
     */
    seek(tick: number, plays_on: boolean): void;
    /**
     * It shows an empty field until something is opened.
     */
    static start(canvas: OffscreenCanvas, uses_webgpu: boolean): Promise<Page>;
    /**
     * As `Status` in the page's `messages.ts`. Each message and request is given once.
     */
    status(): string;
    /**
     * The text of a scene file that plays this run again.
     */
    take(): string;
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
