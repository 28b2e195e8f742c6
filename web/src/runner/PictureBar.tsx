// The controls under a draw's picture: the time, and what is laid over it.

import type { Draw, ShaderNames } from "../generated/protocol.ts";
import { useStore } from "../store.ts";
import { controlledBy, numbersOf } from "./draw.ts";
import type { Overlay } from "./overlays.ts";
import { runs } from "./runs.ts";

interface Props {
  draw: Draw;
  names?: ShaderNames;
  onEdit(change: Partial<Draw>): void;
}

const overlays: [Overlay | undefined, label: string, help: string][] = [
  [undefined, "Picture", "What the shader drew"],
  ["cost", "Cost", "The instructions that ran for each pixel"],
  [
    "divergence",
    "Divergence",
    "The share of its thread's instructions for which each pixel waited for others",
  ],
];

/** The slider reaches this far, or to the next multiple of it after a time that was typed. */
const sliderSeconds = 30;

export function PictureBar({ draw, names, onEdit }: Props) {
  const { overlay } = useStore(runs);
  const clocks = controlledBy("time", names);
  const [seconds = 0] = numbersOf(draw, clocks[0]?.name).filter(Number.isFinite);
  const setTime = (text: string) =>
    onEdit({ uniforms: Object.fromEntries(clocks.map(({ name }) => [name, text])) });
  return (
    <div class="picture-bar">
      {clocks.length > 0 && (
        <label class="time">
          <input
            type="range"
            aria-label="Time"
            min={0}
            max={sliderSeconds * Math.max(1, Math.ceil(seconds / sliderSeconds))}
            step={0.05}
            value={seconds}
            onInput={(event) => setTime(event.currentTarget.value)}
          />
          <span>{seconds.toFixed(2)} s</span>
        </label>
      )}
      <fieldset class="segments" aria-label="Overlay">
        {overlays.map(([value, label, help]) => (
          <label key={label} title={help}>
            <input
              type="radio"
              name="overlay"
              checked={value === overlay}
              onChange={() => runs.update({ overlay: value })}
            />
            {label}
          </label>
        ))}
      </fieldset>
    </div>
  );
}

/** What a drag over the picture sets. As on Shadertoy, z and w are where it began, and z is negative once it has ended. */
export function uniformsOfDrag({ from, to, isDown }: Drag, names?: ShaderNames): Draw["uniforms"] {
  const numbers = [...to, isDown ? from[0] : -from[0], -from[1]];
  const pointers = controlledBy("mouse", names);
  return Object.fromEntries(
    pointers.map(({ name, type }) => [name, numbers.slice(0, Number(type.at(-1))).join(" ")]),
  );
}

/** Its places are pixels of the draw. */
export interface Drag {
  from: [number, number];
  to: [number, number];
  isDown: boolean;
}
