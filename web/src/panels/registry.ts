import type { PanelId, ShownData } from "../session/session.ts";
import { assembly } from "./assembly.tsx";
import { buffers } from "./buffers.tsx";
import { clang } from "./clang.tsx";
import { lazyPanel } from "./lazy.tsx";
import { metadata } from "./metadata.tsx";
import type { Panel } from "./panel.ts";
import { run } from "./run.tsx";

/** Every panel, in the order of the menu. The keys appear in links, so they never change. */
export const panels: { [Id in PanelId]: Panel<ShownData[Id]> } = {
  assembly,
  metadata,
  buffers,
  run,
  clang,
  source: {
    ...lazyPanel(
      "Embedded source",
      "What SPIR-V was compiled from, if it says",
      () => import("./source.tsx"),
    ),
    isEmpty: (data) => !data.text,
  },
  spirv: {
    ...lazyPanel("SPIR-V", "What glslang made of GLSL", () => import("./intermediate.tsx")),
    isEmpty: (data) => !data.text,
  },
  pipeline: lazyPanel("Pipeline", "Every pass, its time and what it changed", () => import("./pipeline.tsx")),
  visa: lazyPanel("vISA", "The code before it has registers", () => import("./visa.tsx")),
  flow: lazyPanel("Control flow", "Branches, loops and what varies by channel", () => import("./flow.tsx")),
  pressure: lazyPanel(
    "Pressure",
    "Registers in use, the peak and the spills",
    () => import("./pressure.tsx"),
  ),
  statistics: lazyPanel("Statistics", "Costs, and why this SIMD width won", () => import("./statistics.tsx")),
  profile: lazyPanel("Profile", "Where a run's time goes, line by line", () => import("./profile.tsx")),
  debug: lazyPanel("Debug", "Step through a run, forwards and backwards", () => import("./debug.tsx")),
  remarks: lazyPanel("Remarks", "What costs time in the source, and why", () => import("./remarks.tsx")),
  compare: lazyPanel(
    "Compare",
    "Two targets, widths or versions side by side",
    () => import("./compare.tsx"),
  ),
};

export const panelIds = Object.keys(panels) as PanelId[];

export function isPanelId(value: unknown): value is PanelId {
  return panelIds.includes(value as PanelId);
}
