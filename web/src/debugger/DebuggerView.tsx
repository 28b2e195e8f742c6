// The debugger, as the Debug panel and a paused demo both show it. cmd/genplay/internal/docs/page.html draws a still of it.

import { useMemo } from "preact/hooks";
import type { Ties } from "../editor/ties.ts";
import type { Moment, RunData } from "../generated/protocol.ts";
import { useStore } from "../store.ts";
import { Channels } from "./Channels.tsx";
import { Controls } from "./Controls.tsx";
import type { Debugger } from "./debugger.ts";
import { moveByKey } from "./keys.ts";
import { MemoryPane, RegistersPane } from "./Storage.tsx";

export function DebuggerView({ debugger: debug, ties }: { debugger: Debugger; ties: Ties }) {
  const { data, moment, problem, pending, cancelled, tab } = useStore(debug);
  const onKeyDown = (event: KeyboardEvent) => {
    const isTyping = (event.target as Element).matches("input:not([type=checkbox]), select");
    if (!isTyping) moveByKey(debug, event, "letter");
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys of the controls in it
    <div class="debugger" aria-busy={pending > 0} onKeyDown={onKeyDown}>
      <Controls debugger={debug} />
      {(pending > 0 || cancelled) && <Progress debugger={debug} />}
      {problem && <p class="debug-note debug-fault">{problem}</p>}
      {moment && data && (
        <>
          <Status moment={moment} data={data} />
          {tab === "channels" && <Channels debugger={debug} moment={moment} ties={ties} />}
          {tab === "registers" && <RegistersPane debugger={debug} rows={moment.registers} />}
          {tab === "memory" && <MemoryPane debugger={debug} window={moment.memory} />}
        </>
      )}
    </div>
  );
}

/** The style sheet shows it only once a job has taken long enough to notice. */
function Progress({ debugger: debug }: { debugger: Debugger }) {
  const { cancelled } = debug.state;
  return (
    <p class="debug-progress" data-cancelled={cancelled}>
      {cancelled ? "Cancelled." : "Running…"}
      {debug.canCancel && (
        <button
          type="button"
          class="button outlined"
          onClick={() => (cancelled ? debug.retry() : debug.cancel())}
        >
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
        <code title={spell(index)}>{spell(index)}</code>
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
          {fault ? `The run ends in a fault: ${fault}` : note}
        </p>
      )}
    </>
  );
}
