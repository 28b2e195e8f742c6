import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { count } from "../format.ts";
import { SurfaceView, TableView } from "./Drawn.tsx";
import { Picture } from "./Picture.tsx";
import type { ResultBuffer } from "./protocol.ts";
import type { Run } from "./runs.ts";

/** What a run left: its faults, what it printed or drew, and its buffers. */
export function Results({ run: { data, result }, onLine }: { run: Run; onLine(line: number): void }) {
  const { ruler, columns } = useColumns();
  const listing = result.faults.length > 0 ? data.assembly.split("\n") : [];
  return (
    <>
      {result.faults.map((fault) => {
        const { fatal, message, index, thread, line = data.origins[index] ?? 0 } = fault;
        const instruction = fault.instruction ?? listing[data.lines[index] ?? -1]?.replace(/\/\/.*/, "");
        return (
          <button
            type="button"
            class={`problem fault ${fatal ? "error" : "warning"}`}
            onClick={() => line > 0 && onLine(line)}
          >
            <span>
              <code>
                {line > 0 && `line ${line}: `}
                {fatal ? "fault" : "warning"}:
              </code>{" "}
              {message}
            </span>
            <samp>{instruction}</samp>
            {thread && (
              <small>
                In {thread}.{fatal && " The results are as they were at that moment."}
              </small>
            )}
          </button>
        );
      })}
      {result.stdout && (
        <>
          <h3 class="heading kind">printed</h3>
          <pre class="printed">{result.stdout}</pre>
        </>
      )}
      {result.buffers.map(
        ({ param, picture }) =>
          picture && <Picture key={param} name={data.params[param]?.name ?? ""} picture={picture} />,
      )}
      {result.surfaces && (
        <div class="surfaces" style={{ "--count": result.surfaces.length }}>
          {result.surfaces.map((surface) => (
            <SurfaceView key={surface.name} surface={surface} />
          ))}
        </div>
      )}
      {result.tables?.map((table) => (
        <TableView key={table.title} table={table} />
      ))}
      <div class="ruler" ref={ruler} />
      {result.buffers.map((buffer) => (
        <BufferView
          key={buffer.name ?? buffer.param}
          name={buffer.name ?? data.params[buffer.param]?.name ?? ""}
          buffer={buffer}
          room={columns}
        />
      ))}
    </>
  );
}

/** Measures how many characters fit across the panel. */
function useColumns() {
  const ruler = useRef<HTMLDivElement>(null);
  const [columns, setColumns] = useState(40);
  useLayoutEffect(() => {
    const element = ruler.current;
    if (!element) return;
    // A character of the code font is 0.6 em wide.
    const character = 0.6 * Number.parseFloat(getComputedStyle(element).fontSize);
    const measure = () => setColumns(Math.floor(element.clientWidth / character));
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return { ruler, columns };
}

function BufferView({ name, buffer, room }: { name: string; buffer: ResultBuffer; room: number }) {
  const longest = Math.max(2, ...buffer.spans.flatMap(({ values }) => values.map(({ length }) => length)));
  const indexWidth = String(buffer.count).length + 1;
  const perRow = [16, 8, 4, 2].find((n) => indexWidth + n * (longest + 1.2) <= room) ?? 1;

  const rows = [];
  let end = 0;
  const skipTo = (index: number) =>
    index > end &&
    rows.push(
      <tr>
        <td class="gap" colSpan={perRow + 1}>
          {count(index - end, "element")}, not shown
        </td>
      </tr>,
    );
  for (const { start, values, before } of buffer.spans) {
    skipTo(start);
    for (let i = 0; i < values.length; i += perRow) {
      rows.push(
        <tr>
          <th scope="row">{start + i}</th>
          {values.slice(i, i + perRow).map((value, j) => (
            <td title={`[${start + i + j}]${before[i + j] && ` was ${before[i + j]}`}`}>
              {before[i + j] ? <mark>{value}</mark> : value}
            </td>
          ))}
        </tr>,
      );
    }
    end = start + values.length;
  }
  skipTo(buffer.count);

  return (
    <details class="result" open={buffer.changed > 0}>
      <summary class="heading">
        <code>{name}</code>
        <span class="kind">
          {buffer.type}[{buffer.count}]
        </span>
        <span class="aside">
          {buffer.changed > 0 ? `${buffer.changed.toLocaleString("en")} changed` : "unchanged"}
        </span>
      </summary>
      <table class="elements" aria-label={name}>
        <tbody>{rows}</tbody>
      </table>
    </details>
  );
}
