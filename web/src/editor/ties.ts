// Ties between source lines and what they became. The editor and every listing use the same
// extension: each tied line carries its source line, takes that line's colour, and lights up with it.

import { type Extension, RangeSetBuilder, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { useLayoutEffect } from "preact/hooks";
import type { Lines } from "../session/session.ts";

/** What a view needs in order to take part. All numbers are source lines. */
export interface Ties {
  /** The lines that have code, in rising order. Empty while the output is stale. */
  coloured: readonly number[];
  /** The line under the pointer in any view, or 0. */
  hovered: number;
  selected: Lines;
  onHover(line: number): void;
  onSelect(lines: Lines): void;
}

/** The style sheet defines .tie-0 and so on, up to this number. */
const colours = 8;

const setTied = StateEffect.define<DecorationSet>();
const setLit = StateEffect.define<DecorationSet>();
const lit = Decoration.line({ class: "tie-lit" });

/** Decorations that an effect sets, and that follow their lines through edits until it does so again. */
function lineField(effectType: typeof setTied) {
  return StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (set, { effects, changes }) =>
      effects.findLast((effect) => effect.is(effectType))?.value ?? set.map(changes),
    provide: (field) => EditorView.decorations.from(field),
  });
}

const tiedField = lineField(setTied);
const litField = lineField(setLit);

/** The source line that the line around a position is tied to, or 0. */
export function originAt(view: EditorView, position: number): number {
  const { from } = view.state.doc.lineAt(position);
  const cursor = view.state.field(tiedField).iter(from);
  return cursor.value && cursor.from === from ? cursor.value.spec.origin : 0;
}

/** The start of each line that is tied to a source line that passes the test. */
export function positionsOf(view: EditorView, test: (origin: number) => boolean): number[] {
  const positions = [];
  for (const cursor = view.state.field(tiedField).iter(); cursor.value; cursor.next()) {
    if (test(cursor.value.spec.origin)) positions.push(cursor.from);
  }
  return positions;
}

export function tiesExtension(onHover: (line: number) => void): Extension {
  return [
    tiedField,
    litField,
    EditorView.domEventObservers({
      mousemove(event, view) {
        const y = event.clientY - view.documentTop;
        const line = view.lineBlockAtHeight(y);
        onHover(y <= line.bottom ? originAt(view, line.from) : 0);
      },
      mouseleave: () => onHover(0),
    }),
  ];
}

function decorate(doc: Text, coloured: readonly number[], origins?: readonly number[]): DecorationSet {
  const byOrigin = new Map(
    coloured.map((origin, rank) => [origin, Decoration.line({ class: `tie tie-${rank % colours}`, origin })]),
  );
  const builder = new RangeSetBuilder<Decoration>();
  let position = 0;
  let index = 0;
  for (const line of doc.iterLines()) {
    const decoration = byOrigin.get(origins ? (origins[index] ?? 0) : index + 1);
    if (decoration) builder.add(position, position, decoration);
    position += line.length + 1;
    index++;
  }
  return builder.finish();
}

/** Keeps a view's ties current. `origins` gives the source line of each line; the source itself has none. */
export function useTies(view: EditorView, ties: Ties, origins?: readonly number[]): void {
  const { coloured, hovered } = ties;
  const [first, last] = hovered ? [hovered, hovered] : ties.selected;
  useLayoutEffect(() => {
    view.dispatch({ effects: setTied.of(decorate(view.state.doc, coloured, origins)) });
  }, [view, coloured, origins]);
  useLayoutEffect(() => {
    const positions = positionsOf(view, (origin) => first <= origin && origin <= last);
    view.dispatch({ effects: setLit.of(Decoration.set(positions.map((at) => lit.range(at)))) });
  }, [view, coloured, origins, first, last]);
}

/** The classes that colour and light something outside a listing as its source line is. */
export function tieClass({ coloured, hovered, selected }: Ties, line: number): string {
  const rank = coloured.indexOf(line);
  const [first, last] = hovered ? [hovered, hovered] : selected;
  return rank < 0 ? "" : `tie tie-${rank % colours}${first <= line && line <= last ? " tie-lit" : ""}`;
}
