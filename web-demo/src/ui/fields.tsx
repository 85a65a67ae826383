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
  /** What the label means, for someone who is new to it. */
  hint?: string;
}

export function Select<Value extends string>(choice: Choice<Value>) {
  const { label, value, onChange, options, labelOf = String, hint } = choice;
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <select
        id={id}
        aria-describedby={hint && `${id}-hint`}
        value={value}
        onChange={(event) => onChange(event.target.value as Value)}
      >
        {[...new Set(options.includes(value) ? options : [value, ...options])].map((option) => (
          <option key={option} value={option}>
            {labelOf(option)}
          </option>
        ))}
      </select>
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

/** Radio buttons, drawn as one control. */
export function Segments<Value extends string>(choice: Choice<Value>) {
  const { label, value, onChange, options, labelOf = String, hint } = choice;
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
      {hint && <small>{hint}</small>}
    </fieldset>
  );
}

/** With `rows` it keeps line breaks, and grows with its text. Without, a browser joins pasted lines into one. */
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
        style={rows ? { minHeight: `max(2rem, ${rows}lh + 0.625rem)` } : undefined}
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
