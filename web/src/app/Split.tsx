import { Fragment, type VNode } from "preact";
import { useRef } from "preact/hooks";
import { type AppStore, changePreferences } from "./state.ts";

interface Props {
  store: AppStore;
  /** Identifies the split among the stored sizes. */
  name: string;
  direction: "row" | "column";
  /** The share of the first of two parts until the user changes it. Otherwise the parts are equal. */
  first?: number;
  parts: VNode[];
}

const smallestShare = 0.1;
const keySteps: Record<string, number> = {
  ArrowLeft: -0.02,
  ArrowUp: -0.02,
  ArrowRight: 0.02,
  ArrowDown: 0.02,
};

/** Lays parts out in a row or a column, with handles between them for the pointer and the arrow keys. */
export function Split({ store, name, direction, first, parts }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const key = `${name}/${parts.length}`;
  const { sizes } = store.state.preferences;
  const initial = first && parts.length === 2 ? [first, 1 - first] : parts.map(() => 1 / parts.length);
  const shares = sizes[key] ?? initial;
  const startOf = (index: number) => shares.slice(0, index).reduce((sum, share) => sum + share, 0);

  /** Moves the handle before a part to a place given as a share of the whole. */
  function move(index: number, place: number): void {
    const [low, high] = [startOf(index - 1), startOf(index + 1)];
    const at = Math.min(Math.max(place, low + smallestShare), high - smallestShare);
    changePreferences(store, {
      sizes: { ...sizes, [key]: shares.toSpliced(index - 1, 2, at - low, high - at) },
    });
  }

  function placeOf({ clientX, clientY }: PointerEvent): number {
    const { left, top, width, height } = box.current?.getBoundingClientRect() ?? new DOMRect();
    return direction === "row" ? (clientX - left) / width : (clientY - top) / height;
  }

  return (
    <div class={`split split-${direction}`} ref={box}>
      {parts.map((part, index) => (
        <Fragment key={part.key}>
          {index > 0 && (
            <hr
              tabIndex={0}
              aria-label="Resize"
              aria-orientation={direction === "row" ? "vertical" : "horizontal"}
              aria-valuenow={Math.round(startOf(index) * 100)}
              onPointerDown={(event) => {
                event.preventDefault();
                event.currentTarget.setPointerCapture(event.pointerId);
              }}
              onPointerMove={(event) => {
                if (event.currentTarget.hasPointerCapture(event.pointerId)) move(index, placeOf(event));
              }}
              onKeyDown={({ key }) => keySteps[key] && move(index, startOf(index) + keySteps[key])}
            />
          )}
          <div key="part" class="part" style={{ flexGrow: shares[index] }}>
            {part}
          </div>
        </Fragment>
      ))}
    </div>
  );
}
