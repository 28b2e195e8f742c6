import { useMemo, useState } from "preact/hooks";
import { debuggerSlot } from "../debugger/link.ts";
import { Problems } from "../editor/Problems.tsx";
import { SourceEditor } from "../editor/SourceEditor.tsx";
import type { Ties } from "../editor/ties.ts";
import { useExplain } from "../help/ask.ts";
import { assemblyHelp } from "../help/tooltip.tsx";
import { useRunFaults } from "../runner/faults.ts";
import { takesHeaders } from "../session/language.ts";
import type { Lines } from "../session/session.ts";
import { Maximize } from "./Arrange.tsx";
import { BuildBar, HeaderEditor, HeaderOffer } from "./BuildBar.tsx";
import { DocumentState } from "./DocumentState.tsx";
import { ClangProgress, LanguageOffer, LanguagePicker, ShowIR } from "./Language.tsx";
import { forPastedShader } from "./shaders.ts";
import { type AppStore, changeSession } from "./state.ts";

/** The editor, with the compiler's complaints under it. */
export function EditorPane({ store, ties }: { store: AppStore; ties: Ties }) {
  const { session, opened, stale, diagnostics, failure, attempt } = store.state;
  const faults = useRunFaults(stale ? undefined : store.state.output);
  const explain = useExplain(store.state.statedTarget ?? session.target);
  const help = useMemo(() => assemblyHelp(explain), [explain]);
  const hasBuildBar = takesHeaders(session.language);
  const [picked, setPicked] = useState<{ name?: string; opened: number }>();
  const onShow = (name?: string) => setPicked({ name, opened });
  const names = hasBuildBar && picked?.opened === opened ? Object.keys(session.headers ?? {}) : [];
  const header = names.find((name) => name === picked?.name);
  const showLines = (lines: Lines) => {
    onShow(undefined);
    ties.onSelect(lines);
  };
  return (
    <section class="pane" aria-label="Editor">
      <header>
        <LanguagePicker store={store} />
        <div class="summary">
          <DocumentState store={store} />
        </div>
        <ShowIR store={store} />
        <Maximize id="editor" store={store} />
      </header>
      {hasBuildBar && <BuildBar store={store} shown={header} onShow={onShow} />}
      {header !== undefined && (
        <div class="pane-body">
          <HeaderEditor key={header} store={store} name={header} />
        </div>
      )}
      {/* The source's editor stays, and so does what it can undo. */}
      <div class="pane-body" data-stale={stale} hidden={header !== undefined}>
        <SourceEditor
          key={opened}
          initialText={session.source}
          language={session.language}
          help={session.language === "gen" ? help : undefined}
          diagnostics={diagnostics}
          faults={faults}
          debugging={debuggerSlot("source")}
          ties={ties}
          remarks={stale ? undefined : store.state.output?.panels.remarks}
          marks={store.state.output?.panels.flow?.marks}
          onEdit={(source, isPastedWhole) =>
            changeSession(store, {
              source,
              ...(isPastedWhole && forPastedShader(store.state.session, source)),
            })
          }
        />
      </div>
      <ClangProgress store={store} />
      <Problems
        diagnostics={diagnostics}
        failure={failure}
        onRetry={() => store.update({ attempt: attempt + 1 })}
        onSelect={showLines}
      >
        <LanguageOffer store={store} />
        <HeaderOffer store={store} onShow={onShow} />
      </Problems>
    </section>
  );
}
