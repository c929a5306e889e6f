import { useQuery } from '@apollo/client/react';
import { useOptimistic, startTransition } from 'react';
import { mutate } from '../api/client.ts';
import { Rows, Section } from '../frame/page.tsx';
import { EnableSkillDocument, SkillsDocument, type SkillFragment } from '../generated/graphql.ts';
import { Loaded } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { showError } from '../ui/toasts.tsx';
import { t } from './strings.ts';

type Agent = { id: string; editable: boolean };

interface SkillSwitchProps {
  skill: SkillFragment;
  agent: Agent;
  label: string;
  detail?: string;
}

/** Whether one agent has one skill. */
export function SkillSwitch({ skill, agent, label, detail }: SkillSwitchProps) {
  const [isOn, showOn] = useOptimistic(!skill.offFor.includes(agent.id));
  const change = (enabled: boolean) =>
    startTransition(async () => {
      showOn(enabled);
      const input = { id: skill.id, agentId: agent.id, enabled };
      await mutate(EnableSkillDocument, { input }).catch(showError);
    });
  return (
    <label className="row min-h-9 px-4 has-enabled:hover:bg-hover">
      <input
        type="checkbox"
        className="size-3.5 shrink-0 accent-ink"
        checked={isOn}
        disabled={!agent.editable && !(skill.scope === 'PRIVATE' && skill.editable)}
        onChange={({ target }) => change(target.checked)}
      />
      <span className="max-w-2/3 shrink-0 truncate">{label}</span>
      <span className="ml-auto truncate text-xs text-muted">{detail}</span>
    </label>
  );
}

export function AgentSkills({ agent }: { agent: Agent }) {
  return (
    <Section title={common('skills')} description={t('ofAgentHint')}>
      <Loaded result={useQuery(SkillsDocument)}>
        {({ skills }) => (
          <Rows>
            {skills.map((skill) => (
              <SkillSwitch
                key={skill.id}
                skill={skill}
                agent={agent}
                label={skill.name}
                detail={t(skill.scope)}
              />
            ))}
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}
