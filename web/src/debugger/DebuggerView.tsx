// The debugger, as the Debug panel and a paused demo both show it. cmd/genplay/internal/docs/page.html draws a still of it.

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { useLatest } from "../editor/base.ts";
import type { Ties } from "../editor/ties.ts";
import type { Moment, RunData } from "../generated/protocol.ts";
import { useStore } from "../store.ts";
import { Channels } from "./Channels.tsx";
import { Controls } from "./Controls.tsx";
import type { Debugger } from "./debugger.ts";
import { moveByKey } from "./keys.ts";
import { MemoryPane, RegistersPane } from "./Storage.tsx";

/** A job that is done sooner shows no progress, which would only flicker. */
const noticeableMs = 400;

export function DebuggerView({ debugger: debug, ties }: { debugger: Debugger; ties: Ties }) {
  const { data, moment, problem, pending, cancelled, tab, channel, memory, noVariables } = useStore(debug);
  const isSlow = useLasts(pending > 0, noticeableMs);
  const latestTies = useLatest(ties);
  const onKeyDown = (event: KeyboardEvent) => {
    const isTyping = (event.target as Element).matches("input:not([type=checkbox]), select");
    if (!isTyping) moveByKey(debug, event, "letter");
  };
  // These tables have hundreds of cells, and a step renders this view several times.
  const details = useMemo(() => {
    if (!moment || !data) return null;
    const onLine = (line: number) => latestTies.current.onSelect([line, line]);
    return (
      <>
        <Status moment={moment} data={data} />
        {tab === "channels" && <Channels debugger={debug} moment={moment} onLine={onLine} />}
        {tab === "registers" && <RegistersPane debugger={debug} rows={moment.registers} />}
        {tab === "memory" && <MemoryPane debugger={debug} window={moment.memory} />}
      </>
    );
  }, [data, moment, tab, channel, memory, noVariables]);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the controls in it
    <div class="debugger" aria-busy={pending > 0} onKeyDown={onKeyDown}>
      <Controls debugger={debug} />
      {(isSlow || cancelled) && <Progress debugger={debug} />}
      {problem && <p class="debug-note debug-fault">{problem}</p>}
      {details}
    </div>
  );
}

/** Whether a condition has held for some time. */
function useLasts(holds: boolean, milliseconds: number): boolean {
  const [lasts, setLasts] = useState(false);
  useLayoutEffect(() => {
    if (!holds) return setLasts(false);
    const timer = setTimeout(setLasts, milliseconds, true);
    return () => clearTimeout(timer);
  }, [holds]);
  return holds && lasts;
}

function Progress({ debugger: debug }: { debugger: Debugger }) {
  const { cancelled } = debug.state;
  const act = () => (cancelled ? debug.retry() : debug.cancel());
  return (
    <p class="debug-progress">
      {cancelled ? "Cancelled." : "Running…"}
      {debug.canCancel && (
        <button type="button" class="button outlined" onClick={act}>
          {cancelled ? "Run again" : "Cancel"}
        </button>
      )}
    </p>
  );
}

function Status({ moment, data }: { moment: Moment; data: RunData }) {
  const listing = useMemo(() => data.assembly.split("\n"), [data]);
  const { index, line, place, depth, parked, tokens, fault, note } = moment;
  const spell = (at: number) =>
    (listing[data.lines[at] ?? -1] ?? "")
      .replace(/\/\/.*/, "")
      .trim()
      .replace(/\s+/g, " ");
  const where = (at: number) => (data.origins[at] ? `line ${data.origins[at]}` : `instruction ${at}`);
  return (
    <>
      <p class="debug-status" role="status">
        <b>{line > 0 ? `line ${line}` : "no line"}</b>
        <code>{spell(index)}</code>
        <span>
          {place}
          {depth > 0 && `, call depth ${depth}`}
        </span>
      </p>
      <dl class="debug-waits" tabIndex={0}>
        <dt>Parked</dt>
        {parked.map(({ channels, index: at }) => (
          <dd title={spell(at)}>
            <b>{channels}</b> until {where(at)}
          </dd>
        ))}
        {parked.length === 0 && <dd class="debug-none">none</dd>}
        {tokens && <dt>In flight</dt>}
        {tokens?.map(({ number, index: at, doing, awaited }) => (
          <dd title={spell(at)} data-awaited={awaited}>
            <b>${number}</b> of {where(at)}, {doing}
            {awaited && ": awaited here"}
          </dd>
        ))}
        {tokens?.length === 0 && <dd class="debug-none">no token</dd>}
      </dl>
      {(fault || note) && (
        <p class={fault ? "debug-note debug-fault" : "debug-note"} role="alert">
          {note} {fault && `The run ends in a fault: ${fault}`}
        </p>
      )}
    </>
  );
}
