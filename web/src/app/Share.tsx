import { useLayoutEffect, useState } from "preact/hooks";
import { encodeLink } from "../session/link.ts";
import type { Session } from "../session/session.ts";
import { Embed } from "./Embed.tsx";

/** Gives what to tell the user. */
async function copy(what: string, text: string): Promise<string> {
  try {
    await navigator.clipboard.writeText(text);
    return `${what} copied.`;
  } catch {
    return `The browser did not allow copying. Select the ${what.toLowerCase()} and copy it.`;
  }
}

/** Copies a link to the session as soon as it is shown. */
export function Share({ session }: { session: Session }) {
  const [link, setLink] = useState("");
  const [outcome, setOutcome] = useState("");

  useLayoutEffect(() => {
    void encodeLink(session).then((fragment) => {
      history.replaceState(null, "", `#${fragment}`);
      setLink(location.href);
      return copy("Link", location.href).then(setOutcome);
    });
  }, [session]);

  return (
    <div class="share">
      <div class="item-row">
        <input readOnly aria-label="Link" value={link} onFocus={(event) => event.currentTarget.select()} />
        <button type="button" class="button outlined" onClick={() => copy("Link", link).then(setOutcome)}>
          Copy
        </button>
      </div>
      <p>
        <strong role="status">{outcome}</strong> It holds the text, options, launch, panels and selected
        lines. Nothing is uploaded.
      </p>
      {!session.binary && <Embed session={session} copy={(snippet) => copy("Snippet", snippet)} />}
      {session.options && <p>A demo does not take what is set in the Options menu.</p>}
    </div>
  );
}
