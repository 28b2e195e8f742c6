// Classes for whole lines of a listing, such as those that a diff adds.

import { type Extension, RangeSetBuilder } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

/** `classOf` gets each line in view, with its index from 0. It is asked again on every update. */
export function shading(classOf: (text: string, index: number) => string | undefined): Extension {
  return EditorView.decorations.of(({ viewport, state: { doc } }) => {
    const builder = new RangeSetBuilder<Decoration>();
    const last = doc.lineAt(viewport.to).number;
    for (let number = doc.lineAt(viewport.from).number; number <= last; number++) {
      const { from, text } = doc.line(number);
      const name = classOf(text, number - 1);
      if (name) builder.add(from, from, Decoration.line({ class: name }));
    }
    return builder.finish();
  });
}
