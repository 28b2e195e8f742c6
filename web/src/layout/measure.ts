// How small each pane may be, and the pixels that a tree gives it.

import { isPlace, mapTree, type PaneId, type Place, type Split, sum, type Tree } from "./tree.ts";

export interface Size {
  width: number;
  height: number;
}

export interface Box extends Size {
  left: number;
  top: number;
}

/**
 * The least size at which each pane can be read, with its header. Machine code needs the width of an opcode
 * and three operands. The editor and the widest panel fit side by side on any screen that is not a phone's.
 */
export const leastSizes: Record<PaneId, Size> = {
  editor: { width: 300, height: 160 },
  assembly: { width: 560, height: 180 },
  metadata: { width: 330, height: 180 },
  buffers: { width: 350, height: 140 },
  run: { width: 360, height: 260 },
  clang: { width: 420, height: 180 },
  source: { width: 360, height: 160 },
  spirv: { width: 360, height: 160 },
  pipeline: { width: 560, height: 350 },
  visa: { width: 420, height: 180 },
  flow: { width: 340, height: 240 },
  pressure: { width: 560, height: 260 },
  statistics: { width: 360, height: 220 },
  profile: { width: 560, height: 300 },
  debug: { width: 560, height: 260 },
  remarks: { width: 340, height: 160 },
  compare: { width: 560, height: 300 },
};

/** The line between two parts. */
const lineWidth = 1;
const negligibleShare = 1e-9;

/** The least size of a place. With `noMore` it leaves the rest of its share to its neighbours. */
export type NeedOf = (place: Place) => Size & { noMore?: boolean };

/** A place suits all its tabs, so that picking one moves nothing. */
export const leastOfTabs: NeedOf = ({ tabs }) => ({
  width: Math.max(...tabs.map((id) => leastSizes[id].width)),
  height: Math.max(...tabs.map((id) => leastSizes[id].height)),
});

function leastSize(tree: Tree, needOf: NeedOf): Size {
  if (isPlace(tree)) return needOf(tree);
  const sizes = tree.parts.map((part) => leastSize(part, needOf));
  const widths = sizes.map(({ width }) => width);
  const heights = sizes.map(({ height }) => height);
  const lines = lineWidth * (sizes.length - 1);
  return tree.direction === "row"
    ? { width: sum(widths) + lines, height: Math.max(...heights) }
    : { width: Math.max(...widths), height: sum(heights) + lines };
}

/** The pixels that a tree lacks, across and down together. It fits if there are none. */
export function shortfall(tree: Tree, room: Size, needOf = leastOfTabs): number {
  const { width, height } = leastSize(tree, needOf);
  return Math.max(width - room.width, 0) + Math.max(height - room.height, 0);
}

/** The line before a part of a split, which can be moved. */
export interface Handle {
  box: Box;
  split: Split;
  index: number;
  /** Of all the split's parts, in pixels. */
  lengths: number[];
  /** How far it may move back and forth. */
  range: [back: number, forth: number];
}

export interface Measured {
  boxes: Map<Place, Box>;
  handles: Handle[];
}

export function measure(tree: Tree, room: Size, needOf = leastOfTabs): Measured {
  const measured: Measured = { boxes: new Map(), handles: [] };

  function visit(node: Tree, box: Box): void {
    if (isPlace(node)) {
      measured.boxes.set(node, box);
      return;
    }
    const [start, length] =
      node.direction === "row" ? (["left", "width"] as const) : (["top", "height"] as const);
    const claims = node.parts.map((part) => ({
      share: isPlace(part) && needOf(part).noMore ? negligibleShare : part.share,
      least: leastSize(part, needOf)[length],
    }));
    const lengths = divide(box[length] - lineWidth * (claims.length - 1), claims);
    const spare = (index: number) => Math.max((lengths[index] ?? 0) - (claims[index]?.least ?? 0), 0);
    node.parts.forEach((part, index) => {
      const at = box[start] + sum(lengths.slice(0, index)) + lineWidth * index;
      if (index > 0) {
        const line = { ...box, [start]: at - lineWidth, [length]: lineWidth };
        measured.handles.push({
          box: line,
          split: node,
          index,
          lengths,
          range: [spare(index - 1), spare(index)],
        });
      }
      visit(part, { ...box, [start]: at, [length]: lengths[index] });
    });
  }

  visit(tree, { left: 0, top: 0, width: room.width, height: room.height });
  return measured;
}

interface Claim {
  share: number;
  least: number;
}

/** Divides a length into whole pixels by shares. A part whose share is too small gets its least length. */
function divide(total: number, claims: Claim[]): number[] {
  const needed = sum(claims.map(({ least }) => least));
  if (needed >= total) return wholePixels(claims.map(({ least }) => (least * total) / needed));

  let free = claims;
  for (;;) {
    const held = sum(claims.filter((claim) => !free.includes(claim)).map(({ least }) => least));
    const pixelsPerShare = (total - held) / sum(free.map(({ share }) => share));
    const content = free.filter(({ share, least }) => share * pixelsPerShare >= least);
    if (content.length === free.length) {
      return wholePixels(
        claims.map((claim) => (free.includes(claim) ? claim.share * pixelsPerShare : claim.least)),
      );
    }
    free = content;
  }
}

/** Rounds the ends of the parts, so that the lengths keep their sum. */
function wholePixels(lengths: number[]): number[] {
  const end = (count: number) => Math.round(sum(lengths.slice(0, count)));
  return lengths.map((_, index) => end(index + 1) - end(index));
}

/** The tree in which a handle has moved by some pixels, or as far as its neighbours allow. */
export function moveHandle(tree: Tree, { split, index, lengths, range }: Handle, pixels: number): Tree {
  const [back, forth] = range;
  const step = Math.min(Math.max(pixels, -back), forth);
  const moved = lengths.map((length, i) =>
    i === index - 1 ? length + step : i === index ? length - step : length,
  );
  // Four digits are exact to the pixel, and keep links short.
  const shareOf = (i: number) => Number(((moved[i] ?? 0) / sum(moved)).toFixed(4));
  const parts = split.parts.map((part, i): Tree => {
    const resized = { ...part, share: shareOf(i) };
    const beside = i === index - 1 || i === index;
    return beside && isPlace(resized) ? { ...resized, sized: true } : resized;
  });
  return mapTree(tree, (node, original) => (original === split ? { ...split, parts } : node));
}
