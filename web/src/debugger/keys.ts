// The moves that have a button, and their keys. With Shift a key goes backwards.

import type { IconName } from "../app/Icon.tsx";
import type { Move } from "../generated/protocol.ts";
import type { Debugger } from "./debugger.ts";

interface Command {
  way: Move["way"];
  /** The letter works inside the debugger, and the function key anywhere in the playground. */
  letter: string;
  functionKey: string;
  forwards: [label: string, icon: IconName];
  backwards: [label: string, icon: IconName];
}

export const commands: Command[] = [
  {
    way: "instruction",
    letter: "I",
    functionKey: "F11",
    forwards: ["Next instruction", "stepOn"],
    backwards: ["Previous instruction", "stepBack"],
  },
  {
    way: "line",
    letter: "N",
    functionKey: "F10",
    forwards: ["Next line", "lineOn"],
    backwards: ["Previous line", "lineBack"],
  },
  {
    way: "breakpoint",
    letter: "C",
    functionKey: "F7",
    forwards: ["Run to a breakpoint", "runOn"],
    backwards: ["Run back to a breakpoint", "runBack"],
  },
];

export function moveByKey(debug: Debugger, event: KeyboardEvent, kind: "letter" | "functionKey"): void {
  const command = commands.find((each) => each[kind] === event.key.toUpperCase());
  if (!command || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  // A key that is held down must not run ahead of what is shown.
  if (!event.repeat || debug.state.pending === 0) debug.move({ way: command.way, back: event.shiftKey });
}
