import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { count } from "../format.ts";
import type { Move, Page, ResultBuffer, RunResult } from "../generated/protocol.ts";
import { type PictureProps, Surfaces, TableView } from "./Drawn.tsx";
import { DebugButton } from "./Findings.tsx";
import { lineOf } from "./faults.ts";
import { Listed } from "./Listed.tsx";
import { Picture } from "./Picture.tsx";
import type { Run } from "./runs.ts";

interface Props extends Pick<PictureProps, "onDrag"> {
  run: Run;
  onLine(line: number): void;
  onDebug(move: Move): void;
  underPictures?: ComponentChildren;
}

/** What a run left: its faults, what it printed or drew, and its buffers. */
export function Results({ run, onLine, onDebug, onDrag, underPictures }: Props) {
  const { data, result } = run;
  const { ruler, columns } = useColumns();
  const listing = result.faults.length > 0 ? data.assembly.split("\n") : [];
  return (
    <>
      {result.faults.map((fault) => {
        const { fatal, message, index, thread } = fault;
        const line = lineOf(fault, data);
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
      {result.faults[0]?.fatal && (
        <p class="fault-actions">
          <DebugButton label="Debug the fault" onClick={() => onDebug({ way: "fault" })} />
        </p>
      )}
      {result.printed && <PrintedView run={run} printed={result.printed} />}
      {result.buffers.map(
        ({ name, param, picture }) =>
          picture && (
            <Picture key={name ?? param} name={name ?? data.params[param]?.name ?? ""} picture={picture} />
          ),
      )}
      {result.surfaces && (
        <Surfaces run={run} onDrag={onDrag} onPixel={(x, y) => onDebug({ way: "pixel", x, y })} />
      )}
      {result.surfaces && underPictures}
      {result.tables?.map((table) => (
        <TableView key={table.title} run={run} table={table} />
      ))}
      <div class="ruler" ref={ruler} />
      {result.buffers.map((buffer) => {
        const name = buffer.name ?? `${data.params[buffer.param]?.name ?? ""}${buffer.member ?? ""}`;
        const { memory, start, size } = buffer;
        const onElement = (index: number) =>
          onDebug({ way: "write", memory, offset: start + index * size, size });
        return <BufferView key={name} {...{ run, name, buffer, onElement }} room={columns} />;
      })}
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

function PrintedView({ run, printed }: { run: Run; printed: Required<RunResult>["printed"] }) {
  const heading = (
    <>
      <span class="kind">printed</span>
      <span class="aside">{count(printed.lines, "line")}</span>
    </>
  );
  return (
    <Listed
      run={run}
      listing={printed}
      name="the printed text"
      file="printed.txt"
      heading={heading}
      first={1}
    >
      {({ text }) => <pre class="printed">{text}</pre>}
    </Listed>
  );
}

interface BufferProps {
  run: Run;
  name: string;
  buffer: ResultBuffer;
  /** The characters that fit in a row. */
  room: number;
  onElement(index: number): void;
}

function BufferView({ run, name, buffer, room, onElement }: BufferProps) {
  const heading = (
    <>
      <code>{name}</code>
      <span class="kind">
        {buffer.type}[{buffer.count}]
      </span>
      <span class="aside">
        {buffer.changed > 0 ? `${buffer.changed.toLocaleString("en")} changed` : "unchanged"}
      </span>
    </>
  );
  const file = `${name.replace(/^@/, "")}.txt`;
  return (
    <Listed run={run} listing={buffer} name={name} file={file} heading={heading} open={buffer.changed > 0}>
      {(page) => <Elements {...{ name, page, room, onElement }} />}
    </Listed>
  );
}

/** A click on an element goes to its last write. For the keyboard the table is one stop, with a cursor in it. */
function Elements({ name, page, room, onElement }: Omit<BufferProps, "run" | "buffer"> & { page: Page }) {
  const { start, end, values = [], before = [] } = page;
  const longest = Math.max(2, ...values.map(({ length }) => length));
  const indexWidth = String(end).length + 1;
  const perRow = [16, 8, 4, 2].find((n) => indexWidth + n * (longest + 1.2) <= room) ?? 1;
  const rowStarts = values.map((_, i) => i).filter((i) => i % perRow === 0);
  const [wanted, setCursor] = useState(0);
  const cursor = Math.max(Math.min(wanted, values.length - 1), 0);
  const onKeyDown = (event: KeyboardEvent) => {
    const distance = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -perRow, ArrowDown: perRow }[event.key];
    if (event.key === "Enter") onElement(start + cursor);
    if (distance === undefined) return;
    event.preventDefault();
    setCursor(cursor + distance);
  };
  const onClick = ({ target }: MouseEvent) => {
    const index = (target as Element).closest("td")?.dataset.index;
    // A drag that selects some numbers, to copy them, ends in a click too.
    if (index !== undefined && getSelection()?.isCollapsed !== false) onElement(Number(index));
  };
  return (
    <table
      class="elements"
      aria-label={name}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it has a cursor, which the arrow keys move
      tabIndex={0}
      style={{ "--longest": `${longest}ch` }}
      {...{ onKeyDown, onClick }}
    >
      <tbody>
        {rowStarts.map((i) => (
          <tr>
            <th scope="row">{start + i}</th>
            {values.slice(i, i + perRow).map((value, j) => (
              <td
                title={`[${start + i + j}]${before[i + j] && ` was ${before[i + j]}`}`}
                data-index={start + i + j}
                data-cursor={i + j === cursor || undefined}
              >
                {before[i + j] ? <mark>{value}</mark> : value}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
