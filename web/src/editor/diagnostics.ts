import { forEachDiagnostic, type Diagnostic as Mark, setDiagnostics } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import type { Diagnostic, Explanation } from "../generated/protocol.ts";

type Placed = Omit<Diagnostic, "severity"> & Pick<Mark, "severity">;

/** Underlines the word that a diagnostic points at. One without a place in the text gets no mark. */
export function marksFor(doc: Text, diagnostics: readonly Placed[]): Mark[] {
  return diagnostics
    .filter(({ line }) => line > 0)
    .map(({ severity, line, column, message, note }) => {
      const { from: start, text } = doc.line(Math.min(line, doc.lines));
      // The compiler counts characters, and the editor UTF-16 units.
      const before = [...text].slice(0, Math.max(column - 1, 0)).join("").length;
      const word = /^(?:[%@!]?"[^"]*"|[%@!#]?[-\w$.]+|.)?/u.exec(text.slice(before))?.[0] ?? "";
      const from = start + before;
      return { severity, from, to: from + word.length, message: note ? `${message}\n${note}` : message };
    });
}

export function remarkMarks(doc: Text, remarks: readonly Explanation[] = []): Mark[] {
  return marksFor(
    doc,
    remarks.map((remark) => ({ ...remark, severity: "info" })),
  );
}

/** CodeMirror closes the tooltip of a mark whenever marks are set, so those that it already has are not set again. */
export function showMarks(view: EditorView, marks: Mark[]): void {
  const spell = ({ severity, message }: Mark, from: number, to: number) =>
    `${from} ${to} ${severity} ${message}`;
  const shown: string[] = [];
  forEachDiagnostic(view.state, (mark, from, to) => shown.push(spell(mark, from, to)));
  const wanted = marks.map((mark) => spell(mark, mark.from, mark.to));
  if (String(shown.sort()) !== String(wanted.sort())) view.dispatch(setDiagnostics(view.state, marks));
}
