// A slow picture is drawn small first, and then ever larger.

import type { Draw, ShaderNames } from "../generated/protocol.ts";
import { controlledBy, numbersOf, pixelsOf, sidesOf } from "./draw.ts";

/** What the first picture may take, and what a draw must take to be worth a preview of half its width. */
const firstMs = 50;
const slowMs = 1000;
const fewestPixels = 128;

/** What a pixel took in the last draw. Until there is one, a draw of 64 by 64 counts as quick. */
let msPerPixel: number | undefined;

export function notePace(draw: Draw, milliseconds: number): void {
  msPerPixel = milliseconds / pixelsOf(draw);
}

function expectedMs(draw: Draw): number {
  const pixels = pixelsOf(draw);
  return pixels * (msPerPixel ?? (pixels > 64 * 64 ? 0.08 : 0));
}

/** Whether a draw is likely to end before anybody would notice the wait. */
export const isQuick = (draw: Draw) => !(expectedMs(draw) > 2 * firstMs);

/** What to divide the sides of a draw by for its first picture. */
export function firstDivisor(draw: Draw): number {
  if (isQuick(draw) || sidesOf(draw).length !== 2) return 1;
  const wanted = Math.ceil(Math.sqrt(expectedMs(draw) / firstMs));
  return Math.max(1, Math.min(wanted, Math.floor(Math.sqrt(pixelsOf(draw) / fewestPixels))));
}

export function nextDivisor(draw: Draw, divisor: number): number {
  const half = Math.floor(divisor / 2);
  return half === 2 && expectedMs(draw) < slowMs ? 1 : half;
}

/** The same draw with fewer pixels. A uniform whose text has `width` or `height` follows by itself. */
export function shrink(draw: Draw, divisor: number, names?: ShaderNames): Draw {
  const size = sidesOf(draw).map((side) => Math.ceil(side / divisor));
  const pointers = controlledBy("mouse", names).map(({ name }) => {
    const numbers = numbersOf(draw, name).map((pixels) => pixels / divisor);
    return numbers.every(Number.isFinite) ? { [name]: numbers.join(" ") } : {};
  });
  return {
    ...draw,
    fields: { ...draw.fields, size: size.join(" ") },
    uniforms: Object.assign({}, draw.uniforms, ...pointers),
  };
}
