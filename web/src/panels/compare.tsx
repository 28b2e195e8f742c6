import { EditorView } from "@codemirror/view";
import { useCallback, useMemo, useRef } from "preact/hooks";
import { Picker } from "../app/Picker.tsx";
import { TargetPicker, widthsOf } from "../app/TargetPicker.tsx";
import type { Baseline } from "../compiler/protocol.ts";
import { useLatest } from "../editor/base.ts";
import { Listing } from "../editor/Listing.tsx";
import { gen } from "../editor/languages.ts";
import { shading } from "../editor/shading.ts";
import type { Ties } from "../editor/ties.ts";
import { kernelTitle } from "../format.ts";
import type { CompareData, Figure, Side } from "../generated/protocol.ts";
import { useExplain } from "../help/ask.ts";
import { assemblyHelp } from "../help/tooltip.tsx";
import { isMachineCode } from "../session/session.ts";
import { BinaryBaseline, OpenBaseline, OtherBuildOptions } from "./compare-binaries.tsx";
import { Profiles } from "./compare-profiles.tsx";
import { NoCode, SideHeading } from "./compare-side.tsx";
import type { PanelProps } from "./panel.ts";
import { formatFigure, Omitted } from "./parts.tsx";

export function Summary({ session, onChange }: PanelProps<CompareData>) {
  const { compare } = session;
  const toggle = () => onChange({ compare: { ...compare, profile: compare?.profile ? undefined : true } });
  return (
    <label class="checks-switch" title="Runs both sides, and shows their profiles in place of their code">
      <input type="checkbox" checked={Boolean(compare?.profile)} onChange={toggle} /> Profiles
    </label>
  );
}

export function Body(props: PanelProps<CompareData>) {
  const { data, output, session } = props;
  const { target, simd, source, binary, profile } = session.compare ?? {};
  const chosen = output.fromMachineCode
    ? Boolean(data.baseline.kernel || data.baseline.problem)
    : [target, simd, source, binary].some((field) => field !== undefined);
  return (
    <div class="adaptive">
      <div class="compare">
        <Controls {...props} />
        {chosen ? (
          <>
            <Cautions {...props} />
            {profile ? <Profiles {...props} /> : <Codes {...props} />}
          </>
        ) : (
          <p class="empty">{howToCompare(props)}</p>
        )}
      </div>
    </div>
  );
}

function Codes({ data, ties }: PanelProps<CompareData>) {
  return (
    <>
      <Changes figures={data.figures} />
      <div class="sides">
        <Code title="Baseline" data={data} side={data.baseline} shade="line-removed" ties={ties} />
        <Code title="Current" data={data} side={data.current} shade="line-added" ties={ties} />
      </div>
    </>
  );
}

function howToCompare({ session, output }: PanelProps<CompareData>): string {
  if (session.binary)
    return "Edit the code to compare it with what it was, or open another binary or a source to compare with.";
  if (output.fromMachineCode) return "Pin this version and then change it, or open a file to compare with.";
  return "Pick another target or width to compare with, open a binary, or pin this version and then change it.";
}

function Controls(props: PanelProps<CompareData>) {
  const { data, session, output, onChange } = props;
  const { compare: baseline = {} } = session;
  const { profile } = baseline;
  const change = (fields: Baseline) => onChange({ compare: { ...baseline, ...fields } });
  const widthsOn = (target = session.target) => [0, ...widthsOf(target)];
  const pickTarget = (target?: string) => {
    const fits = widthsOn(target).includes(baseline.simd ?? session.simd);
    change({ target, simd: fits ? baseline.simd : 0 });
  };
  const pinned = baseline.source !== undefined || baseline.binary !== undefined;
  const pin = ({ target = data.current.target, simd = session.simd }: Baseline) => {
    const { source, language, binary, headers, options = {} } = session;
    onChange({
      compare: { target, simd, source, language, binary, kernel: output.kernel, options, headers, profile },
    });
  };
  // Only a text that is compiled has a target and a width to pick.
  const isCompiled = pinned ? !isMachineCode(baseline) : baseline.ours || !output.fromMachineCode;
  return (
    <fieldset class="baseline" aria-label="Baseline">
      {session.binary && !pinned && <BinaryBaseline {...props} />}
      {isCompiled && (
        <>
          <TargetPicker
            label={session.binary && !pinned ? "Target" : "Against"}
            value={baseline.target ?? ""}
            first={[["", "same target"]]}
            onPick={(name) => pickTarget(name || undefined)}
          />
          <Picker
            label="Width"
            value={String(baseline.simd ?? "")}
            choices={[
              ["", "same"],
              ...widthsOn(baseline.target).map((width): [string, string] => [
                String(width),
                String(width || "auto"),
              ]),
            ]}
            onPick={(width) => change({ simd: width ? Number(width) : undefined })}
          />
        </>
      )}
      <button
        type="button"
        class="button outlined"
        title="Keeps the text, kernel, target, width and options as the baseline"
        onClick={() => pin(pinned || output.fromMachineCode ? {} : baseline)}
      >
        {pinned ? "Pin again" : "Pin this version"}
      </button>
      <OpenBaseline {...props} />
      {pinned && (
        <button
          type="button"
          class="button outlined"
          onClick={() => onChange({ compare: profile ? { profile } : undefined })}
        >
          Unpin
        </button>
      )}
    </fieldset>
  );
}

/** What would mislead a reader of the figures who did not know it. */
function Cautions(props: PanelProps<CompareData>) {
  const { data, output, session, onChange } = props;
  const { compare } = session;
  const { baseline, current } = data;
  const otherKernel = baseline.kernel && current.kernel && baseline.kernel !== current.kernel;
  return (
    <div class="cautions" role="status">
      {otherKernel && (
        <p>
          Different kernels: the baseline is <code>{kernelTitle(output, baseline.kernel)}</code>, and the
          current one is <code>{kernelTitle(output, current.kernel)}</code>.{" "}
          {baseline.kernels?.includes(current.kernel) && (
            <button
              type="button"
              onClick={() => onChange({ compare: { ...compare, kernel: current.kernel } })}
            >
              Compare with the pinned {kernelTitle(output, current.kernel)}
            </button>
          )}
        </p>
      )}
      <OtherBuildOptions {...props} />
      {compare?.source !== undefined && !compare.options && !compare.binary && (
        <p>This baseline has no options of its own, so yours apply to both sides.</p>
      )}
    </div>
  );
}

/** The figures that changed come first. */
function Changes({ figures }: { figures: Figure[] }) {
  const same = ({ values: [before, after] }: Figure) => Number(before === after);
  const shown = figures.filter(({ values }) => values.some(Boolean)).sort((a, b) => same(a) - same(b));
  return (
    <dl class="changes">
      {shown.map((figure) => (
        <Change key={figure.name} {...figure} />
      ))}
    </dl>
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

interface CodeProps {
  title: string;
  data: CompareData;
  side: Side;
  shade: string;
  ties: Ties;
}

function Code({ title, data, side, shade, ties }: CodeProps) {
  const explain = useExplain(side.target);
  const latest = useLatest(useMemo(() => ({ ...side, differing: new Set(side.differing) }), [side]));
  const extensions = useMemo(
    () => [
      gen,
      // An instruction ends with its scoreboard waits, which half a panel would cut off.
      EditorView.lineWrapping,
      assemblyHelp(explain),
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
      <SideHeading title={title} data={data} side={side} />
      {side.problem ? (
        <NoCode side={side} />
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
