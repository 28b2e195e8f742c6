import type { InsightSettings, Options } from "../compiler/protocol.ts";
import type { CodeEdit, Output, PanelData } from "../generated/protocol.ts";
import type { KernelLaunch, WrittenLaunch } from "../runner/launches.ts";
import type { Language } from "./language.ts";
import type { Layout } from "./layout.ts";

/** The data of each panel. Profile and Debug run what Run does. */
export type ShownData = PanelData & { profile: PanelData["run"]; debug: PanelData["run"] };
export type PanelId = keyof ShownData;

/** The name that Go gives a panel's data. */
export function dataName(id: PanelId): keyof PanelData {
  return id === "profile" || id === "debug" ? "run" : id;
}

/** A panel's data, if that has been computed. */
export function dataOf<Id extends PanelId>(output: Output | undefined, id: Id): ShownData[Id] | undefined {
  return output?.panels[dataName(id)] as ShownData[Id] | undefined;
}

/** The first and last of some source lines, counted from 1. */
export type Lines = readonly [number, number];

/** All that a link or a draft restores. */
export interface Session extends Options, InsightSettings {
  source: string;
  language: Language;
  /** The open panels. It may be set alone, and the layout follows. */
  panels: PanelId[];
  layout?: Layout;
  /** The lines that hold the editor's cursor or selection. */
  lines: Lines;
  /** What was typed in the Run panel, for each kernel. */
  launches?: KernelLaunch[];
  /** What a link or an example came with. It serves until there are `launches`, which then take its place. */
  launch?: WrittenLaunch;
  /** Is set if runs are not to look for bugs. */
  checks?: "none";
  /** Where the Debug panel is paused: see pause.ts. Like the cursor, it is no part of the work. */
  pause?: string;
  /** A zebin that is shown in place of compiled code. `source` is then its source, or empty. */
  binary?: Binary;
}

export interface Binary {
  name: string;
  /** In base64. */
  zebin: string;
  /** The one that is picked, if the file is an archive. */
  member?: string;
  /** The file whose lines are tied to the editor's. By default it is the one that was compiled. */
  sourceName?: string;
  edits?: CodeEdit[];
}

/** Whether the runner's module reads what a session shows, and nothing is compiled. */
export function isMachineCode({ binary, language }: { binary?: Binary; language?: Language }): boolean {
  return Boolean(binary) || language === "gen";
}

export const defaultPanels: (keyof PanelData)[] = ["assembly", "metadata", "buffers"];
