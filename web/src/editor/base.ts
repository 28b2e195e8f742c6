// What the source editor and the read-only listings share.

import { standardKeymap } from "@codemirror/commands";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { StyleModule } from "style-mod";

// In a document CodeMirror writes a <style> element, which a strict Content-Security-Policy forbids.
// In a shadow root it adopts a constructed sheet, which is allowed. So it is shown the document in the
// shape of a shadow root.
const documentAsRoot = {
  ownerDocument: document,
  get adoptedStyleSheets() {
    return document.adoptedStyleSheets;
  },
  set adoptedStyleSheets(sheets) {
    document.adoptedStyleSheets = sheets;
  },
} as ShadowRoot;
const mount = StyleModule.mount;
StyleModule.mount = (root, modules) => mount(root === document ? documentAsRoot : root, modules);

const highlighting = HighlightStyle.define([
  { tag: tags.comment, class: "code-comment" },
  { tag: tags.keyword, class: "code-keyword" },
  { tag: tags.controlKeyword, class: "code-control" },
  { tag: tags.typeName, class: "code-type" },
  { tag: tags.number, class: "code-number" },
  { tag: tags.string, class: "code-string" },
  { tag: [tags.labelName, tags.namespace], class: "code-symbol" },
  { tag: tags.modifier, class: "code-quiet" },
]);

/** `label` is the name that assistive technology gives the text box. */
export function baseExtensions(label: string): Extension {
  return [
    syntaxHighlighting(highlighting),
    search({ top: true }),
    keymap.of([...searchKeymap, ...standardKeymap]),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
  ];
}

/** A CodeMirror view that lives as long as the calling component, inside the element given `parent`. */
export function useEditorView(doc: string, extensions: () => Extension) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useMemo(
    () => new EditorView({ state: EditorState.create({ doc, extensions: extensions() }) }),
    [],
  );
  useLayoutEffect(() => {
    parent.current?.append(view.dom);
    view.setRoot(view.dom.getRootNode() as Document | ShadowRoot);
    return () => view.destroy();
  }, [view]);
  return { parent, view };
}

/** A box that always holds the newest value, for callbacks that outlive a render. */
export function useLatest<T>(value: T): { readonly current: T } {
  const box = useRef(value);
  box.current = value;
  return box;
}
