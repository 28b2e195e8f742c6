import type { TiedText } from "../compiler/insight.ts";
import { Listing } from "../editor/Listing.tsx";
import { visa } from "../editor/languages.ts";
import type { PanelProps } from "./panel.ts";
import { Omitted } from "./parts.tsx";

export function Body({ data, ties }: PanelProps<TiedText>) {
  return (
    <>
      <Listing label="vISA code" text={data.text} origins={data.origins} ties={ties} extensions={visa} />
      <Omitted code={data} />
    </>
  );
}

export function Summary() {
  return <span>As the code generator hands it to the finalizer</span>;
}
