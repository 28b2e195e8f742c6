// A render target or the depth buffer, as a picture that tells the values of its pixels.

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { fromBase64 } from "../base64.ts";
import type { Surface } from "../generated/protocol.ts";
import { type HeatMap, heat, rampInCSS } from "./overlays.ts";
import type { Drag } from "./PictureBar.tsx";

type Point = [x: number, y: number];

/** How much of the picture's own lightness shows through an overlay. */
const showsThrough = 0.15;

/** Alpha is left to the readout. Only a pixel that is still all zeros lets the backdrop through. */
function paint(floats: Float32Array, { width, channels, topDown }: Surface, map?: HeatMap): ImageData {
  const height = floats.length / channels / width;
  const image = new ImageData(width, height);
  const { data } = image;
  for (let i = 0; i < width * height; i++) {
    // OpenGL has y upwards, and Vulkan and a canvas have it downwards.
    const to = 4 * (topDown ? i : (height - 1 - Math.floor(i / width)) * width + (i % width));
    let drawn = channels === 1;
    for (let c = 0; c < 4; c++) {
      const level = floats[i * channels + (c % channels)] ?? 0;
      data[to + c] = 255 * level;
      drawn ||= level !== 0;
    }
    const share = map?.shareAt(i);
    const grey = data[to + 1] ?? 0;
    for (let c = 0; share !== undefined && c < 3; c++) {
      data[to + c] = (1 - showsThrough) * heat(share, c) + showsThrough * grey;
    }
    data[to + 3] = drawn || share !== undefined ? 255 : 0;
  }
  return image;
}

const steps: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowDown: [0, -1],
  ArrowUp: [0, 1],
};

/** A press that moves less than this many CSS pixels is a click. */
const dragDistance = 4;

interface Props {
  surface: Surface;
  /** That of the draw, if the surface is a smaller preview. Every place that is shown or told is one of the draw. */
  fullSize?: Point;
  map?: HeatMap;
  onDrag?(drag: Drag): void;
  /** Is told of a click or of Enter. */
  onPixel?(x: number, y: number): void;
}

export function SurfaceView({ surface, fullSize, map, onDrag, onPixel }: Props) {
  const { name, width, channels, data, topDown } = surface;
  const floats = useMemo(() => new Float32Array(fromBase64(data).buffer), [data]);
  const height = floats.length / channels / width;
  const [columns, rows] = fullSize ?? [width, height];
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    canvas.current?.getContext("2d")?.putImageData(paint(floats, surface, map), 0, 0);
  }, [floats, width, topDown, map]);

  const [wanted, setProbe] = useState<Point>();
  const within = (n: number, size: number) => Math.min(Math.max(Math.floor(n), 0), size - 1);
  const [x, y] = [within(wanted?.[0] ?? 0, columns), within(wanted?.[1] ?? 0, rows)];
  const placeOf = ({ currentTarget, clientX, clientY }: PointerEvent & { currentTarget: Element }): Point => {
    const box = currentTarget.getBoundingClientRect();
    const down = topDown ? clientY - box.top : box.bottom - clientY;
    return [
      within(((clientX - box.left) / box.width) * columns, columns),
      within((down / box.height) * rows, rows),
    ];
  };

  const press = useRef<{ from: Point; at: Point; drags: boolean }>(undefined);
  const onPointerDown = (event: PointerEvent & { currentTarget: Element }) => {
    setProbe(placeOf(event));
    if (event.button !== 0) return;
    press.current = { from: placeOf(event), at: [event.clientX, event.clientY], drags: false };
    if (onDrag) event.currentTarget.setPointerCapture(event.pointerId);
  };
  const onPointerMove = (event: PointerEvent & { currentTarget: Element }) => {
    setProbe(placeOf(event));
    const held = event.buttons ? press.current : undefined;
    if (!held) return;
    held.drags ||= Math.hypot(event.clientX - held.at[0], event.clientY - held.at[1]) >= dragDistance;
    if (held.drags) onDrag?.({ from: held.from, to: placeOf(event), isDown: true });
  };
  const onPointerUp = (event: PointerEvent & { currentTarget: Element }) => {
    const held = press.current;
    press.current = undefined;
    if (held?.drags) onDrag?.({ from: held.from, to: placeOf(event), isDown: false });
    else if (held) onPixel?.(...held.from);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Enter") onPixel?.(x, y);
    const [dx, dy] = steps[event.key] ?? [];
    if (dx === undefined || dy === undefined) return;
    event.preventDefault();
    setProbe([x + dx, topDown ? y - dy : y + dy]);
  };

  const pixel = within((y * height) / rows, height) * width + within((x * width) / columns, width);
  const values = [...floats.subarray(channels * pixel).subarray(0, channels)];
  const readout = map?.describe(pixel) ?? values.map((value) => Number(value.toPrecision(4))).join("  ");
  const ramp = map && (
    <span class="legend">
      {map.ends[0]}
      <i style={{ background: rampInCSS }} />
      {map.ends[1]}
    </span>
  );
  return (
    <figure class="surface" style={{ "--columns": columns, "--rows": rows }}>
      <div class="surface-frame" data-drags={onDrag && "true"}>
        <canvas
          ref={canvas}
          role="img"
          aria-label={`Picture of ${name}`}
          tabIndex={0}
          width={width}
          height={height}
          onPointerMove={onPointerMove}
          onPointerDown={onPointerDown}
          onPointerUp={onPointerUp}
          onPointerLeave={({ pointerType }) => pointerType === "mouse" && setProbe(undefined)}
          onKeyDown={onKeyDown}
          onBlur={() => setProbe(undefined)}
        />
        {wanted && <span class="probe" style={{ "--x": x, "--y": topDown ? rows - 1 - y : y }} />}
        {ramp}
      </div>
      <figcaption aria-live="polite">
        <b>{wanted ? `${x}, ${y}` : name}</b> {wanted ? readout : (map?.summary ?? `${columns} × ${rows}`)}
      </figcaption>
    </figure>
  );
}
