import { Listing } from "../editor/Listing.tsx";
import { spirv } from "../editor/languages.ts";
import type { Intermediate } from "../generated/protocol.ts";
import type { PanelProps } from "./panel.ts";

export function Body({ data, ties }: PanelProps<Intermediate>) {
  if (!data.text) return <p class="empty">This panel is for GLSL, which becomes SPIR-V on its way to IR.</p>;
  return <Listing label="SPIR-V" text={data.text} origins={data.origins} ties={ties} extensions={spirv} />;
}
