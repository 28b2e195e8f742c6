import { count } from "../format.ts";
import type { Explanation } from "../generated/protocol.ts";
import type { PanelProps } from "./panel.ts";
import { LineButton, useSourceLines } from "./parts.tsx";

/** More would slow each key press, and say little. */
const mostShown = 100;

export function Summary({ data }: PanelProps<Explanation[]>) {
  return <span>{count(data.length, "remark")}</span>;
}

export function Body({ data, session, ties }: PanelProps<Explanation[]>) {
  const textOf = useSourceLines(session.source, data);
  if (data.length === 0)
    return (
      <p class="empty">No array is in scratch, no loop stays rolled, and no access is known to be strided.</p>
    );
  return (
    <div class="sheet">
      <ul class="explanations">
        {data.slice(0, mostShown).map(({ line, message, note }) => (
          <li>
            <LineButton line={line} ties={ties}>
              <code>{textOf(line)}</code>
            </LineButton>
            <p>
              {message} <small>{note}</small>
            </p>
          </li>
        ))}
      </ul>
      {data.length > mostShown && (
        <p class="footnote">{count(data.length - mostShown, "more remark")} not shown.</p>
      )}
    </div>
  );
}
