/** @jsxImportSource react */
import { type MouseEvent, type ReactNode, useEffect, useState } from 'react';
import { DESKTOP_ORIGIN } from '../compat.ts';
import { type Attachment, ROUTE, type RowMeta } from '../web-link.ts';
import type { Words } from './dsh-text.ts';
import type { Supplied } from './frame.tsx';
import { Offers } from './offers.tsx';
import type { SessionProps, ToolBlock } from './services.ts';

// No page text can start a line with one of these words.
const OUTCOME_LINE = /^(verified|no_effect|failed|refused|uncertain|skipped)\b ?(.*)$/gm;

export function metaOf({ meta }: ToolBlock): RowMeta | undefined {
  return (meta as RowMeta | undefined)?.version === 1 ? (meta as RowMeta) : undefined;
}

/** The arguments that say what a call is about. They are still streaming in while it is being written. */
function subjectOf(block: ToolBlock): string {
  try {
    const { action, to, url, query, target, reason, text, steps } = JSON.parse(
      block.argsRaw ?? block.call?.argsRaw ?? '',
    );
    const actions = Array.isArray(steps) ? steps.map((step) => step.action).join(', ') : undefined;
    return [action, to, url, query, target, reason, text, actions].filter((word) => typeof word === 'string').join(' ');
  } catch {
    return '';
  }
}

function Screenshot({ attachment, server, words }: Supplied & { attachment: Attachment }): ReactNode {
  const [source, setSource] = useState<string>();
  const [enlarged, setEnlarged] = useState(false);
  const { attachmentId, mediaType, bytes, width, height } = attachment;
  useEffect(() => {
    server('screenshot', { attachmentId, mediaType, bytes, width, height }).then(setSource, () => {});
  }, [server, attachmentId, mediaType, bytes, width, height]);
  if (!source) return null;
  return (
    <button type="button" className="reins-shot" aria-pressed={enlarged} onClick={() => setEnlarged(!enlarged)}>
      <img src={source} alt={words.screenshot} />
    </button>
  );
}

type RowProps = Supplied & SessionProps & { toolName: string; block: ToolBlock };

export function Row({ toolName, block, sessionId, server, words }: RowProps): ReactNode {
  const meta = metaOf(block);
  const text = block.content?.map((part) => part.text ?? '').join('\n');
  const outcomes = [...(text ?? '').matchAll(OUTCOME_LINE)];
  const place = { conversation: sessionId, at: String(meta?.at) };
  const link = meta && `${ROUTE}/inspector?${new URLSearchParams(place)}`;
  const [fault, setFault] = useState<string>();

  function inspect(event: MouseEvent): void {
    if (location.origin !== DESKTOP_ORIGIN) return;
    event.preventDefault();
    server('inspectorLink', place).then(
      (address) => window.open(address, '_blank', 'noreferrer'),
      (error: Error) => setFault(error.message),
    );
  }

  return (
    <div className="reins-row" data-tool={toolName}>
      <details>
        <summary>
          <strong>{words.tools[toolName.replace(/^.*browser_/, '') as keyof Words['tools']]}</strong>
          <span className="reins-subject">{subjectOf(block)}</span>
          {meta?.tab && (
            <span className="reins-site" title={meta.tab.title}>
              {meta.tab.site}
            </span>
          )}
          {text === undefined && <span className="reins-muted">{words.working}</span>}
          {link && (
            <a href={link} target="_blank" rel="noreferrer" onClick={inspect}>
              {words.inspect}
            </a>
          )}
        </summary>
        <pre>{text ?? block.argsRaw}</pre>
      </details>
      {text === undefined && block.callId && <Offers callId={block.callId} server={server} words={words} />}
      {fault && <div className="reins-step">{fault}</div>}
      {outcomes.map(({ 1: outcome, 2: detail, index }) => (
        <div key={index} className="reins-step">
          <span className="reins-outcome" data-outcome={outcome}>
            {words.outcomes[outcome as keyof Words['outcomes']]}
          </span>
          <span>{detail?.replace(/ \[e\d+\]/g, '')}</span>
        </div>
      ))}
      {block.isError && !outcomes.length && <div className="reins-step">{text?.split('\n')[0]}</div>}
      {meta?.screenshot && <Screenshot attachment={meta.screenshot} server={server} words={words} />}
    </div>
  );
}
