import { type EditorView, GutterMarker, gutter } from "@codemirror/view";
import { useCallback, useMemo, useRef } from "preact/hooks";
import { useLatest } from "../editor/base.ts";
import { Listing } from "../editor/Listing.tsx";
import { gen } from "../editor/languages.ts";
import type { Ties } from "../editor/ties.ts";
import { count } from "../format.ts";
import type { PressureData } from "../generated/protocol.ts";
import { useExplain } from "../help/ask.ts";
import { assemblyHelp } from "../help/tooltip.tsx";
import type { PanelProps } from "./panel.ts";
import { LineButton, scrollToLine } from "./parts.tsx";

/** A chart has at most this many columns, and each shows the highest of its lines. */
const maxColumns = 600;
const spillSitesShown = 24;

export function Summary({ data: { live, peak, limit, stores, fills } }: PanelProps<PressureData>) {
  return (
    <>
      <span>
        Peak: {live[peak]} of {limit} registers
      </span>
      {stores.length > 0 && (
        <span class="chip warning">
          {count(stores.length, "spill")}, {count(fills.length, "fill")}
        </span>
      )}
    </>
  );
}

export function Body({ data, ties }: PanelProps<PressureData>) {
  const latest = useLatest(
    useMemo(() => ({ ...data, moves: new Set([...data.stores, ...data.fills]) }), [data]),
  );
  const explain = useExplain(data.target);
  const extensions = useMemo(() => [gen, assemblyHelp(explain), bars(latest)], []);
  const view = useRef<EditorView | undefined>(undefined);
  const onView = useCallback(
    (shown: EditorView) => {
      view.current = shown;
      // The figures may have changed though the text has not.
      shown.dispatch({});
    },
    [data],
  );
  const goTo = useCallback((index: number) => {
    const anchor = view.current?.state.doc.line(index + 1).from ?? 0;
    if (view.current) view.current.dispatch({ selection: { anchor } }, scrollToLine(view.current, index));
  }, []);
  const chart = useMemo(() => <Chart data={data} goTo={goTo} />, [data]);

  const { code, peak, spills } = data;
  // A spill may stand far from its line's other instructions. The cursor in the listing selects the source line too.
  const toSpills: Ties = {
    ...ties,
    onSelect: ([line]) =>
      goTo([...data.stores, ...data.fills].find((index) => code.origins[index] === line) ?? 0),
  };
  const peakLine = code.origins[peak];
  return (
    <>
      {chart}
      <div class="traces">
        <button type="button" class="line-button" onClick={() => goTo(peak)}>
          Go to the peak of {data.live[peak]}
          {peakLine ? `, from line ${peakLine}` : ""}
        </button>
        {spills.slice(0, spillSitesShown).map(({ line, stores, fills }) => (
          <LineButton line={line} ties={toSpills}>
            {[stores && count(stores, "spill"), fills && count(fills, "fill")].filter(Boolean).join(", ")}
          </LineButton>
        ))}
        {spills.length > spillSitesShown && (
          <span>and {count(spills.length - spillSitesShown, "more line")}</span>
        )}
      </div>
      <Listing
        label="Gen code with register pressure"
        text={code.text}
        origins={code.origins}
        ties={ties}
        extensions={extensions}
        onView={onView}
      />
    </>
  );
}

class Bar extends GutterMarker {
  constructor(
    readonly live: number,
    readonly limit: number,
    readonly kind: string,
  ) {
    super();
  }

  override eq(other: Bar): boolean {
    return other.live === this.live && other.limit === this.limit && other.kind === this.kind;
  }

  override toDOM(): Node {
    const bar = Object.assign(document.createElement("div"), {
      className: this.kind,
      textContent: this.live,
    });
    bar.style.setProperty("--share", String(this.live / this.limit));
    return bar;
  }
}

/** The gutter asks only for the lines in view, so a long kernel costs no more than a short one. */
function bars(data: { readonly current: PressureData & { moves: Set<number> } }) {
  return gutter({
    class: "pressure-bars",
    lineMarkerChange: () => true,
    lineMarker(view, { from }) {
      const { live, limit, peak, moves } = data.current;
      const index = view.state.doc.lineAt(from).number - 1;
      const here = live[index];
      if (!here) return null;
      return new Bar(here, limit, moves.has(index) ? "bar spill" : here === live[peak] ? "bar peak" : "bar");
    },
  });
}

/** The whole kernel from left to right. A click goes to that place. */
function Chart({ data, goTo }: { data: PressureData; goTo(index: number): void }) {
  const { live, limit, peak, stores, fills } = data;
  const columns = Math.min(live.length, maxColumns);
  const columnOf = (index: number) => Math.floor((index * columns) / live.length);
  const heights = new Array<number>(columns).fill(0);
  let last = 0;
  live.forEach((registers, index) => {
    // A label changes nothing.
    last = registers || last;
    heights[columnOf(index)] = Math.max(heights[columnOf(index)] ?? 0, last);
  });
  const outline = heights.map((height) => `V${limit - height}h1`).join("");
  const ticks = [...new Set([...stores, ...fills].map(columnOf))].map(
    (x) => `M${x} ${limit}v${-limit / 8}h1V${limit}`,
  );
  const onClick = ({ offsetX, currentTarget }: MouseEvent) => {
    const share = Math.max(offsetX, 0) / (currentTarget as Element).clientWidth;
    goTo(Math.min(Math.floor(share * live.length), live.length - 1));
  };
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: keys move through the listing itself
    <div class="chart" role="img" aria-label="Registers in use from the start to the end" onClick={onClick}>
      <svg viewBox={`0 0 ${columns} ${limit}`} preserveAspectRatio="none" aria-hidden="true">
        <path class="area" d={`M0 ${limit}${outline}V${limit}`} />
        <path class="spills" d={ticks.join("")} />
        <path class="peak" d={`M${columnOf(peak) + 0.5} 0V${limit}`} />
      </svg>
      <span>{limit}</span>
    </div>
  );
}
