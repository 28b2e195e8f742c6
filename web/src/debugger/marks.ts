// The debugger in the source and in the assembly: the line that is about to run, and a gutter of breakpoints.

import { type Extension, RangeSet, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter, keymap, ViewPlugin } from "@codemirror/view";
import type { Debugger, DebuggerState } from "./debugger.ts";

/** Lines count from 1, and 0 is none. */
interface Marked {
  current: number;
  breakpoints: number[];
}

/** How one text has the debugger's places. */
interface Mapping {
  marked(state: DebuggerState, doc: Text): Marked;
  toggle(line: number, doc: Text): void;
}

class Marker extends GutterMarker {
  constructor(override readonly elementClass: string) {
    super();
  }
}

const breakpoint = new Marker("debug-breakpoint");
const arrow = new Marker("debug-arrow");
const currentLine = Decoration.line({ class: "debug-current" });
const stateChanged = StateEffect.define();

/** CodeMirror's own way would also scroll the page around a demo. */
function reveal(view: EditorView, line: number): void {
  const margin = 2 * view.defaultLineHeight;
  view.requestMeasure({
    read({ scrollDOM: { scrollTop, clientHeight }, state: { doc } }) {
      const { top, bottom } = view.lineBlockAt(doc.line(Math.min(line, doc.lines)).from);
      const inView = top >= scrollTop + margin && bottom <= scrollTop + clientHeight - margin;
      return inView ? undefined : top - clientHeight / 2;
    },
    write(top) {
      if (top !== undefined) view.scrollDOM.scrollTop = top;
    },
  });
}

function marks(debug: Debugger, mapping: Mapping): Extension {
  const field = StateField.define<Marked>({
    create: ({ doc }) => mapping.marked(debug.state, doc),
    update: (marked, { docChanged, effects, newDoc }) =>
      docChanged || effects.some((effect) => effect.is(stateChanged))
        ? mapping.marked(debug.state, newDoc)
        : marked,
  });
  const startsOf = (doc: Text, lines: number[]) =>
    lines.filter((line) => line > 0 && line <= doc.lines).map((line) => doc.line(line).from);
  const toggleAt = ({ state: { doc } }: EditorView, position: number) => {
    mapping.toggle(doc.lineAt(position).number, doc);
    return true;
  };
  return [
    field,
    EditorView.decorations.compute([field], (state) =>
      Decoration.set(startsOf(state.doc, [state.field(field).current]).map((at) => currentLine.range(at))),
    ),
    gutter({
      class: "debug-gutter",
      renderEmptyElements: true,
      markers({ state }) {
        const { current, breakpoints } = state.field(field);
        const dots = startsOf(state.doc, breakpoints).map((at) => breakpoint.range(at));
        return RangeSet.of([...dots, ...startsOf(state.doc, [current]).map((at) => arrow.range(at))], true);
      },
      domEventHandlers: { mousedown: (view, { from }) => toggleAt(view, from) },
    }),
    keymap.of([{ key: "F9", run: (view) => toggleAt(view, view.state.selection.main.head) }]),
    ViewPlugin.define((view) => {
      const revealCurrent = () =>
        view.state.field(field).current && reveal(view, view.state.field(field).current);
      revealCurrent();
      const destroy = debug.subscribe((before) => {
        const watched = ["moment", "data", "breakLines", "breakInstructions"] as const;
        if (watched.every((key) => before[key] === debug.state[key])) return;
        view.dispatch({ effects: stateChanged.of(null) });
        // After an edit the step is the same, and the view stays where the user is typing.
        if (before.moment?.step !== debug.state.moment?.step) revealCurrent();
      });
      return { destroy };
    }),
  ];
}

export function sourceMarks(debug: Debugger): Extension {
  const keepBreakpoints = EditorView.updateListener.of(({ docChanged, changes, startState, state }) => {
    if (!docChanged) return;
    const moved = debug.state.breakLines
      .filter((line) => line <= startState.doc.lines)
      .map((line) => state.doc.lineAt(changes.mapPos(startState.doc.line(line).to, -1)).number);
    if (String(moved) !== String(debug.state.breakLines)) debug.update({ breakLines: [...new Set(moved)] });
  });
  const mapping: Mapping = {
    marked: ({ moment, breakLines }) => ({ current: moment?.line ?? 0, breakpoints: breakLines }),
    toggle: (line) => debug.toggleBreakpoint("breakLines", line),
  };
  return [marks(debug, mapping), keepBreakpoints];
}

export function assemblyMarks(debug: Debugger): Extension {
  const texts = new WeakMap<Text, string>();
  /** The line of each instruction, counted from 0, if this is the code that was recorded. */
  function linesIn(doc: Text): number[] {
    if (!texts.has(doc)) texts.set(doc, doc.toString().trimEnd());
    const { data } = debug.state;
    return data && data.assembly.trimEnd() === texts.get(doc) ? data.lines : [];
  }
  return marks(debug, {
    marked({ moment, breakInstructions }, doc) {
      const lines = linesIn(doc);
      const lineOf = (index = -1) => (lines[index] ?? -1) + 1;
      return { current: lineOf(moment?.index), breakpoints: breakInstructions.map((index) => lineOf(index)) };
    },
    toggle(line, doc) {
      // A label or a comment stands for the instruction below it.
      const index = linesIn(doc).findIndex((at) => at + 1 >= line);
      if (index >= 0) debug.toggleBreakpoint("breakInstructions", index);
    },
  });
}
