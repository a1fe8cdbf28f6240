import { Fragment, type ReactNode } from "react";

/** Facts without a value are left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className="facts">
      {Object.entries(facts).map(
        ([name, value]) =>
          (value || value === 0) && (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}

function scrollToEnd(element: HTMLElement | null) {
  element?.scrollTo({ top: element.scrollHeight });
}

export function Log({ label, atEnd, children }: { label: string; atEnd?: boolean; children: string }) {
  return (
    <pre className="log" role="group" aria-label={label} tabIndex={0} ref={atEnd ? scrollToEnd : undefined}>
      {children}
    </pre>
  );
}
