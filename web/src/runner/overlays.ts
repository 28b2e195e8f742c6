// What can be laid over a picture. Each pixel has two counts: the instructions that ran for it, and those that its
// thread ran, for it or for the pixels beside it.

export type Overlay = "cost" | "divergence";

/** A colour map that rises evenly in lightness, so that it also reads in grey. */
const ramp = [
  [20, 12, 60],
  [110, 30, 130],
  [200, 60, 90],
  [250, 150, 30],
  [252, 250, 170],
];

export const rampInCSS = `linear-gradient(to right, ${ramp.map((colour) => `rgb(${colour})`)})`;

/** One channel of the colour at a share of the way along the ramp. */
export function heat(share: number, channel: number): number {
  const at = share * (ramp.length - 1);
  const below = Math.min(Math.floor(at), ramp.length - 2);
  const [from = 0, to = 0] = [ramp[below]?.[channel], ramp[below + 1]?.[channel]];
  return from + (to - from) * (at - below);
}

export interface HeatMap {
  /** From 0 to 1, or undefined for a pixel that no thread shaded. */
  shareAt(pixel: number): number | undefined;
  describe(pixel: number): string;
  /** What the two ends of the ramp stand for, and the whole picture in a few words. */
  ends: [string, string];
  summary: string;
}

const whole = (n: number) => Math.round(n).toLocaleString("en");
const percent = (share: number) => `${Math.round(100 * share)}%`;

export function heatMap(overlay: Overlay, counts: Float32Array): HeatMap {
  const own = (pixel: number) => counts[2 * pixel] ?? 0;
  const paid = (pixel: number) => counts[2 * pixel + 1] ?? 0;
  const shaded = Array.from({ length: counts.length / 2 }, (_, pixel) => pixel).filter(paid);
  const sum = (of: typeof own) => shaded.reduce((total, pixel) => total + of(pixel), 0);
  if (overlay === "divergence") {
    const idle = (pixel: number) => 1 - own(pixel) / paid(pixel);
    return {
      shareAt: (pixel) => (paid(pixel) ? idle(pixel) : undefined),
      describe: (pixel) =>
        paid(pixel) ? `waits for ${percent(idle(pixel))} of ${whole(paid(pixel))}` : "not shaded",
      ends: ["0%", "100%"],
      summary: `pixels wait for ${percent(1 - (sum(own) / sum(paid) || 1))} of the time`,
    };
  }
  const most = shaded.reduce((most, pixel) => Math.max(most, own(pixel)), 0);
  const least = shaded.reduce((least, pixel) => Math.min(least, own(pixel)), most);
  return {
    shareAt: (pixel) => (paid(pixel) ? (own(pixel) - least) / (most - least || 1) : undefined),
    describe: (pixel) => (paid(pixel) ? `${whole(own(pixel))} instructions` : "not shaded"),
    ends: [whole(least), whole(most)],
    summary: `${whole(sum(own) / shaded.length || 0)} instructions on average`,
  };
}
