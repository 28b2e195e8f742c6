import type { PanelData } from "../compiler/protocol.ts";
import type { PanelId } from "../session/session.ts";
import { assembly } from "./assembly.tsx";
import { buffers } from "./buffers.tsx";
import { clang } from "./clang.tsx";
import { metadata } from "./metadata.tsx";
import type { Panel } from "./panel.ts";

/** Every panel, in the order of the menu. The keys appear in links, so they never change. */
export const panels: { [Id in PanelId]: Panel<PanelData[Id]> } = {
  assembly,
  metadata,
  buffers,
  clang,
};

export const panelIds = Object.keys(panels) as PanelId[];

export function isPanelId(value: unknown): value is PanelId {
  return panelIds.includes(value as PanelId);
}
