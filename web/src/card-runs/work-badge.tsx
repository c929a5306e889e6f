import { CircleAlert, CircleCheck, CircleStop, Hand } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { AgentWorkStatus } from '../generated/graphql.ts';
import { Badge, Spinner } from '../ui/marks.tsx';
import { t } from './strings.ts';
import { workFeed } from './work-feed.ts';

const looks = {
  WORKING: [Spinner, 'agent'],
  WAITING: [Hand, 'warning'],
  FAILED: [CircleAlert, 'danger'],
  DONE: [CircleCheck, 'success'],
  STOPPED: [CircleStop, 'neutral'],
} as const;

/** Of several agents on one card, the one that most needs a person shows. */
const BY_URGENCY = ['WAITING', 'FAILED', 'WORKING'] as const;

export function WorkStatus({ status }: { status: AgentWorkStatus }) {
  const [Icon, tone] = looks[status];
  return (
    <Badge tone={tone}>
      <Icon />
      {t(status)}
    </Badge>
  );
}

/** Nothing, unless an agent is at work on the card, waits, or has failed. */
export function WorkBadge({
  card: { id, projectId },
}: {
  card: { id: string; projectId: string };
}) {
  const [status, setStatus] = useState<AgentWorkStatus>();
  useEffect(() => {
    const subscription = workFeed(projectId).subscribe(({ agentWork }) => {
      const own = agentWork.filter(({ cardId }) => cardId === id);
      setStatus(BY_URGENCY.find((each) => own.some((work) => work.status === each)));
    });
    return () => subscription.unsubscribe();
  }, [id, projectId]);
  return status && <WorkStatus status={status} />;
}
