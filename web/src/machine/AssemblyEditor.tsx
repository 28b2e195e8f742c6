import { isolateHistory } from "@codemirror/commands";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { type AppStore, changeSession } from "../app/state.ts";
import { isError } from "../compiler/protocol.ts";
import { debuggerSlot } from "../debugger/link.ts";
import { baseExtensions, useEditorView, useLatest } from "../editor/base.ts";
import { marksFor, showMarks } from "../editor/diagnostics.ts";
import { followOrigins, replaceText, useReveal } from "../editor/Listing.tsx";
import { gen } from "../editor/languages.ts";
import { Problems } from "../editor/Problems.tsx";
import { editing } from "../editor/SourceEditor.tsx";
import { type Ties, useTies } from "../editor/ties.ts";
import type { Opened } from "../generated/protocol.ts";
import { useExplain } from "../help/ask.ts";
import { assemblyHelp } from "../help/tooltip.tsx";
import { runCounts } from "../runner/counts.ts";
import type { Binary, Lines } from "../session/session.ts";
import { editedText, originalText, withText } from "./edits.ts";

interface Props {
  store: AppStore;
  binary: Binary;
  inspected: Opened;
  ties: Ties;
}

const noOrigins: number[] = [];

/** The Assembly panel of a binary. It stays whatever is typed in it, so that a mistake can be mended. */
export function AssemblyEditor(props: Props) {
  const { store, binary, inspected, ties } = props;
  const { output, diagnostics } = store.state;
  const latest = useLatest(props);
  const latestTies = useLatest(ties);
  const explain = useExplain(inspected.target);
  const extensions = useMemo(
    () => [
      baseExtensions("Gen code"),
      debuggerSlot("assembly"),
      runCounts,
      editing,
      gen,
      assemblyHelp(explain),
      followOrigins(latestTies),
      EditorView.updateListener.of(({ docChanged, state }) => {
        const { binary } = store.state.session;
        if (!docChanged || !binary) return;
        changeSession(store, { binary: withText(binary, latest.current.inspected, state.doc.toString()) });
      }),
    ],
    [],
  );
  const { parent, view } = useEditorView("", () => extensions);
  useTextOf(view, extensions, binary, inspected);
  useTies(view, ties, output?.panels.assembly?.origins ?? noOrigins);
  useReveal(view, ties);
  useLayoutEffect(() => {
    showMarks(view, marksFor(view.state.doc, diagnostics));
    // The list of problems takes its room from the editor, and could cover the line that is being typed.
    if (view.hasFocus) view.dispatch({ scrollIntoView: true });
  }, [view, diagnostics]);

  const goTo = ([line]: Lines) => {
    const { from } = view.state.doc.line(Math.min(line, view.state.doc.lines));
    view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
    view.focus();
  };
  // The binary's own text comes back as an edit, so that it can be undone.
  const revert = () => {
    replaceText(view, originalText(inspected), isolateHistory.of("full"));
    view.focus();
  };
  const isEdited = useMemo(
    () => editedText(binary, inspected) !== originalText(inspected),
    [binary, inspected],
  );
  return (
    <>
      <div class="code editable-assembly" ref={parent} />
      <Problems
        diagnostics={diagnostics.filter(({ line }) => line > 0)}
        failure={undefined}
        onRetry={() => {}}
        onSelect={goTo}
      />
      <p class="footnote binary-note">
        {footnote(isEdited, diagnostics.some(isError))}
        {isEdited && (
          <button type="button" onClick={revert}>
            Revert
          </button>
        )}
      </p>
    </>
  );
}

function footnote(isEdited: boolean, hasErrors: boolean): string {
  if (hasErrors)
    return `${isEdited ? "Edited. " : ""}There is no zebin to download until the errors are mended.`;
  return isEdited
    ? "Edited. Run and Download use this code."
    : "You can edit this code, and then run or download it.";
}

/** Shows the picked kernel's text. One that was in view before comes back with its history, so Undo still works. */
function useTextOf(view: EditorView, extensions: Extension, binary: Binary, inspected: Opened): void {
  const left = useRef(new Map<string, EditorState>());
  const key = `${inspected.member} ${inspected.kernel}`;
  useLayoutEffect(() => {
    const doc = editedText(binary, inspected);
    const before = left.current.get(key);
    view.setState(before?.doc.toString() === doc ? before : EditorState.create({ doc, extensions }));
    view.dispatch({ effects: EditorView.scrollIntoView(view.state.selection.main.head, { y: "center" }) });
    return () => void left.current.set(key, view.state);
  }, [view, key]);
}
