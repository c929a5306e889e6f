import { Controller } from '@nestjs/common';
import { type Call, findGoneOwners } from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { Db } from '../db.ts';

@Controller()
export class GoneOwnersHandlers {
  constructor(private readonly db: Db) {}

  @Handle(findGoneOwners)
  async find({ input: { teamId, ids } }: Call<typeof findGoneOwners>) {
    const gone = await this.db.$queryRaw<{ id: string }[]>`
      SELECT unnest(${ids}::uuid[]) AS id
      EXCEPT SELECT id FROM workspace.projects WHERE team_id = ${teamId}::uuid
      EXCEPT SELECT user_id FROM workspace.memberships WHERE team_id = ${teamId}::uuid`;
    return gone.map(({ id }) => id);
  }
}
