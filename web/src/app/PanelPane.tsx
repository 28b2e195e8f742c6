import type { ComponentType } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Ties } from "../editor/ties.ts";
import { panelIds, panels } from "../panels/registry.ts";
import type { PanelId, Session } from "../session/session.ts";
import { Icon, IconButton } from "./Icon.tsx";
import { type AppStore, changeSession } from "./state.ts";

interface TitleProps {
  id: PanelId;
  store: AppStore;
}

interface Props<Id extends PanelId> extends TitleProps {
  id: Id;
  ties: Ties;
  onChange(change: Partial<Session>): void;
  Title: ComponentType<TitleProps>;
}

/** The frame around any panel. */
export function PanelPane<Id extends PanelId>({ id, store, ties, onChange, Title }: Props<Id>) {
  const { output, stale, compiling, session } = store.state;
  const { title, Body, Summary } = panels[id];
  const data = output?.panels[id];
  const props = output && data && { data, output, session, ties, onChange };
  const close = () => onChange({ panels: session.panels.filter((other) => other !== id) });
  return (
    <section class={props && stale ? "pane stale" : "pane"} aria-label={title}>
      <header>
        <Title id={id} store={store} />
        <div class="summary">
          {props && stale && (
            <span class="chip warning" title="This is the last output that compiled.">
              stale
            </span>
          )}
          {props && Summary && <Summary {...props} />}
        </div>
        <IconButton icon="close" label={`Close ${title}`} onClick={close} />
      </header>
      <div class="pane-body">
        {props ? (
          <Body {...props} />
        ) : (
          <p class="empty">
            {session.binary && output
              ? "This needs the source, which a zebin does not hold."
              : compiling
                ? "Waiting for the compiler…"
                : "Nothing to show until the text compiles."}
          </p>
        )}
      </div>
    </section>
  );
}

/** Shows `next` in the place of `id`. If it is open elsewhere, the two change places. */
function switchPanel(store: AppStore, id: PanelId, next: PanelId): void {
  const swap = (other: PanelId) => (other === id ? next : other === next ? id : other);
  changeSession(store, { panels: store.state.session.panels.map(swap) });
}

/** A title that is also the way to show another panel in this place. */
export function PanelTitle({ id, store }: TitleProps) {
  return (
    <div class="switcher">
      <h2>{panels[id].title}</h2>
      <Icon name="chevron" />
      <select
        aria-label="Switch panel"
        value={id}
        onChange={(event) => switchPanel(store, id, event.currentTarget.value as PanelId)}
      >
        {panelIds.map((other) => (
          <option key={other} value={other}>
            {panels[other].title}
          </option>
        ))}
      </select>
    </div>
  );
}

/** The title on a phone, where one panel shows at a time. */
export function PanelTabs({ id, store }: TitleProps) {
  const tabs = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => {
    tabs.current
      ?.querySelector("[aria-pressed=true]")
      ?.scrollIntoView({ block: "nearest", inline: "center" });
  }, [id]);
  return (
    <h2 class="tabs" ref={tabs}>
      {panelIds.map((other) => (
        <button
          key={other}
          type="button"
          aria-pressed={other === id}
          onClick={() => switchPanel(store, id, other)}
        >
          {panels[other].title}
        </button>
      ))}
    </h2>
  );
}
