// A live demo. cmd/genplay/internal/docs/page.html draws the same frame, so that nothing moves when this
// takes over from it.

import { isolateHistory } from "@codemirror/commands";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { isError } from "../compiler/protocol.ts";
import { DebuggerView } from "../debugger/DebuggerView.tsx";
import { assemblyMarks, sourceMarks } from "../debugger/marks.ts";
import { Listing } from "../editor/Listing.tsx";
import { gen, llvm, visa } from "../editor/languages.ts";
import { Problems } from "../editor/Problems.tsx";
import { SourceEditor } from "../editor/SourceEditor.tsx";
import type { Ties } from "../editor/ties.ts";
import type { Explain } from "../help/ask.ts";
import { assemblyHelp } from "../help/tooltip.tsx";
import { packFields } from "../session/fragment.ts";
import { describeLanguage } from "../session/language.ts";
import { offeredNames, targetNamed } from "../session/targets.ts";
import { useStore } from "../store.ts";
import { type Demo, languageOf, outputs, playgroundFields, titleOf } from "./demo.ts";
import type { PausedDemo } from "./paused.ts";
import { embed, site } from "./site.ts";
import type { DemoStore } from "./state.ts";

const none: number[] = [];

export function DemoView({ store }: { store: DemoStore }) {
  const { demo, shown, diagnostics, failure, compiling, hovered, selected } = useStore(store);
  const { original } = store;
  const broken = Boolean(failure) || diagnostics.some(isError);
  const origins = shown.listing?.origins ?? none;
  const coloured = useMemo(() => [...new Set(origins)].filter(Boolean).sort((a, b) => a - b), [origins]);
  const ties: Ties = {
    coloured: broken ? none : coloured,
    hovered,
    selected,
    onHover: (line) => line !== store.state.hovered && store.update({ hovered: line }),
    onSelect: (lines) => store.update({ selected: lines }),
  };
  return (
    <div class="demo" data-palette={document.documentElement.dataset.palette} aria-busy={compiling}>
      <div class="demo-pane" style={widthOf(original.source, "var(--gutter)")}>
        <div class="demo-bar">
          <b>{describeLanguage(demo.language).label}</b>
          {demo !== original && (
            <button type="button" onClick={(event) => reset(store, event.currentTarget)}>
              Reset
            </button>
          )}
          <PlaygroundLink demo={demo} />
        </div>
        <SourceEditor
          initialText={demo.source}
          language={languageOf(demo)}
          diagnostics={diagnostics}
          ties={ties}
          debugging={store.paused && sourceMarks(store.paused.debugger)}
          onEdit={(source) => store.change({ source })}
        />
        <Problems
          diagnostics={diagnostics}
          failure={failure}
          onRetry={() => store.change({})}
          onSelect={ties.onSelect}
        />
      </div>
      <div class="demo-pane" style={widthOf(original.listing?.text ?? original.source, "0px")}>
        <OutputBar store={store} stale={broken && Boolean(shown.listing)} />
        {shown.listing ? (
          <Output key={shown.show} store={store} text={shown.listing.text} origins={origins} ties={ties} />
        ) : (
          <button type="button" class="demo-compile" onClick={() => store.change({})}>
            Compile
          </button>
        )}
      </div>
      {store.paused && (
        <PausedPane paused={store.paused} demo={shown} isEdited={shown !== original} ties={ties} />
      )}
    </div>
  );
}

interface PausedProps {
  paused: PausedDemo;
  demo: Demo;
  isEdited: boolean;
  ties: Ties;
}

/**
 * A page from `genplay docs` has a still of the pause, which stays until it is clicked or the demo is edited. Any other
 * demo fetches the compiler and the runner once it comes into view.
 */
