import { useRef, useState } from "preact/hooks";
import { count } from "../format.ts";
import { type Draft, deleteDraft, listDrafts } from "../session/drafts.ts";
import { openDraft, openFile, openText } from "./documents.ts";
import { IconButton } from "./Icon.tsx";
import type { AppStore } from "./state.ts";

const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function FileMenu({ store, close }: { store: AppStore; close(): void }) {
  const [drafts, setDrafts] = useState(listDrafts);
  const chooser = useRef<HTMLInputElement>(null);
  const andClose = (action: () => void) => () => {
    action();
    close();
  };
  const openChosen = () => {
    const file = chooser.current?.files?.[0];
    if (file) void openFile(store, file);
  };
  const discard = (draft: Draft) => {
    if (!confirm(`Delete the draft "${titleOf(draft)}"?`)) return;
    deleteDraft(draft);
    if (draft.key === store.state.draft?.key) store.update({ draft: undefined });
    setDrafts(listDrafts());
  };

  return (
    <>
      <button type="button" class="item" onClick={andClose(() => openText(store, ""))}>
        New <small>An empty editor</small>
      </button>
      <button type="button" class="item" onClick={() => chooser.current?.click()}>
        Open… <small>Text or a zebin. Or drop it anywhere on the page</small>
      </button>
      <input type="file" hidden ref={chooser} onChange={andClose(openChosen)} />
      {!store.state.session.binary && (
        <button type="button" class="item" onClick={andClose(() => store.update({ downloading: true }))}>
          Download zebin <small>Every kernel, as a driver would load it</small>
        </button>
      )}
      <h2>Drafts</h2>
      {drafts.length === 0 && <p>Whatever you type is kept here, in this browser.</p>}
      {drafts.map((draft) => (
        <div key={draft.key} class="item-row">
          <button
            type="button"
            class="item"
            aria-current={draft.key === store.state.draft?.key}
            onClick={andClose(() => openDraft(store, draft))}
          >
            {titleOf(draft)}{" "}
            <small>
              {dates.format(draft.savedAt)} ·{" "}
              {count(draft.session.source.trimEnd().split("\n").length, "line")}
            </small>
          </button>
          <IconButton icon="trash" label={`Delete ${titleOf(draft)}`} onClick={() => discard(draft)} />
        </div>
      ))}
    </>
  );
}

/** A draft goes by the name of its first kernel, or else by its first words. */
function titleOf({ session: { source } }: Draft): string {
  const kernel =
    /^define[^@\n]*spir_kernel[^@\n]*@([^(\n]+)/m.exec(source)?.[1] ??
    /kernel\s+void\s+(\w+)/.exec(source)?.[1];
  return (kernel ?? /\S.*/.exec(source)?.[0] ?? "Empty").slice(0, 40);
}
