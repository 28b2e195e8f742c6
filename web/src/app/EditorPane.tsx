import { Problems } from "../editor/Problems.tsx";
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
      <Problems
        diagnostics={diagnostics}
        failure={failure}
        onRetry={() => store.update({ attempt: attempt + 1 })}
        onSelect={ties.onSelect}
      >
        <LanguageOffer store={store} />
      </Problems>
    </section>
  );
}
