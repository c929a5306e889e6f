import type { ComponentProps } from 'react';
import { CheckList } from '../ui/fields.tsx';
import { Loaded } from '../ui/states.tsx';
import { useMembers } from './viewer.ts';

/** The team's people, to tick in a form. Their ids are submitted as `userIds`. */
export function PeopleList(props: Omit<ComponentProps<typeof CheckList>, 'name' | 'options'>) {
  return (
    <Loaded result={useMembers()}>
      {(members) => (
        <CheckList
          name="userIds"
          options={members.map(({ user }) => ({
            value: user.id,
            label: user.name,
            detail: user.email,
          }))}
          {...props}
        />
      )}
    </Loaded>
  );
}
