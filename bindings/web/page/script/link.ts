// Links: `#scene=town` or `#take=…`, and perhaps `&tick=500`. What follows a `#` never reaches the server.

import type { Opening } from "./messages.js";

/** In characters. Browsers take more, but little else that a link is pasted into does. */
const LONGEST_LINK = 500_000;
const LARGEST_TAKE = 8 << 20;
/** An hour. */
const LAST_TICK = 180_000;

/** The tick at which a built-in scene's storm is under way, for those that begin calmly. */
const UNDER_WAY = new Map([["suburb", 400]]);

export function builtIn(name: string): Opening {
  return { names: [name], files: [], tick: UNDER_WAY.get(name) ?? 0, playsOn: true };
}

/** With a tick, it opens paused there. Otherwise it plays from the start. */
export async function linkTo(take: string, tick: number | null): Promise<string> {
  const packed = await new Response(new Blob([take]).stream().pipeThrough(new CompressionStream("deflate"))).bytes();
  const text = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(""));
  if (text.length > LONGEST_LINK) throw new Error("This take is too long for a link. Download it instead.");
  const safe = text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `#take=${safe}${tick === null ? "" : `&tick=${tick}`}`;
}

/** Null if it names nothing. */
export async function readLink(hash: string): Promise<Opening | null> {
  if (hash.length > LONGEST_LINK + 100) throw new Error(`This link is too long: the most is ${LONGEST_LINK} characters.`);
  const fields = new URLSearchParams(hash.slice(1));
  const [scene, take, tick] = [fields.get("scene"), fields.get("take"), fields.get("tick")];
  if (tick !== null && !(/^\d+$/.test(tick) && Number(tick) <= LAST_TICK)) {
    throw new Error(`This link's tick must be a whole number from 0 to ${LAST_TICK}.`);
  }
  const at = tick === null ? {} : { tick: Number(tick), playsOn: false };
  if (take === null) return scene === null ? null : { ...builtIn(scene), ...at };
  return { names: ["link.toml"], files: [new File(await unpack(take), "link.toml")], tick: 0, playsOn: true, ...at };
}

async function unpack(text: string): Promise<BlobPart[]> {
  const parts: BlobPart[] = [];
  let size = 0;
  try {
    const packed = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
    const reader = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
    for (let part = await reader.read(); !part.done && size <= LARGEST_TAKE; part = await reader.read()) {
      parts.push(part.value);
      size += part.value.length;
    }
  } catch {
    throw new Error("This link is damaged. Part of it may have been cut off.");
  }
  if (size > LARGEST_TAKE) throw new Error(`This link's take is too large: the most is ${LARGEST_TAKE >> 20} MB.`);
  return parts;
}
