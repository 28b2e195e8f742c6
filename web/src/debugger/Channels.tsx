// The table with a column for each channel: the mask, the instruction's operands, the flags, the variables and
// the arguments.

import { useLayoutEffect, useRef } from "preact/hooks";
import { count } from "../format.ts";
import type { Channel, ChannelRow, Moment } from "../generated/protocol.ts";
import type { Debugger } from "./debugger.ts";

/** Most instructions have no more, so the rows below keep their places from step to step. */
const operandRows = 4;

const maskSigns = { active: "●", parked: "○", absent: "" };

interface Props {
  debugger: Debugger;
  moment: Moment;
  onLine(line: number): void;
}

export function Channels({ debugger: debug, moment, onLine }: Props) {
  const { channel, allVariables, noVariables, outline } = debug.state;
  const { channels, subject, operands, flags, variables, moreVariables } = moment;
  const scroller = useScrollerTo(channel, moment);
  const columns = { channels, picked: channel };
  const blanks = Array.from({ length: operandRows - operands.length });
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div class="debug-scroller" ref={scroller} tabIndex={0}>
      <table class="debug-channels" aria-label="Channels">
        <thead>
          <tr>
            <th scope="row">{subject ?? "channel"}</th>
            {channels.map(({ name, state, helper }, c) => (
              <th
                scope="col"
                title={`Channel ${c}${helper ? ": a helper, outside the triangle" : ""}`}
                data-state={state}
                data-helper={helper}
                data-picked={c === channel || undefined}
                onClick={() => debug.update({ channel: c === channel ? -1 : c })}
              >
                {name || (subject ? "–" : c)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr class="debug-mask">
            <th scope="row">
              <small>mask</small>
            </th>
            {channels.map(({ state }, c) => (
              <td
                title={`Channel ${c} is ${state}`}
                data-state={state}
                data-picked={c === channel || undefined}
              >
                {maskSigns[state]}
              </td>
            ))}
          </tr>
          {operands.map((row) => (
            <Row row={row} {...columns} />
          ))}
          {blanks.map(() => (
            <Row row={{ role: "", name: "", cells: [] }} {...columns} />
          ))}
        </tbody>
        <tbody>
          {flags.map((row) => (
            <Row row={row} {...columns} />
          ))}
        </tbody>
        <tbody>
          {variables?.map((row) => (
            <Row row={row} {...columns} isCurrent={row.line === moment.line} onLine={onLine} />
          ))}
        </tbody>
        <tbody>
          {outline?.arguments?.map((row) => (
            <Row row={row} {...columns} />
          ))}
        </tbody>
      </table>
      {(moreVariables || allVariables) && (
        <button type="button" class="debug-more" onClick={() => debug.show({ allVariables: !allVariables })}>
          {allVariables
            ? "Show only the variables near this line"
            : `Show ${count(moreVariables ?? 0, "more variable")}`}
        </button>
      )}
      {!variables && noVariables && <p class="debug-more">No variables: {noVariables}</p>}
    </div>
  );
}

/** Keeps the picked channel's column in view, though each step gives the columns other widths. */
function useScrollerTo(channel: number, moment: Moment) {
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = scroller.current;
    const column = element?.querySelector<HTMLElement>("thead [data-picked]");
    if (!element || !column) return;
    const left = column.offsetLeft - element.scrollLeft;
    const labels = element.querySelector("th")?.offsetWidth ?? 0;
    const inView = left >= labels && left + column.offsetWidth <= element.clientWidth;
    if (!inView) element.scrollLeft = column.offsetLeft - (element.clientWidth + labels) / 2;
  }, [channel, moment]);
  return scroller;
}

interface RowProps {
  row: ChannelRow;
  channels: Channel[];
  picked: number;
  /** These are for a variable. */
  isCurrent?: boolean;
  onLine?(line: number): void;
}

function Row({ row, channels, picked, isCurrent, onLine }: RowProps) {
  const { role, name, cells, read = 0, written = 0, before, line, text, speculated } = row;
  return (
    <tr data-current={isCurrent || undefined} aria-hidden={!name || undefined}>
      <th scope="row" title={line ? `${role} ${name}` : undefined}>
        {line ? (
          <button type="button" aria-label={`line ${line}`} tabIndex={-1} onClick={() => onLine?.(line)}>
            {line}
          </button>
        ) : (
          <small>{role}</small>
        )}{" "}
        {name}
        {speculated && (
          <abbr title="The code computes this ahead of its line, even for work-items that never get there">
            *
          </abbr>
        )}
      </th>
      {cells.length === 0 ? (
        <td class="debug-text" colSpan={channels.length}>
          <span>{text}</span>
        </td>
      ) : (
        cells.map((cell, c) => {
          const isWritten = ((written >>> c) & 1) === 1;
          return (
            <td
              class={isWritten ? "written" : (read >>> c) & 1 ? "read" : undefined}
              title={isWritten && before ? `was ${before[c]}` : undefined}
              data-state={channels[c]?.state}
              data-picked={c === picked || undefined}
            >
              {cell}
            </td>
          );
        })
      )}
    </tr>
  );
}
