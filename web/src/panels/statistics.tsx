import type { ComponentChildren } from "preact";
import type { LineShare, StatisticsData } from "../generated/protocol.ts";
import type { PanelProps } from "./panel.ts";
import { formatFigure, LineButton, useSourceLines } from "./parts.tsx";

export function Summary({ data }: PanelProps<StatisticsData>) {
  const chosen = data.variants.find((variant) => variant.chosen);
  return <span class="chip">SIMD{chosen?.simd}</span>;
}

export function Body({ data, session, ties }: PanelProps<StatisticsData>) {
  const textOf = useSourceLines(session.source, data);
  const total = data.mix.reduce((sum, { cycles }) => sum + cycles, 0);
  return (
    <div class="sheet statistics">
      <Widths {...data} />
      <Shares
        title="Instruction mix"
        heading="Kind"
        total={total}
        rows={data.mix.map((share) => [
          <>
            {share.kind} <small>{listOpcodes(share.opcodes)}</small>
          </>,
          share,
        ])}
      />
      <Shares
        title="Costliest lines"
        heading="Source"
        total={total}
        rows={data.lines.map((share) => [
          <LineButton line={share.line} ties={ties}>
            <code>{textOf(share.line)}</code>
          </LineButton>,
          share,
        ])}
      >
        Cycles are a model's, for a lone thread that always hits the cache. A loop counts for each iteration,
        or 8 times if the code does not say how many. A wait counts against the line that needs the result.
        They compare code, and do not predict time.
      </Shares>
    </div>
  );
}

function listOpcodes(opcodes: Record<string, number>): string {
  return Object.entries(opcodes)
    .sort(([, a], [, b]) => b - a)
    .map(([name, n]) => `${n}\u00a0${name}`)
    .join(", ");
}

function Widths({ variants, figures }: StatisticsData) {
  // Machine code that was read has one width, and does not say why.
  const wasChosen = variants.some(({ outcome }) => outcome);
  const emphasis = (column: number) => (variants[column]?.chosen ? "chosen" : undefined);
  return (
    <div>
      <h3>{wasChosen ? "SIMD widths" : "Figures"}</h3>
      <ul class="outcomes" hidden={!wasChosen}>
        {variants.toReversed().map(({ simd, chosen, outcome }) => (
          <li class={chosen ? "chosen" : undefined}>
            <b>SIMD{simd}</b> {outcome}
          </li>
        ))}
      </ul>
      <table class="figures">
        <thead>
          <tr>
            <th scope="col">Figure</th>
            {variants.map(({ simd }, i) => (
              <th scope="col" class={emphasis(i)}>
                SIMD{simd}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {figures.map(({ name, help, values }) => (
            <tr>
              <th scope="row" title={help}>
                {name}
              </th>
              {values.map((value, i) => (
                <td class={emphasis(i)}>{formatFigure(value)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

interface SharesProps {
  title: string;
  heading: string;
  rows: [label: ComponentChildren, share: Omit<LineShare, "line">][];
  /** The kernel's cycles. */
  total: number;
  children?: ComponentChildren;
}

function Shares({ title, heading, rows, total, children }: SharesProps) {
  return (
    <div>
      <h3 hidden={rows.length === 0}>{title}</h3>
      <table class="figures shares" hidden={rows.length === 0}>
        <thead>
          <tr>
            <th scope="col">{heading}</th>
            <th scope="col">Count</th>
            <th scope="col">Cycles</th>
          </tr>
        </thead>
        <tbody>
          {rows.map(([label, { instructions, cycles }]) => (
            <tr>
              <th scope="row">{label}</th>
              <td>{formatFigure(instructions)}</td>
              <td class="bar" style={{ "--share": cycles / total }}>
                {formatFigure(cycles)}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {children && <p class="caveat">{children}</p>}
    </div>
  );
}
