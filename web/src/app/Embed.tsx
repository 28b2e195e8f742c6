import { useContext, useEffect, useRef, useState } from "preact/hooks";
import type { Compiler } from "../compiler/client.ts";
import { CompilerContext } from "../compiler/context.ts";
import { isError } from "../compiler/protocol.ts";
import { demoFromFields, outputs, requestFor, titleOf } from "../embed/demo.ts";
import { snippets } from "../embed/snippets.ts";
import { messageOf } from "../format.ts";
import { pickedLaunch } from "../runner/launches.ts";
import type { Session } from "../session/session.ts";
import { Icon } from "./Icon.tsx";

type Form = keyof typeof snippets;

interface Props {
  session: Session;
  /** Gives what to tell the user. */
  copy(text: string): Promise<string>;
}

/** Gives undefined if a newer snippet was asked for first. */
async function makeSnippet(compiler: Compiler, session: Session, form: Form, show: string) {
  if (session.binary) throw new Error("A zebin has no source, so it cannot be embedded.");
  const unlessDefault = (value: string, usual: string) => (value === usual ? "" : value);
  const launch = session.launch ?? pickedLaunch(session);
  const demo = demoFromFields({
    ...session,
    launches: undefined,
    // A step means something only in the run that it is of.
    launch: session.pause ? launch : launch?.draw && { draw: launch.draw },
    language: unlessDefault(session.language, "llvm"),
    show: unlessDefault(show, "asm"),
  });
  const request = requestFor(demo);
  const result = await compiler.compile(snippets, request);
  // An error in another kernel would fail the build of the pages that hold the demo.
  const whole = result?.response.unchecked
    ? await compiler.compile(snippets, { ...request, check: true })
    : result;
  if (!result || !whole) return undefined;
  const { listing } = result.response;
  const error = whole.response.diagnostics.find(isError);
  if (!listing || error) throw new Error(`This cannot be embedded: ${error?.message}.`);
  return snippets[form].make({ ...demo, listing }, new URL(".", location.href));
}

/** The part of the Share dialog that makes a snippet for another page. */
export function Embed({ session, copy }: Props) {
  const compiler = useContext(CompilerContext);
  const [form, setForm] = useState<Form>("Element");
  const [show, setShow] = useState("asm");
  const [{ snippet, outcome }, setResult] = useState({ snippet: "", outcome: "" });
  const latest = useRef<object>(null);

  useEffect(() => {
    if (!compiler) return;
    const job = makeSnippet(compiler, session, form, show);
    latest.current = job;
    const finish = (snippet = "", outcome = "") => latest.current === job && setResult({ snippet, outcome });
    finish();
    job.then(finish, (error) => finish("", messageOf(error)));
  }, [compiler, session, form, show]);

  return (
    <div class="embed">
      <fieldset class="segments">
        <legend>Embed a live demo</legend>
        {(Object.keys(snippets) as Form[]).map((name) => (
          <label key={name}>
            <input type="radio" name="embed-form" checked={name === form} onChange={() => setForm(name)} />
            {name}
          </label>
        ))}
      </fieldset>
      <textarea
        readOnly
        aria-label="Snippet"
        wrap={form === "Iframe" ? "soft" : "off"}
        value={snippet}
        onFocus={(event) => event.currentTarget.select()}
      />
      <div class="item-row">
        <div class="picker">
          <label for="embed-show">Shows</label>
          <select id="embed-show" value={show} onChange={(event) => setShow(event.currentTarget.value)}>
            {outputs.map((show) => (
              <option key={show} value={show}>
                {titleOf({ show, passes: "" })}
              </option>
            ))}
          </select>
          <Icon name="chevron" />
        </div>
        <button
          type="button"
          class="button outlined"
          disabled={!snippet}
          onClick={async () => setResult({ snippet, outcome: await copy(snippet) })}
        >
          Copy snippet
        </button>
      </div>
      <p>
        <strong aria-live="polite">{outcome}</strong> {snippets[form].advice}{" "}
        <a href="docs/embedding.html">More</a>
      </p>
    </div>
  );
}
