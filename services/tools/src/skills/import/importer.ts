import { basename } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Injectable } from '@nestjs/common';
import { AppError, type Call, type importSkills, requireRole, type Skill } from '#libs/contracts';
import { storable } from '#libs/contracts';
import { Outbound } from '#libs/outbound';
import { WorkspaceFiles } from '../../files/workspace-files.ts';
import { ToolWrites } from '../../writes.ts';
import { visibleSkills } from '../shelves.ts';
import { requirePerson } from '../skill-editor.ts';
import { lockSkills, storeSkill } from '../versions.ts';
import { findSkills } from './find-skills.ts';
import { readRepository } from './git.ts';
import { type Entry, MAX_UNPACKED_MB } from './skill-paths.ts';
import { readZip } from './zip.ts';

type ImportCall = Call<typeof importSkills>;

@Injectable()
export class SkillImporter {
  constructor(
    private readonly writes: ToolWrites,
    private readonly files: WorkspaceFiles,
    private readonly outbound: Outbound,
  ) {}

  async import(call: ImportCall) {
    requireRole(requirePerson(call.actor), 'MEMBER');
    const { source, entries } = await this.read(call);
    const { folders, skipped } = await findSkills(entries, basename(source));
    const shared = call.input.shared ?? false;
    return this.writes.run(call, async (tx, _, actor) => {
      await lockSkills(tx, actor);
      const scope = shared ? 'TEAM' : 'PRIVATE';
      const shelf = (await visibleSkills(tx, actor)).filter((skill) => skill.scope === scope);
      const skills: Skill[] = [];
      for (const folder of folders) {
        const before = shelf.find(({ name }) => name === folder.name) ?? null;
        if (before?.editable === false) {
          skipped.push(`${folder.name}: The team has a skill of this name that you cannot change.`);
        } else skills.push(await storeSkill(tx, actor, before, { folder, shared, source }));
      }
      return { skills, skipped: skipped.map(storable) };
    });
  }

  private async read({ actor, input, signal }: ImportCall) {
    const { fileId, gitUrl } = input;
    if (gitUrl && !fileId) {
      const entries = await readRepository(this.outbound, gitUrl, signal);
      return { source: gitUrl.replace(/[?#].*/, ''), entries };
    }
    if (!fileId || gitUrl) throw new AppError('INVALID', 'Give either fileId or gitUrl.');
    const file = await this.files.open(actor, fileId);
    if (file.sizeBytes > MAX_UNPACKED_MB * 2 ** 20) {
      throw new AppError('TOO_LARGE', `A zip of skills can be at most ${MAX_UNPACKED_MB} MB.`);
    }
    const bytes = await buffer(file.open());
    const alone: Entry[] = [{ path: 'SKILL.md', bytes }];
    return { source: file.name, entries: /\.md$/i.test(file.name) ? alone : await readZip(bytes) };
  }
}
