import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Ties } from "../editor/ties.ts";
import type { Lines, PanelId, Session } from "../session/session.ts";
import { EditorPane } from "./EditorPane.tsx";
import { PanelPane, PanelTabs, PanelTitle } from "./PanelPane.tsx";
import { Split } from "./Split.tsx";
import { type AppStore, changeSession } from "./state.ts";

const narrowScreen = matchMedia("(max-width: 860px)");
const noLines: number[] = [];

/** The editor and the open panels: in columns on a wide screen, and one above the other on a phone. */
export function Workspace({ store }: { store: AppStore }) {
  const { session, output, stale, hovered } = store.state;
  const narrow = useMatches(narrowScreen);
  const actions = useMemo(() => actionsOn(store), [store]);
  const ties: Ties = {
    coloured: (!stale && output?.linesWithCode) || noLines,
    hovered,
    selected: session.lines,
    onHover: actions.onHover,
    onSelect: actions.onSelect,
  };

  const editor = <EditorPane key="editor" store={store} ties={ties} />;
  const Title = narrow ? PanelTabs : PanelTitle;
  const pane = (id: PanelId, key: string = id) => (
    <PanelPane key={key} id={id} store={store} ties={ties} onChange={actions.onChange} Title={Title} />
  );

  if (narrow) {
    const parts = [editor, ...session.panels.slice(0, 1).map((id) => pane(id, "tabs"))];
    return <Split store={store} name="phone" direction="column" parts={parts} />;
  }
  const columns = columnsOf(session.panels).map((ids, i) => (
    <Split
      key={i}
      store={store}
      name={`column${i}`}
      direction="column"
      parts={ids.map((id) => pane(id))}
      initial={ids.length === 2 ? [0.6, 0.4] : undefined}
    />
  ));
  const initial = columns.length === 2 ? [0.35, 0.41, 0.24] : undefined;
  return (
    <Split store={store} name="columns" direction="row" initial={initial} parts={[editor, ...columns]} />
  );
}

/** The first panel has a column to itself until there are more than three. */
function columnsOf(ids: PanelId[]): PanelId[][] {
  const middle = Math.max(1, Math.floor(ids.length / 2));
  return [ids.slice(0, middle), ids.slice(middle)].filter((column) => column.length > 0);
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
