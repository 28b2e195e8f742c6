import { useMemo } from "preact/hooks";
import { debuggerSlot } from "../debugger/link.ts";
import { Listing } from "../editor/Listing.tsx";
import { gen } from "../editor/languages.ts";
import { count } from "../format.ts";
import type { AssemblyData } from "../generated/protocol.ts";
import { useExplain } from "../help/ask.ts";
import { assemblyHelp } from "../help/tooltip.tsx";
import { runCounts } from "../runner/counts.ts";
import type { Panel, PanelProps } from "./panel.ts";

export const assembly: Panel<AssemblyData> = {
  title: "Assembly",
  description: "The kernel's machine code",
  Body,
  Summary,
};

function Body({ data, output, ties }: PanelProps<AssemblyData>) {
  const explain = useExplain(data.target);
  const extensions = useMemo(() => [gen, debuggerSlot("assembly"), runCounts, assemblyHelp(explain)], []);
  if (!output.kernel && output.fromMachineCode) return <p class="empty">There is no code.</p>;
  if (!output.kernel) {
    return (
      <p class="empty">
        There is no kernel. Mark a function as one with <code>define spir_kernel</code>, or in OpenCL C with{" "}
        <code>kernel</code>.
      </p>
    );
  }
  return (
    <Listing label="Gen code" text={data.text} origins={data.origins} ties={ties} extensions={extensions} />
  );
}

function Summary({ data, output }: PanelProps<AssemblyData>) {
  if (!output.kernel) return null;
  return (
    <>
      <span class="chip">SIMD{data.simd}</span>
      <span>{count(data.instructions, "instruction")}</span>
      {data.grfUsed > 0 && <span>{count(data.grfUsed, "register")}</span>}
      {data.spillBytes > 0 && <span class="chip warning">{count(data.spillBytes, "byte")} spilled</span>}
    </>
  );
}
