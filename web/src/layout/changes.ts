// What the user can do to the layout. Each function gives a change of the session.

import type { Layout } from "../session/layout.ts";
import { defaultPanels, type PanelId } from "../session/session.ts";
import { type Arranged, open, type Room, stackOf } from "./arrange.ts";
import { type Size, shortfall } from "./measure.ts";
import {
  addTabs,
  editorAlone,
  isPlace,
  keepPanels,
  type PaneId,
  type Place,
  type Side,
  splitPlace,
  sum,
  type Tree,
} from "./tree.ts";

function changeLayout(session: Arranged, change: Partial<Layout>): Arranged {
  return { panels: session.panels, layout: { ...session.layout, stack: stackOf(session), ...change } };
}

/** Has the layout follow a new list of panels: it forgets those that close, and shows those that open. */
export function withPanels(session: Arranged, panels: PanelId[]): Arranged {
  const isOpen = (id: PaneId) => id === "editor" || panels.includes(id);
  const { tree, maximized } = session.layout ?? {};
  const opens = panels.some((id) => !session.panels.includes(id));
  const next = { panels, layout: { ...session.layout, stack: stackOf(session) } };
  return changeLayout(next, {
    tree: tree && keepPanels(tree, isOpen),
    maximized: maximized && isOpen(maximized) && !opens ? maximized : undefined,
  });
}

/** Brings a panel into view, and opens it if it is closed. */
export function showPanel(session: Arranged, id: PanelId): Arranged {
  const opened = session.panels.includes(id) ? session : withPanels(session, [...session.panels, id]);
  return changeLayout(opened, { stack: [...new Set([id, ...stackOf(opened)])], maximized: undefined });
}

/** Brings Run into view. If nobody has chosen the panels, it takes the room of Metadata and Buffers. */
export function showRun(session: Arranged): Arranged {
  const untouched = !session.layout?.tree && session.panels.join() === defaultPanels.join();
  return untouched ? { panels: ["run", "assembly"], layout: undefined } : showPanel(session, "run");
}

/** Brings Debug into view. If it is closed it opens as a tab beside Run, so as not to cover Assembly. */
export function showDebug(session: Arranged, shown: Tree): Arranged {
  const besideRun = !session.panels.includes("debug") && session.panels.includes("run");
  const next = showPanel(session, "debug");
  return besideRun ? changeLayout(next, { tree: addTabs(shown, "run", ["debug"]) }) : next;
}

/** Shows a panel from its tab, and leaves its place maximized if it is. */
export function pickTab(session: Arranged, id: PanelId): Arranged {
  return changeLayout(showPanel(session, id), { maximized: session.layout?.maximized && id });
}

export function maximize(session: Arranged, maximized: PaneId | undefined): Arranged {
  return changeLayout(session, { maximized });
}

/** Keeps a tree whose handles have moved. A phone leaves the tree of larger screens as it is. */
export function keepSizes(session: Arranged, tree: Tree, room: Room): Arranged {
  if (!room.phone || isPlace(tree)) return changeLayout(session, { tree });
  const shares = tree.parts.map(({ share }) => share);
  return changeLayout(session, { phoneShare: (shares[0] ?? 0) / sum(shares) });
}

/** Where a panel is to go: to a side of a place, or else among its tabs. */
export interface Destination {
  place: Place;
  side?: Side;
  before?: PanelId;
}

/** The tree with a panel in another place, or undefined if it has no room there or is there already. */
export function moved(tree: Tree, id: PanelId, { place, side, before }: Destination, room: Size) {
  const target = place.tabs.find((other) => other !== id);
  if (!target || before === id || (target === "editor" && !side)) return undefined;
  const rest = keepPanels(tree, (other) => other !== id);
  const next = side ? splitPlace(rest, target, side, [id], 0.5) : addTabs(rest, target, [id], before);
  return shortfall(next, room) === 0 ? next : undefined;
}

/** Keeps a tree that `moved` made. */
export function keepMove(session: Arranged, id: PanelId, tree: Tree): Arranged {
  return changeLayout(showPanel(session, id), { tree });
}

export interface Task {
  title: string;
  description: string;
  /** The tabs of each place, the main place first. */
  places: PanelId[][];
}

export const tasks: Task[] = [
  {
    title: "Compile",
    description: "Assembly, Metadata and Buffers",
    places: defaultPanels.map((id) => [id]),
  },
  {
    title: "Run",
    description: "A run's results, and its counts in Assembly",
    places: [["run"], ["assembly"]],
  },
  {
    title: "Debug",
    description: "Step through a run, beside its assembly",
    places: [["debug", "run"], ["assembly"]],
  },
  {
    title: "Tune",
    description: "Pressure, Assembly, Compare, Profile and Remarks, with Statistics and Control flow",
    places: [["pressure", "assembly", "compare", "profile", "remarks"], ["statistics"], ["flow"]],
  },
];

export function startTask({ places }: Task, room: Room): Arranged {
  const panels = places.flat();
  // A list of panels says all but which are tabs, and suits any screen.
  if (places.length === panels.length) return { panels, layout: undefined };
  const tree = places.reduce((grown: Tree, tabs) => open(grown, tabs, room), editorAlone);
  return { panels, layout: { tree, stack: panels } };
}