function PausedPane({ paused, demo, isEdited, ties }: PausedProps) {
  const element = useRef<HTMLDivElement>(null);
  const [startedBy, start] = useState<"click" | "sight" | "edit">();
  useEffect(() => {
    if (!element.current || element.current.querySelector("slot")?.assignedElements().length) return;
    const observer = new IntersectionObserver((entries) => {
      if (entries.some(({ isIntersecting }) => isIntersecting)) start("sight");
    });
    observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  const isStarted = startedBy !== undefined;
  useEffect(() => void (isEdited && !isStarted && start("edit")), [isEdited]);
  useEffect(() => void (isStarted && paused.follow(demo)), [isStarted, demo]);
  const { moment, problem } = useStore(paused.debugger);
  const isLive = Boolean(moment || problem);
  // The button that had the focus has gone with the still.
  useEffect(() => {
    const next = element.current?.querySelector<HTMLElement>('[aria-label="Next instruction"]');
    if (startedBy === "click") next?.focus({ preventScroll: true });
  }, [isLive]);
  return (
    <div class="demo-pane demo-paused" ref={element}>
      {isLive ? (
        <DebuggerView debugger={paused.debugger} ties={ties} />
      ) : (
        // biome-ignore lint/a11y: the still in it has a button, whose clicks come here
        <slot name="paused" onClick={() => start("click")}>
          <p class="debug-note">Starting the simulator…</p>
        </slot>
      )}
      {!isLive && startedBy === "click" && <p class="debug-progress">Starting the simulator…</p>}
    </div>
  );
}

/** The source's editor in the demo that holds a node. */
export function editorNear(node: Node): EditorView | null {
  return EditorView.findFromDOM(
    (node.getRootNode() as ShadowRoot).querySelector(".cm-editor") as HTMLElement,
  );
}

/** The first text comes back as an edit, so that it can be undone. */
function reset(store: DemoStore, button: HTMLElement): void {
  const view = editorNear(button);
  view?.dispatch({
    changes: { from: 0, to: view.state.doc.length, insert: store.original.source },
    annotations: isolateHistory.of("full"),
  });
  view?.focus();
  store.reset();
}

/** The panes stand side by side if the first texts fit that way, and edits do not make them jump. */
function widthOf(text: string, gutter: string) {
  const longest = text.split("\n").reduce((most, line) => Math.max(most, line.length), 0);
  return { flexBasis: `calc(${longest}ch + ${gutter} + var(--margins))` };
}

function PlaygroundLink({ demo }: { demo: Demo }) {
  const [fragment, setFragment] = useState("");
  useEffect(() => {
    let wanted = true;
    void packFields(playgroundFields(demo)).then((packed) => wanted && setFragment(packed));
    return () => {
      wanted = false;
    };
  }, [demo]);
  const title =
    "genplay is an independent compiler: its output is not Intel's, and has never run on hardware.";
  return (
    <a href={`${site}#${fragment}`} target="_blank" rel="noopener" title={title}>
      Open in genplay
    </a>
  );
}

function targetOf(demo: Demo) {
  return targetNamed(embed.targets, demo.target || embed.defaultTarget);
}

function OutputBar({ store, stale }: { store: DemoStore; stale: boolean }) {
  const { demo, compiling } = store.state;
  const views = [store.original, ...outputs.map((show) => ({ show, passes: "" }))];
  const byTitle = new Map(views.map(({ show, passes }) => [titleOf({ show, passes }), { show, passes }]));
  const widths = (of: Demo) => targetOf(of)?.widths.map(String) ?? [];
  const pickTarget = (target: string) =>
    store.change({ target, simd: widths({ ...demo, target }).includes(demo.simd) ? demo.simd : "" });
  return (
    <div class="demo-bar">
      <Choice
        label="Output"
        value={titleOf(demo)}
        choices={[...byTitle.keys()]}
        onPick={(title) => store.change({ ...byTitle.get(title) })}
      />
      {compiling && <span class="demo-waiting">Compiling…</span>}
      {stale && !compiling && <span class="chip warning">stale</span>}
      <Choice
        label="Target"
        value={demo.target || embed.defaultTarget}
        choices={embed.targets.flatMap((target) => offeredNames(target, demo.target))}
        onPick={pickTarget}
      />
      <Choice
        label="SIMD"
        value={demo.simd}
        choices={["", ...widths(demo)]}
        spell={(width) => `SIMD${width || " auto"}`}
        onPick={(simd) => store.change({ simd })}
      />
    </div>
  );
}

interface ChoiceProps {
  label: string;
  value: string;
  choices: string[];
  spell?(value: string): string;
  onPick(value: string): void;
}

function Choice({ label, value, choices, spell = String, onPick }: ChoiceProps) {
  return (
    <select aria-label={label} value={value} onChange={(event) => onPick(event.currentTarget.value)}>
      {[...new Set([...choices, value])].map((choice) => (
        <option key={choice} value={choice}>
          {spell(choice)}
        </option>
      ))}
    </select>
  );
}

/** A listing that follows the source's cursor scrolls by itself. CodeMirror would move the whole page. */
const scrollAlone = EditorView.scrollHandler.of((view, range, { y }) => {
  if (y !== "center") return false;
  view.scrollDOM.scrollTop = view.lineBlockAt(range.head).top - view.scrollDOM.clientHeight / 2;
  return true;
});

function highlightingOf({ show, passes }: Demo, explain: Explain): Extension {
  if (!passes && (show || "asm") === "asm") return [gen, assemblyHelp(explain)];
  if (show === "visa") return visa;
  return show === "metadata" || show === "buffers" ? [] : llvm;
}

function Output({
  store,
  text,
  origins,
  ties,
}: {
  store: DemoStore;
  text: string;
  origins: number[];
  ties: Ties;
}) {
  const demo = store.state.shown;
  const marks = store.paused ? assemblyMarks(store.paused.debugger) : [];
  const extensions = [scrollAlone, highlightingOf(demo, store.explain), marks];
  // Selecting output must not move the source's cursor, which may be far up the page.
  const following = { ...ties, onSelect() {} };
  return (
    <Listing label={titleOf(demo)} text={text} origins={origins} ties={following} extensions={extensions} />
  );
}
