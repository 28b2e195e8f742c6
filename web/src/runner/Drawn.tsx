// What a draw leaves: its render targets, or a table of a stage's outputs.

import { useMemo } from "preact/hooks";
import { fromBase64 } from "../base64.ts";
import type { OutputTable } from "../generated/protocol.ts";
import { useStore } from "../store.ts";
import { Listed } from "./Listed.tsx";
import { heatMap } from "./overlays.ts";
import type { Drag } from "./PictureBar.tsx";
import { type Run, runs } from "./runs.ts";
import { SurfaceView } from "./Surface.tsx";

export interface PictureProps {
  onDrag?(drag: Drag): void;
  onPixel?(x: number, y: number): void;
}

/** An overlay goes on the first. */
export function Surfaces({ run, ...handlers }: PictureProps & { run: Run }) {
  const { overlay } = useStore(runs);
  const { surfaces = [], costs } = run.result;
  const map = useMemo(
    () => (overlay && costs ? heatMap(overlay, new Float32Array(fromBase64(costs).buffer)) : undefined),
    [overlay, costs],
  );
  return (
    <div class="surfaces" style={{ "--count": surfaces.length }}>
      {surfaces.map((surface, i) => (
        <SurfaceView
          key={surface.name}
          surface={surface}
          fullSize={run.preview}
          map={i === 0 ? map : undefined}
          {...handlers}
        />
      ))}
    </div>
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
