import { type CodeOptions, choices, restoreOptions, switches } from "../session/options.ts";
import { Icon } from "./Icon.tsx";
import { Menu } from "./Menu.tsx";
import { type AppStore, changeSession } from "./state.ts";

/** The options that are seldom wanted. The button counts those that are set, so none acts unseen. */
export function OptionsMenu({ store }: { store: AppStore }) {
  const set = Object.keys(store.state.session.options ?? {}).length;
  const label = [
    <Icon name="sliders" />,
    <span class="wide-only">Options</span>,
    set > 0 && <span class="chip">{set}</span>,
  ];
  return (
    <Menu class="outlined options" align="right" label={label}>
      {() => <Options store={store} />}
    </Menu>
  );
}

function Options({ store }: { store: AppStore }) {
  const options = store.state.session.options ?? {};
  const change = (change: { [Name in keyof CodeOptions]?: unknown }) =>
    changeSession(store, { options: restoreOptions({ ...options, ...change }) });
  const resize = (dimension: number, size: number) => {
    const sizes = (options.workGroupSize ?? [1, 1, 1]).map((old, d) => (d === dimension ? size || 1 : old));
    // Clearing the only size that matters clears the option.
    change({ workGroupSize: !size && sizes.every((n) => n === 1) ? undefined : sizes });
  };
  return (
    <>
      {switches.map(([name, title, help]) => (
        <label key={name} class="item check">
          <input
            type="checkbox"
            checked={name in options}
            onChange={() => change({ [name]: !options[name] })}
          />
          <span>
            {title} <small>{help}</small>
          </span>
        </label>
      ))}
      {choices.map(([name, legend, values]) => (
        <fieldset key={name} class="segments">
          <legend>{legend}</legend>
          {values.map((value) => (
            <label key={value}>
              <input
                type="radio"
                name={name}
                checked={(options[name] ?? values[0]) === value}
                onChange={() => change({ [name]: value })}
              />
              {value || "any"}
            </label>
          ))}
        </fieldset>
      ))}
      <fieldset class="segments group-size">
        <legend>Work-group size, for kernels that require none</legend>
        {["x", "y", "z"].map((axis, d) => (
          <input
            key={axis}
            type="number"
            min={1}
            step={1}
            aria-label={`Work-group size ${axis}`}
            placeholder={`any ${axis}`}
            value={options.workGroupSize?.[d] ?? ""}
            onChange={({ currentTarget }) =>
              currentTarget.reportValidity() && resize(d, currentTarget.valueAsNumber)
            }
          />
        ))}
      </fieldset>
      <button type="button" class="item" onClick={() => changeSession(store, { options: undefined })}>
        Reset the options <small>What the module's own metadata turns on stays on</small>
      </button>
    </>
  );
}
