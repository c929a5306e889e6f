import { Link } from '@tanstack/react-router';
import type { InspectedRoundFragment } from '../../generated/graphql.ts';
import { Verbatim } from '../../ui/disclosure.tsx';
import { PaneSection } from './pane-section.tsx';
import { t } from './strings.ts';

const SCORES = ['relevance', 'recency', 'score'] as const;

export function Recalled({
  text,
  unavailable,
  memories,
}: InspectedRoundFragment['recalled'][number]) {
  if (unavailable) return <p className="text-muted">{t('memoryDown')}</p>;
  return (
    <PaneSection title={t('recalled')}>
      {text && <Verbatim text={text} />}
      <table className="text-right text-xs tabular-nums">
        <thead className="text-muted">
          <tr className="h-6">
            <th className="text-left font-normal">{t('memory')}</th>
            {SCORES.map((name) => (
              <th key={name} className="font-normal">
                {t(name)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {memories.map((memory, index) => (
            <tr key={memory.id} className="h-6 border-t">
              <td className="text-left">
                <Link to="/memory/$memoryId" params={{ memoryId: memory.id }} className="link">
                  {t('memoryNumber', { number: index + 1 })}
                </Link>
              </td>
              {SCORES.map((name) => (
                <td key={name}>{memory[name].toFixed(2)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </PaneSection>
  );
}
