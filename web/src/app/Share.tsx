import { useLayoutEffect, useState } from "preact/hooks";
import { encodeLink } from "../session/link.ts";
import type { Session } from "../session/session.ts";

/** Copies a link to the session as soon as it is shown. */
export function Share({ session }: { session: Session }) {
  const [link, setLink] = useState("");
  const [outcome, setOutcome] = useState("");

  async function copy(text: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Link copied.");
    } catch {
      setOutcome("The browser did not allow copying. Select the link and copy it.");
    }
  }

  useLayoutEffect(() => {
    void encodeLink(session).then((fragment) => {
      history.replaceState(null, "", `#${fragment}`);
      setLink(location.href);
      return copy(location.href);
    });
  }, [session]);

  return (
    <div class="share">
      <div class="item-row">
        <input readOnly aria-label="Link" value={link} onFocus={(event) => event.currentTarget.select()} />
        <button type="button" class="button outlined" onClick={() => copy(link)}>
          Copy
        </button>
      </div>
      <p>
        <strong role="status">{outcome}</strong> It holds the text, options, panels and selected lines.
        Nothing is uploaded.
      </p>
    </div>
  );
}
