// Plays the samples that the worker makes.

const RATE = 48_000;
/** In seconds. After running dry it waits this long, which evens out the frames. */
const LEAD = 0.15;

export class Speaker {
  private context: AudioContext | null = null;
  private end = 0;

  /** Browsers allow sound only after a click or a key. */
  wake(): void {
    void (this.context ??= new AudioContext({ sampleRate: RATE })).resume();
  }

  /** They are left and right in turn. */
  play(samples: Float32Array): void {
    if (samples.length === 0) return;
    if (this.context?.state !== "running") return this.wake();
    const now = this.context.currentTime;
    if (this.end > now + 4 * LEAD) return;
    const buffer = this.context.createBuffer(2, samples.length / 2, RATE);
    for (const side of [0, 1]) buffer.getChannelData(side).set(samples.filter((_, index) => index % 2 === side));
    const source = new AudioBufferSourceNode(this.context, { buffer });
    source.connect(this.context.destination);
    if (this.end < now) this.end = now + LEAD;
    source.start(this.end);
    this.end += buffer.duration;
  }
}
