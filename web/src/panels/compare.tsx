import type { EditorView } from "@codemirror/view";
import { useCallback, useMemo, useRef } from "preact/hooks";
import { Picker } from "../app/Picker.tsx";
import type { Baseline, CompareData, Figure, Side } from "../compiler/insight.ts";
import { useLatest } from "../editor/base.ts";
import { Listing } from "../editor/Listing.tsx";
import { gen } from "../editor/languages.ts";
import { shading } from "../editor/shading.ts";
import type { Ties } from "../editor/ties.ts";
import { assemblyHelp } from "../help/tooltip.tsx";
import { release } from "../release.ts";
import type { PanelProps } from "./panel.ts";
import { formatFigure, Omitted } from "./parts.tsx";

export function Body(props: PanelProps<CompareData>) {
  const { data, session, ties } = props;
  const { target, simd, source } = session.compare ?? {};
  const chosen = [target, simd, source].some((field) => field !== undefined);
  return (
    <div class="adaptive">
      <div class="compare">
        <Controls {...props} />
        {chosen ? (
          <>
            <dl class="changes">
              {data.figures
                .filter(({ values }) => values.some(Boolean))
                .map((figure) => (
                  <Change key={figure.name} {...figure} />
                ))}
            </dl>
            <div class="sides">
              <Code title="Baseline" side={data.baseline} shade="line-removed" ties={ties} />
              <Code title="Current" side={data.current} shade="line-added" ties={ties} />
            </div>
          </>
        ) : (
          <p class="empty">
            Pick another target or width to compare with, or pin the text as it is now and then edit it.
          </p>
        )}
      </div>
    </div>
  );
}

function Controls({ session, onChange }: PanelProps<CompareData>) {
  const { source, compare: baseline = {} } = session;
  const change = (fields: Baseline) => onChange({ compare: { ...baseline, ...fields } });
  const widthsOf = (target = session.target) =>
    [0].concat(release.targets.find(({ name }) => name === target)?.widths ?? []);
  const pickTarget = (target?: string) => {
    const fits = widthsOf(target).includes(baseline.simd ?? session.simd);
    change({ target, simd: fits ? baseline.simd : 0 });
  };
  const pinned = baseline.source !== undefined;
  return (
    <fieldset class="baseline" aria-label="Baseline">
      <Picker
        label="Against"
        value={baseline.target ?? ""}
        choices={[["", "same target"], ...release.targets.map(({ name }): [string, string] => [name, name])]}
        onPick={(name) => pickTarget(name || undefined)}
      />
      <Picker
        label="Width"
        value={String(baseline.simd ?? "")}
        choices={[
          ["", "same"],
          ...widthsOf(baseline.target).map((width): [string, string] => [
            String(width),
            String(width || "auto"),
          ]),
        ]}
        onPick={(width) => change({ simd: width ? Number(width) : undefined })}
      />
      <button
        type="button"
        class="button outlined"
        onClick={() => change({ source: pinned ? undefined : source })}
      >
        {pinned ? "Unpin the text" : "Pin this text"}
      </button>
    </fieldset>
  );
}

function Change({ name, help, cost, values: [before = null, after = null] }: Figure) {
  const delta = before === null || after === null ? 0 : after - before;
  const amount = before ? `${formatFigure(Math.abs((100 * delta) / before))}%` : formatFigure(delta);
  return (
    <div title={help} class={before === after ? "same" : undefined}>
      <dt>{name}</dt>
      <dd>
        {before !== after && `${formatFigure(before)} → `}
        {formatFigure(after)}{" "}
        {delta !== 0 && cost && (
          <span class={delta < 0 ? "better" : "worse"}>
            {delta < 0 ? "−" : "+"}
            {amount}
          </span>
        )}
      </dd>
    </div>
  );
}

function Code({ title, side, shade, ties }: { title: string; side: Side; shade: string; ties: Ties }) {
  const latest = useLatest(useMemo(() => ({ ...side, differing: new Set(side.differing) }), [side]));
  const extensions = useMemo(
    () => [
      gen,
      assemblyHelp(() => latest.current.grfBytes),
      shading((_, index) => (latest.current.differing.has(index) ? shade : undefined)),
    ],
    [],
  );
  const revealed = useRef<number | undefined>(undefined);
  // What differs may change though this side's text does not.
  const redraw = useCallback(
    (view: EditorView) => {
      const [first] = side.differing;
      view.dispatch({});
      if (first !== undefined && first !== revealed.current) scrollListing(view, first);
      revealed.current = first;
    },
    [side],
  );
  return (
    <div class="side">
      <h3 class="heading">
        <b>{title}</b>
        <span class="kind">
          {side.target}
          {side.simd > 0 && `, SIMD${side.simd}`}
        </span>
      </h3>
      {side.problem ? (
        <p class="empty">This does not compile: {side.problem}</p>
      ) : (
        <Listing
          label={`${title} code`}
          text={side.code.text}
          origins={side.code.origins}
          ties={ties}
          extensions={extensions}
          onView={redraw}
        />
      )}
      <Omitted code={side.code} />
    </div>
  );
}

/** Scrolls to a line, counted from 0. CodeMirror's own way would scroll the panel too, and hide its controls. */
function scrollListing(view: EditorView, index: number): void {
  view.requestMeasure({
    read: ({ state: { doc } }) => view.lineBlockAt(doc.line(Math.min(index + 1, doc.lines)).from).top,
    write: (top) => view.scrollDOM.scrollTo({ top: top - 2 * view.defaultLineHeight }),
  });
}
