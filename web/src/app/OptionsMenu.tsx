import { useState } from "preact/hooks";
import { menuOptions } from "../generated/tables.ts";
import { type MenuOption, restoreOptions, titleOf } from "../session/options.ts";
import { Icon } from "./Icon.tsx";
import { Menu } from "./Menu.tsx";
import { type AppStore, changeSession } from "./state.ts";

/** The options that are seldom wanted. The button counts those that are set, so none acts unseen. */
export function OptionsMenu({ store }: { store: AppStore }) {
  const set = Object.keys(store.state.session.options ?? {}).filter((key) => key !== "shaderStage").length;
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
  const { options = {}, language, binary } = store.state.session;
  // Anywhere else the constants are fixed, and a value would be passed over.
  const takesSpec = (language === "spirv" || language === "glsl") && !binary;
  // The stage has a picker of its own, above the editor.
  const isListed = ({ key }: MenuOption) => key !== "shaderStage" && (key !== "spec" || takesSpec);
  const reset = () => changeSession(store, { options: restoreOptions({ shaderStage: options.shaderStage }) });
  const control = (option: MenuOption) => {
    const { key } = option;
    const onChange = (value: unknown) =>
      changeSession(store, { options: restoreOptions({ ...options, [key]: value }) });
    switch (option.kind) {
      case "switch":
        return <Switch {...option} key={key} value={options[option.key]} onChange={onChange} />;
      case "text":
        return <Text {...option} key={key} value={options[option.key]} onChange={onChange} />;
      case "size":
        return <Size {...option} key={key} value={options[option.key]} onChange={onChange} />;
      default:
        return <Segments {...option} key={key} name={key} value={options[option.key]} onChange={onChange} />;
    }
  };
  return (
    <>
      {menuOptions.filter(({ kind }) => kind === "switch").map(control)}
      {menuOptions.filter((option) => option.kind !== "switch" && isListed(option)).map(control)}
      <button type="button" class="item" onClick={reset}>
        Reset the options <small>What the module's own metadata turns on stays on</small>
      </button>
    </>
  );
}

interface ControlProps<Value> {
  label: string;
  help: string;
  /** Undefined for the default. */
  value?: Value;
  onChange(value?: Value): void;
}

function Switch({ label, help, value = false, onChange }: ControlProps<boolean>) {
  return (
    <label class="item check">
      <input type="checkbox" checked={value} onChange={() => onChange(!value)} />
      <span>
        {label} <small>{help}</small>
      </span>
    </label>
  );
}

function Text({ label, help, value = "", onChange }: ControlProps<string>) {
  return (
    <fieldset class="segments group-size">
      <legend title={help}>{label}</legend>
      <input
        type="text"
        spellcheck={false}
        aria-label={label}
        placeholder="none"
        value={value}
        onInput={({ currentTarget }) => onChange(currentTarget.value)}
      />
    </fieldset>
  );
}

interface SegmentsProps extends ControlProps<string | number> {
  name: string;
  choices: readonly (string | number)[];
}

function Segments({ name, label, help, choices, value = choices[0], onChange }: SegmentsProps) {
  return (
    <fieldset class="segments">
      <legend title={help}>{label}</legend>
      {choices.map((choice) => (
        <label key={choice}>
          <input type="radio" name={name} checked={choice === value} onChange={() => onChange(choice)} />
          {choice || "any"}
        </label>
      ))}
    </fieldset>
  );
}

function Size({ label, help, value, onChange }: ControlProps<number[]>) {
  // What is being typed may be no size yet, and a render in the meantime must not replace it.
  const [typed, setTyped] = useState<{ dimension: number; text: string }>();
  const resize = (dimension: number, input: HTMLInputElement) => {
    setTyped({ dimension, text: input.value });
    if (!input.checkValidity()) return;
    const size = input.valueAsNumber;
    const sizes = (value ?? [1, 1, 1]).map((old, d) => (d === dimension ? size || 1 : old));
    // Clearing the only size that matters clears the option.
    onChange(!size && sizes.every((n) => n === 1) ? undefined : sizes);
  };
  return (
    <fieldset class="segments group-size">
      <legend title={help}>{label}</legend>
      {["x", "y", "z"].map((axis, d) => (
        <input
          key={axis}
          type="number"
          min={1}
          step={1}
          aria-label={`${titleOf({ label })} ${axis}`}
          placeholder={`any ${axis}`}
          value={typed?.dimension === d ? typed.text : (value?.[d] ?? "")}
          onInput={({ currentTarget }) => resize(d, currentTarget)}
          onChange={({ currentTarget }) => currentTarget.reportValidity()}
          onBlur={() => setTyped(undefined)}
        />
      ))}
    </fieldset>
  );
}
