// What a draw leaves: its render targets, or a table of a stage's outputs.

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { fromBase64 } from "../base64.ts";
import type { OutputTable, Surface } from "../generated/protocol.ts";
import { Listed } from "./Listed.tsx";
import type { Run } from "./runs.ts";

/** Alpha is left to the readout. Only a pixel that is still all zeros lets the backdrop through. */
function paint(floats: Float32Array, { width, channels }: Surface): ImageData {
  const height = floats.length / channels / width;
  const image = new ImageData(width, height);
  for (let i = 0; i < width * height; i++) {
    // Clip space has y upwards, and a canvas has it downwards.
    const to = 4 * ((height - 1 - Math.floor(i / width)) * width + (i % width));
    let drawn = channels === 1;
    for (let c = 0; c < 4; c++) {
      const level = floats[i * channels + (c % channels)] ?? 0;
      image.data[to + c] = 255 * level;
      drawn ||= level !== 0;
    }
    image.data[to + 3] = drawn ? 255 : 0;
  }
  return image;
}

const steps: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowDown: [0, -1],
  ArrowUp: [0, 1],
};

export function SurfaceView({
  surface,
  onPixel,
}: {
  surface: Surface;
  onPixel?(x: number, y: number): void;
}) {
  const { name, width, channels, data } = surface;
  const floats = useMemo(() => new Float32Array(fromBase64(data).buffer), [data]);
  const height = floats.length / channels / width;
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    canvas.current?.getContext("2d")?.putImageData(paint(floats, surface), 0, 0);
  }, [floats, width]);

  const [wanted, setProbe] = useState<[number, number]>();
  const within = (n: number, size: number) => Math.min(Math.max(Math.floor(n), 0), size - 1);
  const [x, y] = [within(wanted?.[0] ?? 0, width), within(wanted?.[1] ?? 0, height)];
  const point = ({ currentTarget, clientX, clientY }: PointerEvent & { currentTarget: Element }) => {
    const box = currentTarget.getBoundingClientRect();
    setProbe([((clientX - box.left) / box.width) * width, ((box.bottom - clientY) / box.height) * height]);
  };
  const step = (event: KeyboardEvent) => {
    if (event.key === "Enter") onPixel?.(x, y);
    const [dx, dy] = steps[event.key] ?? [];
    if (dx === undefined || dy === undefined) return;
    event.preventDefault();
    setProbe([x + dx, y + dy]);
  };
  const values = [...floats.subarray(channels * (y * width + x)).subarray(0, channels)];
  return (
    <figure class="surface" style={{ "--columns": width, "--rows": height }}>
      <div class="surface-frame">
        <canvas
          ref={canvas}
          role="img"
          aria-label={`Picture of ${name}`}
          tabIndex={0}
          width={width}
          height={height}
          onPointerMove={point}
          onPointerDown={point}
          onPointerLeave={({ pointerType }) => pointerType === "mouse" && setProbe(undefined)}
          onKeyDown={step}
          onClick={() => onPixel?.(x, y)}
          onBlur={() => setProbe(undefined)}
        />
        {wanted && <span class="probe" style={{ "--x": x, "--y": y }} />}
      </div>
      <figcaption aria-live="polite">
        <b>{wanted ? `${x}, ${y}` : name}</b>{" "}
        {wanted ? values.map((value) => Number(value.toPrecision(4))).join("  ") : `${width} × ${height}`}
      </figcaption>
    </figure>
  );
}

export function TableView({ run, table }: { run: Run; table: OutputTable }) {
  const { title, columns } = table;
  const heading = (
    <>
      <span class="kind">{title}</span>
      <span class="aside">{table.count.toLocaleString("en")}</span>
    </>
  );
  return (
    <Listed run={run} listing={table} name={title} file={`${title}.tsv`} heading={heading}>
      {({ rows = [] }) => (
        <table class="outputs" aria-label={title}>
          <thead>
            <tr>
              {columns.map((column) => (
                <th scope="col">{column}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(([name, ...cells]) => (
              <tr>
                <th scope="row">{name}</th>
                {cells.map((cell) => (
                  <td>{cell}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Listed>
  );
}
