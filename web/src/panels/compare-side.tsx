// What each side of the Compare panel has, whether it shows code or a profile.

import type { CompareData, Side } from "../generated/protocol.ts";
import { traitsOf } from "./compare-names.ts";

export function SideHeading({ title, data, side }: { title: string; data: CompareData; side: Side }) {
  return (
    <h3 class="heading">
      <b>{title}</b>
      {traitsOf(data, side).map(({ text, differs }) => (
        <span class={differs ? "trait chip" : "trait"}>{text}</span>
      ))}
    </h3>
  );
}

export function NoCode({ side }: { side: Side }) {
  return (
    <p class="empty">
      This does not {side.file ? "open" : "compile"}: {side.problem}
    </p>
  );
}
