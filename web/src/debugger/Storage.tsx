// The registers and the memory, as they are before the instruction runs, with what it reads and writes lit up.

import { useLayoutEffect, useRef } from "preact/hooks";
import type { MemoryView, MemoryWindow, RegisterRow } from "../generated/protocol.ts";
import { scalarTypes } from "../generated/tables.ts";
import type { Debugger } from "./debugger.ts";

/** A row of memory. */
const rowElements = 16;

function litClass(
  { read, written }: Pick<RegisterRow, "read" | "written">,
  cell: number,
): string | undefined {
  if (written?.includes(cell)) return "written";
  return read?.includes(cell) ? "read" : undefined;
}

/** Scrolls to the first cell that is lit, unless one is in view already. */
function useScrollerToLit(shown: unknown) {
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const lit = [...element.querySelectorAll<HTMLElement>(".written, .read")];
    const { scrollTop, clientHeight } = element;
    const inView = ({ offsetTop, offsetHeight }: HTMLElement) =>
      offsetTop >= scrollTop && offsetTop + offsetHeight <= scrollTop + clientHeight;
    if (lit[0] && !lit.some(inView)) element.scrollTop = lit[0].offsetTop - clientHeight / 3;
  }, [shown]);
  return scroller;
}

interface TypeProps {
  value: string;
  /** What the empty value means. */
  usual: string;
  onPick(type: string): void;
}

function TypeChoice({ value, usual, onPick }: TypeProps) {
  return (
    <label>
      Type
      <select value={value} onChange={({ currentTarget }) => onPick(currentTarget.value)}>
        <option value="">{usual}</option>
        {["hex", ...scalarTypes].map((type) => (
          <option value={type}>{type}</option>
        ))}
      </select>
    </label>
  );
}

function Legend() {
  return (
    <span class="debug-legend">
      <span class="read">read</span> <span class="written">to be written</span> <code>?</code> never written
    </span>
  );
}

export function RegistersPane({ debugger: debug, rows }: { debugger: Debugger; rows?: RegisterRow[] }) {
  const scroller = useScrollerToLit(rows);
  // A register takes the same width whatever its type, so equal bytes line up.
  const columns = Math.max(...(rows ?? []).map(({ cells }) => cells.length));
  return (
    <>
      <div class="debug-options">
        <TypeChoice
          value={debug.state.registerType}
          usual="as the code uses it"
          onPick={(registerType) => debug.show({ registerType })}
        />
        <Legend />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div class="debug-scroller" ref={scroller} tabIndex={0}>
        <table class="debug-storage" aria-label="Registers">
          <tbody>
            {rows?.map((row) => (
              <tr key={row.number}>
                <th scope="row">
                  r{row.number} <small>{row.type}</small>
                </th>
                {row.cells.map((cell, i) => (
                  <td class={litClass(row, i)} colSpan={columns / row.cells.length}>
                    {cell}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

export function MemoryPane({ debugger: debug, window }: { debugger: Debugger; window?: MemoryWindow }) {
  const scroller = useScrollerToLit(window);
  const { memory } = debug.state;
  if (!window) return null;
  const { names, name, type, size, count, start, cells } = window;
  if (names.length === 0) return <p class="debug-note">This run has no memory.</p>;
  const change = (view: MemoryView) => debug.show({ memory: { ...memory, ...view } });
  const goTo = (element: number) => change({ offset: element * size, follow: false });
  const rowStarts = cells.map((_, i) => i).filter((i) => i % rowElements === 0);
  return (
    <>
      <div class="debug-options">
        <select
          aria-label="Which memory"
          value={name}
          onChange={({ currentTarget }) => change({ name: currentTarget.value, offset: 0, follow: false })}
        >
          {names.map((each) => (
            <option value={each}>{each}</option>
          ))}
        </select>
        <TypeChoice value={memory.type ?? ""} usual="its own" onPick={(picked) => change({ type: picked })} />
        <span>
          {type}[{count}]
        </span>
        {count > cells.length && (
          <input
            aria-label="Go to an element"
            placeholder="go to"
            inputmode="numeric"
            autocomplete="off"
            style={{ "--digits": Math.max(String(count).length, 5) }}
            onInput={({ currentTarget: { value } }) => /^\d{1,15}$/.test(value) && goTo(Number(value))}
          />
        )}
        <label title="Show whatever the instruction reads or writes">
          <input
            type="checkbox"
            checked={memory.follow}
            onChange={() => change({ follow: !memory.follow })}
          />
          Follow
        </label>
        <Legend />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div class="debug-scroller" ref={scroller} tabIndex={0}>
        <table class="debug-storage" aria-label={name}>
          <tbody>
            {rowStarts.map((first) => (
              <tr>
                <th scope="row">{start + first}</th>
                {cells.slice(first, first + rowElements).map((cell, i) => (
                  <td class={litClass(window, first + i)}>{cell}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}
