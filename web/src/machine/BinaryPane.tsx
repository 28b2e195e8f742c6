import { useContext, useState } from "preact/hooks";
import { Maximize } from "../app/Arrange.tsx";
import { closeBinary } from "../app/documents.ts";
import { Picker } from "../app/Picker.tsx";
import { type AppStore, changeSession } from "../app/state.ts";
import { CompilerContext } from "../compiler/context.ts";
import { debuggerSlot } from "../debugger/link.ts";
import { Listing } from "../editor/Listing.tsx";
import { Problems } from "../editor/Problems.tsx";
import { SourceEditor } from "../editor/SourceEditor.tsx";
import type { Ties } from "../editor/ties.ts";
import type { Diagnostic, Opened } from "../generated/protocol.ts";
import { useRunFaults } from "../runner/faults.ts";
import type { Binary } from "../session/session.ts";
import { compileItsSpirv } from "./spirv.ts";

const noOrigins: number[] = [];
const noDiagnostics: Diagnostic[] = [];

interface Props {
  store: AppStore;
  binary: Binary;
  ties: Ties;
}

/** Takes the editor's place while a zebin is open. It has the binary's source, if the user gives that, and .ze_info. */
export function BinaryPane({ store, binary, ties }: Props) {
  const { session, inspected, diagnostics, draft, unsaved, stale, output, failure, attempt } = store.state;
  const compiler = useContext(CompilerContext);
  const [picked, pick] = useState<boolean>();
  const showsSource = picked ?? Boolean(session.source || inspected?.file);
  const faults = useRunFaults(stale || !session.source ? undefined : output);
  // An empty editor has none of the lines that the code is tied to.
  const sourceTies: Ties = session.source
    ? ties
    : { ...ties, coloured: noOrigins, selected: firstLine, onSelect() {} };
  const choice = (label: string, isSource: boolean) => (
    <button type="button" aria-pressed={showsSource === isSource} onClick={() => pick(isSource)}>
      {label}
    </button>
  );
  return (
    <section class="pane binary" aria-label="Binary">
      <header>
        <div class="binary-views">
          {choice("Source", true)}
          {choice(".ze_info", false)}
        </div>
        <div class="summary">
          <h2 class="document-state" title={draft?.name ?? binary.name}>
            {draft?.name ?? binary.name}
          </h2>
          {inspected?.target && <span class="chip">{inspected.target}</span>}
          {unsaved && <span class="chip warning">Not saved</span>}
        </div>
        <button type="button" class="show-ir" onClick={() => closeBinary(store)}>
          Back to the text
        </button>
        <Maximize id="editor" store={store} />
      </header>
      <div class="pane-body" hidden={!showsSource}>
        <SourceEditor
          key={store.state.sourcesAdded}
          initialText={session.source}
          language="opencl"
          hint={`Paste ${inspected?.file || "the binary's source"} here, or drop it on the page.`}
          diagnostics={noDiagnostics}
          faults={faults}
          ties={sourceTies}
          debugging={debuggerSlot("source")}
          onEdit={(source) => changeSession(store, { source })}
        />
      </div>
      {!showsSource && (
        <div class="pane-body">
          <Listing
            label=".ze_info"
            text={inspected?.info ?? ""}
            origins={noOrigins}
            ties={ties}
            extensions={[]}
          />
        </div>
      )}
      {inspected?.kernel && (
        <div class="footnote binary-note">
          <AboutLines store={store} binary={binary} inspected={inspected} />
          {inspected.hasSpirv && compiler && (
            <button
              type="button"
              title="Shows genplay's code for the same program, beside this binary's"
              onClick={() => compileItsSpirv(store, compiler, binary)}
            >
              Compile its SPIR-V
            </button>
          )}
        </div>
      )}
      <Problems
        diagnostics={diagnostics.filter(({ line }) => line === 0)}
        failure={failure}
        onRetry={() => store.update({ attempt: attempt + 1 })}
        onSelect={ties.onSelect}
      />
    </section>
  );
}

const firstLine = [1, 1] as const;

/** Says which file the binary's lines are of, and what speaks against the text being that file. */
function AboutLines({
  store,
  binary,
  inspected: { file, files },
}: Omit<Props, "ties"> & { inspected: Opened }) {
  const { session, output } = store.state;
  if (!file) {
    return (
      <span>
        No source lines. ocloc adds them with <code>-options -g</code>.
      </span>
    );
  }
  const last = output?.linesWithCode.at(-1) ?? 0;
  const isShort = session.source && session.source.split("\n", last).length < last;
  const isOther = session.source && binary.sourceName && binary.sourceName !== file;
  return (
    <>
      {files.length > 1 ? (
        <Picker
          label="Lines of"
          value={file}
          choices={files.map((name) => [name, name])}
          onPick={(sourceName) => changeSession(store, { binary: { ...binary, sourceName } })}
        />
      ) : (
        <span>
          Lines of <code>{file}</code>
        </span>
      )}
      {isShort ? (
        <span class="chip warning">The binary has code from line {last}, past the end of this text</span>
      ) : (
        isOther && <span class="chip warning">This text is from {binary.sourceName}</span>
      )}
    </>
  );
}
