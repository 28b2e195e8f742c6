import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Ties } from "../editor/ties.ts";
import type { Lines, PanelId, Session } from "../session/session.ts";
import { BinaryPane } from "./BinaryPane.tsx";
import { EditorPane } from "./EditorPane.tsx";
import { PanelPane, PanelTabs, PanelTitle } from "./PanelPane.tsx";
import { Split } from "./Split.tsx";
import { narrowScreen, wideScreen } from "./screen.ts";
import { type AppStore, changeSession } from "./state.ts";

const noLines: number[] = [];

/** The editor and the open panels: side by side, and one above the other on a phone. */
export function Workspace({ store }: { store: AppStore }) {
  const { session, output, stale, hovered } = store.state;
  const narrow = useMatches(narrowScreen);
  const wide = useMatches(wideScreen);
  const actions = useMemo(() => actionsOn(store), [store]);
  const ties: Ties = {
    coloured: (!stale && output?.linesWithCode) || noLines,
    hovered,
    selected: session.lines,
    onHover: actions.onHover,
    onSelect: actions.onSelect,
  };

  const editor = session.binary ? (
    <BinaryPane key="editor" store={store} binary={session.binary} ties={ties} />
  ) : (
    <EditorPane key="editor" store={store} ties={ties} />
  );
  const Title = narrow ? PanelTabs : PanelTitle;
  const pane = (id: PanelId, key: string = id) => (
    <PanelPane key={key} id={id} store={store} ties={ties} onChange={actions.onChange} Title={Title} />
  );

  if (narrow) {
    const parts = [editor, ...session.panels.slice(0, 1).map((id) => pane(id, "tabs"))];
    return <Split store={store} name="phone" direction="column" parts={parts} first={0.42} />;
  }
  const split = (name: string, direction: "row" | "column", parts: VNode[], first?: number) => (
    <Split key={name} store={store} name={name} direction={direction} parts={parts} first={first} />
  );
  // A line of assembly is long, so the first panel gets all the width it can, and the others go below
  // it unless the screen has room for them at its side.
  const outputs = session.panels.slice(0, 1).map((id) => pane(id));
  const others = session.panels.slice(1).map((id) => pane(id));
  if (others.length > 0) outputs.push(wide ? split("side", "column", others) : split("below", "row", others));
  const right = wide ? split("beside", "row", outputs, 0.66) : split("above", "column", outputs, 0.6);
  return split("main", "row", outputs.length > 0 ? [editor, right] : [editor], wide ? 0.32 : 0.38);
}

function actionsOn(store: AppStore) {
  return {
    onChange: (change: Partial<Session>) => changeSession(store, change),
    onHover(hovered: number) {
      if (hovered !== store.state.hovered) store.update({ hovered });
    },
    onSelect(lines: Lines) {
      if (lines.some((line, i) => line !== store.state.session.lines[i])) changeSession(store, { lines });
    },
  };
}

function useMatches(query: MediaQueryList): boolean {
  const [matches, setMatches] = useState(query.matches);
  useLayoutEffect(() => {
    const update = () => setMatches(query.matches);
    query.addEventListener("change", update);
    return () => query.removeEventListener("change", update);
  }, [query]);
  return matches;
}
