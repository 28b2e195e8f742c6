import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { highlightSelectionMatches } from "@codemirror/search";
import { Compartment, EditorState, type Extension, type Transaction } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { useLayoutEffect } from "preact/hooks";
import type { Diagnostic, Explanation, LineMark } from "../generated/protocol.ts";
import type { Language } from "../session/language.ts";
import type { Lines } from "../session/session.ts";
import { baseExtensions, useEditorView, useLatest } from "./base.ts";
import { marksFor, remarkMarks, showMarks } from "./diagnostics.ts";
import { faultMarks, type RunFault, stoppedLine, useStoppedLine } from "./faults.ts";
import { glsl } from "./glsl.ts";
import { gen, llvm, spirv, visa } from "./languages.ts";
import { opencl } from "./opencl.ts";
import { type Ties, tiesExtension, useTies } from "./ties.ts";
import { useUniformity } from "./uniformity.ts";

interface Props {
  /** Read once: the editor owns the text from then on. Give it a new `key` to load another. */
  initialText: string;
  /** Its name for assistive technology. */
  label?: string;
  language?: Language;
  /** Takes the place of what an empty editor says for the language. */
  hint?: string;
  /** Explains the instructions of Gen assembly. */
  help?: Extension;
  diagnostics: readonly Diagnostic[];
  /** Those of the last run, if it was of this text. */
  faults?: readonly RunFault[];
  ties: Ties;
  /** Which lines are uniform, while a panel that knows is open. */
  marks?: readonly LineMark[];
  /** The compiler's, while their panel is open. */
  remarks?: readonly Explanation[];
  /** The debugger's marks. Read once. */
  debugging?: Extension;
  /** `isPastedWhole` says that a paste has replaced all that was there. */
  onEdit(text: string, isPastedWhole: boolean): void;
}

const noFaults: RunFault[] = [];

const languageSlot = new Compartment();
const languageSupport: Record<Language, [highlighting: Extension, hint: Extension]> = {
  llvm: [llvm, placeholder("Paste LLVM IR for spir64, or drop a file here.")],
  opencl: [opencl, placeholder("Type a kernel in OpenCL C, or drop a file here.")],
  spirv: [spirv, placeholder("Paste what spirv-dis prints, or drop a .spv file here.")],
  glsl: [glsl, placeholder("Type a shader in GLSL, paste one from Shadertoy, or drop a file here.")],
  visa: [visa, placeholder("Paste vISA assembly, or drop a .visaasm file here.")],
  gen: [gen, placeholder("Paste Gen assembly, or drop an .asm file here.")],
};

function supportFor(language: Language, hint: string | undefined): Extension {
  const [highlighting, usualHint] = languageSupport[language];
  return [highlighting, hint ? placeholder(hint) : usualHint];
}

/** What makes a view an editor. */
export const editing: Extension = [
  lineNumbers(),
  highlightActiveLineGutter(),
  highlightSpecialChars(),
  highlightSelectionMatches({ minSelectionLength: 2 }),
  bracketMatching(),
  history(),
  keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
  // A dropped file is for the host to open, not text to insert.
  EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
  EditorView.domEventHandlers({ beforeinput: insertText }),
  EditorState.transactionExtender.of(showTopOfPastedFile),
];

export function SourceEditor(props: Props) {
  const { initialText, language = "llvm", hint, help, diagnostics, faults = noFaults, remarks, ties } = props;
  const latest = useLatest(props);
  const { parent, view } = useEditorView(initialText, () => [
    baseExtensions(props.label ?? "Source"),
    languageSlot.of(supportFor(language, hint)),
    props.debugging ?? [],
    editing,
    stoppedLine,
    tiesExtension((line) => latest.current.ties.onHover(line)),
    EditorView.updateListener.of(({ docChanged, selectionSet, state, transactions }) => {
      if (docChanged) latest.current.onEdit(state.doc.toString(), transactions.some(pastesWhole));
      if (docChanged || selectionSet) latest.current.ties.onSelect(selectedLines(state));
    }),
  ]);

  useTies(view, ties);
  useUniformity(view, props.marks);
  useLayoutEffect(() => {
    view.dispatch({ effects: languageSlot.reconfigure([supportFor(language, hint), help ?? []]) });
  }, [view, language, hint, help]);
  useLayoutEffect(() => {
    const { doc } = view.state;
    showMarks(view, [
      ...marksFor(doc, diagnostics),
      ...faultMarks(doc, faults),
      ...remarkMarks(doc, remarks),
    ]);
  }, [view, diagnostics, faults, remarks]);
  useStoppedLine(view, faults);
  useLayoutEffect(() => select(view, ties.selected), [view, ties.selected]);
  return <div class="code" ref={parent} />;
}

/**
 * Takes over two kinds of input from Chromium. Over a selection, it gives the new text the old one's colour in an inline
 * style, which our policy forbids. And after it has put in several lines, as dictation does, CodeMirror reads back all
 * that is drawn of a long text, and loses the line break at the top of that.
 */
function insertText({ inputType, data }: InputEvent, view: EditorView): boolean {
  if (inputType !== "insertText" || !data || view.composing) return false;
  if (view.state.selection.main.empty && !data.includes("\n")) return false;
  view.dispatch(view.state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
  return true;
}

/** The cursor lands at the end of a pasted module, where clang puts attributes and metadata, not the kernel. */
function showTopOfPastedFile(transaction: Transaction) {
  return pastesWhole(transaction) ? { effects: EditorView.scrollIntoView(0) } : null;
}

function pastesWhole(transaction: Transaction): boolean {
  const { doc, selection } = transaction.startState;
  return (
    selection.main.from === 0 && selection.main.to === doc.length && transaction.isUserEvent("input.paste")
  );
}

function selectedLines({ doc, selection: { main } }: EditorState): Lines {
  // Selecting whole lines ends at the start of the next one, which does not count.
  return [doc.lineAt(main.from).number, doc.lineAt(Math.max(main.from, main.to - 1)).number];
}

/** Moves the selection to lines that were chosen elsewhere: in a listing, or by a link. */
function select(view: EditorView, lines: Lines): void {
  if (selectedLines(view.state).every((line, i) => line === lines[i])) return;
  const { doc } = view.state;
  const first = doc.line(Math.min(lines[0], doc.lines));
  const last = doc.line(Math.min(lines[1], doc.lines));
  view.dispatch({
    selection: { anchor: first.number === last.number ? first.from : last.to, head: first.from },
    effects: EditorView.scrollIntoView(first.from, { yMargin: 60 }),
  });
}
