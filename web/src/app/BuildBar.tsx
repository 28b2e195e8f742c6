// What goes with a text of OpenCL C or GLSL: its build options, and the headers that it includes.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { SourceEditor } from "../editor/SourceEditor.tsx";
import { type Headers, restoreHeaders } from "../session/headers.ts";
import { restoreOptions } from "../session/options.ts";
import type { Lines } from "../session/session.ts";
import { IconButton } from "./Icon.tsx";
import { type AppStore, changeSession } from "./state.ts";

interface Props {
  store: AppStore;
  /** The header that is in the editor, in place of the source. */
  shown: string | undefined;
  onShow(name: string | undefined): void;
}

function setHeaders(store: AppStore, change: Headers): void {
  changeSession(store, { headers: { ...store.state.session.headers, ...change } });
}

export function BuildBar({ store, shown, onShow }: Props) {
  const { options, language, headers = {} } = store.state.session;
  const [naming, setNaming] = useState(false);
  const setOptions = (clOptions: string) =>
    changeSession(store, { options: restoreOptions({ ...options, clOptions }) });
  const add = (name: string) => {
    setNaming(false);
    if (!name) return;
    if (!Object.hasOwn(headers, name)) setHeaders(store, { [name]: "" });
    onShow(name);
  };
  const remove = (name: string) => {
    if (headers[name]?.trim() && !confirm(`Remove ${name} and its text?`)) return;
    changeSession(store, { headers: restoreHeaders({ ...headers, [name]: undefined }) });
  };
  const names = Object.keys(headers);
  return (
    <div class="build-bar">
      <div class="build-row">
        {language === "glsl" && <StagePicker store={store} />}
        <label>
          Build options
          <input
            type="text"
            spellcheck={false}
            placeholder={language === "glsl" ? "-D N=4" : "-D N=4 -cl-mad-enable"}
            value={options?.clOptions ?? ""}
            onInput={({ currentTarget }) => setOptions(currentTarget.value)}
          />
        </label>
        {naming ? (
          <NameField onDone={add} />
        ) : (
          <button
            type="button"
            class="show-ir"
            title="Or drop it on the page"
            onClick={() => setNaming(true)}
          >
            Add a header
          </button>
        )}
      </div>
      {names.length > 0 && (
        <fieldset class="build-files" aria-label="Files">
          <button type="button" aria-pressed={shown === undefined} onClick={() => onShow(undefined)}>
            Source
          </button>
          {names.map((name) => (
            <span key={name}>
              <button type="button" aria-pressed={name === shown} onClick={() => onShow(name)}>
                {name}
              </button>
              {name === shown && (
                <IconButton icon="close" label={`Remove ${name}`} onClick={() => remove(name)} />
              )}
            </span>
          ))}
        </fieldset>
      )}
    </div>
  );
}

/** The page's glslang has only these. */
const stages = ["auto", "vertex", "fragment", "compute"];

/** A text with `#pragma shader_stage` has picked its own. */
function StagePicker({ store }: { store: AppStore }) {
  const { options, source } = store.state.session;
  if (/^[ \t]*#[ \t]*pragma[ \t]+shader_stage/m.test(source)) return null;
  const picked = options?.shaderStage ?? "auto";
  const pick = (shaderStage: string) =>
    changeSession(store, { options: restoreOptions({ ...options, shaderStage }) });
  return (
    <label class="shader-stage" title="auto tells the stage from the text">
      Stage
      <select aria-label="Shader stage" value={picked} onChange={(event) => pick(event.currentTarget.value)}>
        {[...new Set([...stages, picked])].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </label>
  );
}

/** Gives "" if the user thinks better of it. */
function NameField({ onDone }: { onDone(name: string): void }) {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.focus(), []);
  return (
    <input
      ref={input}
      type="text"
      class="header-name"
      spellcheck={false}
      aria-label="Name of the header"
      placeholder="name.h, then Enter"
      onKeyDown={(event) => {
        if (event.key !== "Enter" && event.key !== "Escape") return;
        event.preventDefault();
        onDone(event.key === "Enter" ? event.currentTarget.value.trim() : "");
      }}
      onBlur={() => onDone("")}
    />
  );
}

/** Offers to add the header that the front end missed. */
export function HeaderOffer({ store, onShow }: Omit<Props, "shown">) {
  const { diagnostics, session } = store.state;
  const [name] = diagnostics.flatMap(({ message }) => message.match(/'(.+)' file not found$/)?.[1] ?? []);
  if (!name || Object.hasOwn(session.headers ?? {}, name)) return null;
  const add = () => {
    setHeaders(store, { [name]: "" });
    onShow(name);
  };
  return (
    <button type="button" class="problem offer" onClick={add}>
      <span>
        Drop {name} on the page, or <u>add it and paste its text</u>
      </span>
    </button>
  );
}

const noTies = { coloured: [], hovered: 0, onHover() {} };

export function HeaderEditor({ store, name }: { store: AppStore; name: string }) {
  const text = store.state.session.headers?.[name] ?? "";
  const [selected, onSelect] = useState<Lines>([1, 1]);
  // The editor owns its text, so a file that is dropped in this one's place needs a new editor.
  const own = useRef({ text, version: 0 });
  if (own.current.text !== text) own.current = { text, version: own.current.version + 1 };
  const onEdit = (edited: string) => {
    own.current.text = edited;
    setHeaders(store, { [name]: edited });
  };
  // The front end's messages about a header start with their place in it.
  const diagnostics = store.state.diagnostics.flatMap((diagnostic) => {
    const [, file, line, column, message = ""] = diagnostic.message.match(/^(.+?):(\d+):(\d+): (.*)/) ?? [];
    return file === name ? { ...diagnostic, line: Number(line), column: Number(column), message } : [];
  });
  return (
    <SourceEditor
      key={own.current.version}
      label={name}
      initialText={text}
      language={store.state.session.language}
      diagnostics={diagnostics}
      ties={{ ...noTies, selected, onSelect }}
      onEdit={onEdit}
    />
  );
}
