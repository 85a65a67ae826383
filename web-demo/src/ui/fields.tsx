import { useId } from 'react';

interface Field<Value> {
  label: string;
  value: Value;
  onChange(value: Value): void;
}

interface Choice<Value> extends Field<Value> {
  options: readonly Value[];
  /** An option is shown as its value unless this names it. */
  labelOf?(value: NoInfer<Value>): string;
}

export function Select<Value extends string>({ label, value, onChange, options, labelOf = String }: Choice<Value>) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(event.target.value as Value)}>
        {[...new Set(options.includes(value) ? options : [value, ...options])].map((option) => (
          <option key={option} value={option}>
            {labelOf(option)}
          </option>
        ))}
      </select>
    </div>
  );
}

/** Radio buttons, drawn as one control. */
export function Segments<Value extends string>({ label, value, onChange, options, labelOf = String }: Choice<Value>) {
  const name = useId();
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      <div className="segments">
        {options.map((option) => (
          <label key={option}>
            <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
            {labelOf(option)}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

export function TextField({
  label,
  value,
  onChange,
  rows,
  isCode,
}: Field<string> & { rows?: number; isCode?: boolean }) {
  const id = useId();
  const Control = rows ? 'textarea' : 'input';
  return (
    <div className="field wide">
      <label htmlFor={id}>{label}</label>
      <Control
        id={id}
        rows={rows}
        className={isCode ? 'code' : undefined}
        spellCheck={!isCode}
        autoCapitalize={isCode ? 'off' : undefined}
        autoComplete="off"
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </div>
  );
}

export function Checkbox({ label, value, onChange }: Field<boolean>) {
  return (
    <label className="checkbox">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.target.checked)} />
      {label}
    </label>
  );
}
