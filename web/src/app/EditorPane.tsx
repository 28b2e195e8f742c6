import { SourceEditor } from "../editor/SourceEditor.tsx";
import type { Ties } from "../editor/ties.ts";
import { release } from "../release.ts";
import { ClangProgress, LanguageOffer, LanguagePicker, ShowIR } from "./Language.tsx";
import { type AppStore, changeSession } from "./state.ts";

/** The editor, with the compiler's complaints under it. */
export function EditorPane({ store, ties }: { store: AppStore; ties: Ties }) {
  const { session, opened, draft, diagnostics, failure, attempt } = store.state;
  const example = release.examples.find(({ source }) => source === session.source);
  const saved = draft?.session.source === session.source;
  return (
    <section class="pane" aria-label="Editor">
      <header>
        <LanguagePicker store={store} />
        <div class="summary">{example?.title ?? (saved && "Draft, saved in this browser")}</div>
        <ShowIR store={store} />
      </header>
      <div class="pane-body">
        <SourceEditor
          key={opened}
          initialText={session.source}
          language={session.language}
          diagnostics={diagnostics}
          ties={ties}
          marks={store.state.output?.panels.flow?.marks}
          onEdit={(source) => changeSession(store, { source })}
        />
      </div>
      <ClangProgress store={store} />
      <div class="problems" aria-live="polite">
        <LanguageOffer store={store} />
        {failure && (
          <button type="button" class="problem error" onClick={() => store.update({ attempt: attempt + 1 })}>
            <span>
              {failure} Your text is untouched. <u>Try again</u>
            </span>
          </button>
        )}
        {diagnostics.map(({ severity, line, column, message, note }) => (
          <button
            type="button"
            class={`problem ${severity}`}
            onClick={() => line > 0 && ties.onSelect([line, line])}
          >
            <code>
              {line > 0 && `${line}:${column}: `}
              {severity}:{" "}
            </code>
            <span>
              {message} {note && <small>{note}</small>}
            </span>
          </button>
        ))}
      </div>
    </section>
  );
}
