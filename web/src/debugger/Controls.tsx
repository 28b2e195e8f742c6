// The debugger's bar: the moves, the step and the thread, and what is shown below.

import { useState } from "preact/hooks";
import { Icon } from "../app/Icon.tsx";
import type { RunOutline } from "../generated/protocol.ts";
import type { Debugger, Tab } from "./debugger.ts";
import { commands } from "./keys.ts";

const tabs: [Tab, string][] = [
  ["channels", "Channels"],
  ["registers", "Registers"],
  ["memory", "Memory"],
];

export function Controls({ debugger: debug }: { debugger: Debugger }) {
  const { outline, moment, tab, oneThread } = debug.state;
  const toThread = (group: number, thread: number) =>
    debug.move({ way: "thread", who: { group, thread, item: -1 } });
  return (
    <div class="debug-bar">
      <span class="debug-moves">
        {commands.toReversed().map((command) => (
          <MoveButton debugger={debug} command={command} back />
        ))}
        {commands.map((command) => (
          <MoveButton debugger={debug} command={command} />
        ))}
      </span>
      {outline && moment && (
        <>
          <NumberField
            label="Step"
            value={[moment.step]}
            most={[outline.last]}
            onEnter={([step = 0]) => debug.move({ way: "step", step })}
          />
          {outline.groups > 1 && (
            <NumberField
              label={outline.grid || outline.threads > 1 ? "Group" : "Thread"}
              value={groupID(outline, moment.group)}
              most={outline.grid?.map((count) => count - 1) ?? [outline.groups - 1]}
              onEnter={(id) => toThread(groupSerial(outline, id), moment.thread)}
            />
          )}
          {outline.threads > 1 && (
            <NumberField
              label="Thread"
              value={[moment.thread]}
              most={[outline.threads - 1]}
              onEnter={([thread = 0]) => toThread(moment.group, thread)}
            />
          )}
          {outline.groups * outline.threads > 1 && (
            <label title="Stop only at the breakpoints that this thread reaches">
              <input
                type="checkbox"
                checked={oneThread}
                onChange={() => debug.update({ oneThread: !oneThread })}
              />
              Only this
            </label>
          )}
        </>
      )}
      <span class="debug-tabs">
        {tabs.map(([id, title]) => (
          <button
            type="button"
            class="button"
            aria-pressed={id === tab}
            onClick={() => debug.show({ tab: id })}
          >
            {title}
          </button>
        ))}
      </span>
    </div>
  );
}

interface MoveProps {
  debugger: Debugger;
  command: (typeof commands)[number];
  back?: boolean;
}

function MoveButton({ debugger: debug, command, back = false }: MoveProps) {
  const [label, icon] = back ? command.backwards : command.forwards;
  const keys = [command.letter, command.functionKey].map((key) => (back ? `Shift+${key}` : key));
  return (
    <button
      type="button"
      class="button square"
      aria-label={label}
      aria-keyshortcuts={keys.join(" ")}
      title={`${label} (${keys.join(" or ")})`}
      onClick={() => debug.move({ way: command.way, back })}
    >
      <Icon name={icon} />
    </button>
  );
}

/** Work-groups run with x changing fastest. */
function groupID({ grid }: RunOutline, serial: number): number[] {
  if (!grid) return [serial];
  return grid.map((count, dimension) => {
    const each = grid.slice(0, dimension).reduce((product, inner) => product * inner, 1);
    return Math.floor(serial / each) % count;
  });
}

function groupSerial({ grid = [1] }: RunOutline, id: number[]): number {
  return grid.reduceRight((serial, count, dimension) => serial * count + (id[dimension] ?? 0), 0);
}

interface FieldProps {
  label: string;
  /** These have a number for each dimension. */
  value: number[];
  most: number[];
  onEnter(value: number[]): void;
}

/** Takes what is typed at Enter. The arrow keys count its first number up and down. */
function NumberField({ label, value, most, onEnter }: FieldProps) {
  const [typed, setTyped] = useState<string>();
  function enter(numbers: number[]): void {
    setTyped(undefined);
    if (!numbers.every(Number.isSafeInteger)) return;
    onEnter(most.map((limit, i) => Math.max(Math.min(numbers[i] ?? 0, limit), 0)));
  }
  function onKeyDown(event: KeyboardEvent): void {
    // In one number a comma only groups digits.
    const parts = most.length > 1 ? typed?.trim().split(/[\s,]+/) : typed && [typed.replace(/[\s,]/g, "")];
    const change = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (event.key === "Enter" && parts) enter(parts.map(Number));
    if (event.key === "Escape") setTyped(undefined);
    if (change === undefined) return;
    event.preventDefault();
    enter(value.with(0, (value[0] ?? 0) + change));
  }
  return (
    <label title={`Up to ${most.join(",")}`}>
      {label}
      <input
        value={typed ?? value.join(",")}
        autocomplete="off"
        style={{ "--digits": most.join(",").length }}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        onBlur={() => setTyped(undefined)}
        onKeyDown={onKeyDown}
      />
    </label>
  );
}
