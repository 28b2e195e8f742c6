// What the editor's pane shows about its language.

import { useMemo } from "preact/hooks";
import { isError } from "../compiler/protocol.ts";
import { languages } from "../generated/tables.ts";
import { showPanel } from "../layout/changes.ts";
import { release } from "../release.ts";
import {
  describeLanguage,
  frontEndOf,
  guessLanguage,
  type Language,
  needsClang,
} from "../session/language.ts";
import type { PanelId } from "../session/session.ts";
import { openExample } from "./documents.ts";
import { Icon } from "./Icon.tsx";
import { shownPanels } from "./screen.ts";
import { type AppStore, changeSession } from "./state.ts";

/** The user's own text stays. An example gives way to one in the new language. */
function pickLanguage(store: AppStore, language: Language): void {
  const isExample = release.examples.some(({ source }) => source === store.state.session.source);
  const example = isExample && release.examples.find((example) => example.language === language);
  if (example) openExample(store, example);
  else changeSession(store, { language });
}

export function LanguagePicker({ store }: { store: AppStore }) {
  const { language } = store.state.session;
  return (
    <div class="switcher">
      <h2>{describeLanguage(language).label}</h2>
      <Icon name="chevron" />
      <select
        aria-label="Language"
        value={language}
        onChange={(event) => pickLanguage(store, event.currentTarget.value as Language)}
      >
        {languages.map(({ name, label }) => (
          <option key={name} value={name}>
            {label}
          </option>
        ))}
      </select>
    </div>
  );
}

/** Offers what a front end has made of the text, and has found in it. */
export function ShowIR({ store }: { store: AppStore }) {
  const { session } = store.state;
  if (!frontEndOf(session.language) || (needsClang(session.language) && !release.clang)) return null;
  return (
    <>
      {store.state.output?.panels.source?.text && <ShowPanel store={store} panel="source" what="source" />}
      {session.language === "glsl" && <ShowPanel store={store} panel="spirv" what="SPIR-V" />}
      <ShowPanel store={store} panel="clang" what="IR" />
    </>
  );
}

/** Puts a panel in the place of the first, which moves down, or closes it again. */
function ShowPanel({ store, panel, what }: { store: AppStore; panel: PanelId; what: string }) {
  const { session } = store.state;
  const shown = shownPanels(session).includes(panel);
  const others = session.panels.filter((id) => id !== panel);
  const toggle = () =>
    changeSession(
      store,
      shown ? { panels: others } : showPanel({ ...session, panels: [panel, ...others] }, panel),
    );
  return (
    <button type="button" class="show-ir" onClick={toggle}>
      {`${shown ? "Hide" : "Show"} ${what}`}
    </button>
  );
}

/** Offers the other language for a text that looks like it, and is vISA or does not compile. */
export function LanguageOffer({ store }: { store: AppStore }) {
  const { session, diagnostics } = store.state;
  // vISA compiles whichever of the two is chosen, but is highlighted only under its own name.
  const guess = useMemo(() => guessLanguage(session.source), [session.source]);
  const language = (diagnostics.some(isError) || guess === "visa") && guess;
  if (!language || language === session.language) return null;
  const { label } = describeLanguage(language);
  return (
    <button type="button" class="problem offer" onClick={() => changeSession(store, { language })}>
      <span>
        This looks like {label}. <u>Switch to {label}</u>
      </span>
    </button>
  );
}

export function ClangProgress({ store }: { store: AppStore }) {
  const { clangProgress, session, reading } = store.state;
  if (clangProgress === undefined || !(needsClang(session.language) || reading) || !release.clang)
    return null;
  const megabytes = (share: number) => Math.round((share * (release.clang?.bytes ?? 0)) / 1e6);
  return (
    <div class="clang-progress">
      <progress aria-label="Loading clang" value={clangProgress} />
      Loading clang, which runs in this page: {megabytes(clangProgress)} of {megabytes(1)} MB
    </div>
  );
}
