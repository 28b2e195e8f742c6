import { useId } from "preact/hooks";
import { Icon } from "./Icon.tsx";

interface PickerProps {
  label: string;
  value: string;
  choices: [value: string, text: string, heading?: string][];
  onPick(value: string): void;
}

export function Picker({ label, value, choices, onPick }: PickerProps) {
  const id = useId();
  return (
    <div class="picker">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onPick(event.currentTarget.value)}>
        {/* A link may name a choice that this release lacks. The compiler says so; the picker shows it. */}
        {!choices.some(([known]) => known === value) && <option value={value}>{value || "none"}</option>}
        {choices.map(([value, text, heading]) => {
          const option = <option value={value}>{text}</option>;
          return heading ? <optgroup label={heading}>{option}</optgroup> : option;
        })}
      </select>
      <Icon name="chevron" />
    </div>
  );
}
