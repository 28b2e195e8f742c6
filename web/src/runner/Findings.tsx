import { count } from "../format.ts";
import type { Move } from "../generated/protocol.ts";
import { useFindings } from "./checks.ts";

export function ChecksSwitch({ on, onChange }: { on: boolean; onChange(on: boolean): void }) {
  return (
    <label
      class="checks-switch"
      title="Look for races, uninitialized values, stray accesses and divergent barriers"
    >
      <input type="checkbox" checked={on} onChange={() => onChange(!on)} />
      Checks
    </label>
  );
}

export function DebugButton({ label, onClick }: { label: string; onClick(): void }) {
  return (
    <button
      type="button"
      class="to-debugger"
      title="Stop in the debugger where this happened"
      onClick={onClick}
    >
      {label}
    </button>
  );
}

/** The bugs that the checks found in the last run. */
export function Findings({ onLine, onDebug }: { onLine(line: number): void; onDebug(move: Move): void }) {
  const { findings, problem, busy, pixels = 0, skippedPixels } = useFindings();
  if (!findings && !problem && !busy) return null;
  const checked = pixels - (skippedPixels ?? 0);
  const extent = skippedPixels
    ? ` in ${count(checked, "pixel")} of ${pixels.toLocaleString("en")}, from all over the picture`
    : "";
  return (
    <ul class="findings" aria-label="Findings" aria-busy={busy}>
      {findings?.map(({ line, otherLine = 0, by, otherBy, kind, message, note }) => (
        <li>
          {[...new Set([line, otherLine])].map(
            (each) =>
              each > 0 && (
                <button type="button" onClick={() => onLine(each)}>
                  line {each}
                </button>
              ),
          )}
          {message} <DebugButton label="Debug" onClick={() => onDebug({ way: "reach", line, who: by })} />
          {kind === "race" && (
            <DebugButton
              label="Debug the other"
              onClick={() => onDebug({ way: "reach", line: otherLine, who: otherBy })}
            />
          )}
          {note && <small>{note}</small>}
        </li>
      ))}
      {problem && <li class="unfinished">{problem}</li>}
      {!problem && !findings?.length && (
        <li class="clean">{busy ? "Checking…" : `The checks found no bugs${extent}.`}</li>
      )}
    </ul>
  );
}
