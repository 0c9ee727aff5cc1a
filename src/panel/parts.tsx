import type { ComponentChildren, JSX } from 'preact';
import { send } from './host';
import type { PanelCommand } from './protocol';

export function Icon({ name }: { name: string }): JSX.Element {
  return <span class={`codicon codicon-${name}`} aria-hidden="true" />;
}

export function CommandLink({
  name,
  argument,
  children,
}: {
  name: PanelCommand;
  argument?: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <button class="link" onClick={() => send({ type: 'command', name, argument })}>
      {children}
    </button>
  );
}

export function Notice({
  icon,
  children,
}: {
  icon: 'info' | 'warning' | 'error' | 'pass';
  children: ComponentChildren;
}): JSX.Element {
  return (
    <p class={`notice ${icon}`}>
      <Icon name={icon} />
      <span>{children}</span>
    </p>
  );
}

export function Section({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <section aria-label={title}>
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

export function Meter({ part, whole }: { part: number; whole: number }): JSX.Element {
  return (
    <span class="meter" aria-hidden="true">
      {part > 0 && <span style={{ width: `${Math.min(part / whole, 1) * 100}%` }} />}
    </span>
  );
}

export function Figures({ figures }: { figures: [label: string, value: string][] }): JSX.Element {
  return (
    <dl class="figures">
      {figures.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
