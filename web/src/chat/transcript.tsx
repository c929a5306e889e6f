import type { ReactNode } from 'react';
import { DeliveryLine } from '../channels/badges.tsx';
import type { DeliveryFragment, MessageFragment } from '../generated/graphql.ts';
import { ScriptedBadge } from '../models/scripted-badge.tsx';
import { RunView } from '../runs/run-view.tsx';
import { Markdown } from '../ui/markdown.tsx';
import { AgentAvatar } from '../ui/marks.tsx';
import { PersonMessage } from './person-message.tsx';
import { t } from './strings.ts';
import type { Send } from './use-draft.ts';

function AgentTurn({
  name,
  model,
  children,
}: {
  name?: string;
  model?: string | null;
  children: ReactNode;
}) {
  return (
    <article aria-label={name} className="flex flex-col gap-1">
      <div className="flex items-center gap-2">
        <AgentAvatar />
        <span className="truncate font-medium">{name}</span>
        <ScriptedBadge model={model} />
      </div>
      {children}
    </article>
  );
}

function MessageView({ message }: { message: MessageFragment }) {
  switch (message.authorKind) {
    case 'PERSON':
      return <PersonMessage message={message} />;
    case 'AGENT':
      return (
        <AgentTurn name={message.agent?.name ?? message.authorName ?? t('assistant')}>
          <Markdown text={message.text} />
        </AgentTurn>
      );
    case 'SYSTEM':
      return <p className="text-center text-xs text-muted">{message.text}</p>;
  }
}

interface TranscriptProps {
  /** Oldest first. */
  messages: MessageFragment[];
  /** The model that answers here, for a run that has yet to name its own. */
  model?: string;
  /** How each run's messages to a chat platform stand. */
  deliveries?: Map<string, DeliveryFragment | null>;
  send: Send;
}

/**
 * A run is drawn once, at the last message that has its id, and tells the agent's messages itself.
 * It is keyed by its own id, so that it keeps its state as later messages join it.
 */
export function Transcript({ messages, model, deliveries, send }: TranscriptProps) {
  const lastOfRun = new Map(messages.map((message) => [message.run?.id, message]));
  return messages.flatMap((message, index) => {
    const { run } = message;
    const isToldByRun =
      message.authorKind === 'AGENT' && run && (run.stepsVisible || message.text === run.answer);
    return [
      !isToldByRun && <MessageView key={message.id} message={message} />,
      run && lastOfRun.get(run.id) === message && (
        <AgentTurn key={`run ${run.id}`} name={run.agent.name} model={run.model ?? model}>
          <RunView run={run} isLatest={index === messages.length - 1} onAnswer={send} />
          <DeliveryLine delivery={deliveries?.get(run.id)} />
        </AgentTurn>
      ),
    ];
  });
}
