import { Listing } from "../editor/Listing.tsx";
import { llvm } from "../editor/languages.ts";
import type { ClangData } from "../generated/protocol.ts";
import type { Panel, PanelProps } from "./panel.ts";

export const clang: Panel<ClangData> = {
  title: "Front end's IR",
  description: "The LLVM IR that was made of OpenCL C, SPIR-V or GLSL",
  Body,
  isEmpty: (data) => !data.text,
};

function Body({ data, output, ties }: PanelProps<ClangData>) {
  if (output.fromVISA)
    return (
      <p class="empty">The source is vISA, so there is no IR. This panel is for OpenCL C, SPIR-V and GLSL.</p>
    );
  if (!data.text)
    return <p class="empty">The source is LLVM IR already. This panel is for OpenCL C, SPIR-V and GLSL.</p>;
  return <Listing label="LLVM IR" text={data.text} origins={data.origins} ties={ties} extensions={llvm} />;
}
