import { panelIds, panels } from "../panels/registry.ts";
import type { Preferences } from "../session/preferences.ts";
import { defaultPanels, type PanelId } from "../session/session.ts";
import { type AppStore, changePreferences, changeSession } from "./state.ts";

export function ViewMenu({ store }: { store: AppStore }) {
  const open = store.state.session.panels;
  const toggle = (id: PanelId) => {
    const next = open.includes(id) ? open.filter((other) => other !== id) : [...open, id];
    changeSession(store, { panels: next });
  };
  const reset = () => {
    changeSession(store, { panels: defaultPanels });
    changePreferences(store, { sizes: {} });
  };
  return (
    <>
      <h2>Panels</h2>
      {panelIds.map((id) => (
        <label key={id} class="item check">
          <input type="checkbox" checked={open.includes(id)} onChange={() => toggle(id)} />
          <span>
            {panels[id].title} <small>{panels[id].description}</small>
          </span>
        </label>
      ))}
      <button type="button" class="item" onClick={reset}>
        Reset the layout
      </button>
      <Choice
        store={store}
        name="theme"
        legend="Theme"
        choices={{ system: "System", light: "Light", dark: "Dark" }}
      />
      <Choice
        store={store}
        name="palette"
        legend="Line colours"
        choices={{ standard: "Standard", "colour-blind": "Colour-blind", none: "None" }}
      />
    </>
  );
}

interface ChoiceProps<Name extends "theme" | "palette"> {
  store: AppStore;
  name: Name;
  legend: string;
  choices: Record<Preferences[Name], string>;
}

function Choice<Name extends "theme" | "palette">({ store, name, legend, choices }: ChoiceProps<Name>) {
  return (
    <fieldset class="segments">
      <legend>{legend}</legend>
      {Object.entries<string>(choices).map(([value, text]) => (
        <label key={value}>
          <input
            type="radio"
            name={name}
            checked={store.state.preferences[name] === value}
            onChange={() => changePreferences(store, { [name]: value })}
          />
          {text}
        </label>
      ))}
    </fieldset>
  );
}
