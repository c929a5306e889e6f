import { Injectable } from '@nestjs/common';
import { type Actor, AppError, type Call, clip, type Skill } from '#libs/contracts';
import type { readSkill, readSkillFile, SkillContent, useSkill } from '#libs/contracts';
import { decodeText } from '#libs/documents';
import { Db } from '../db.ts';
import { readSkillText, SKILL_FILE, STANDARD_DESCRIPTION_LENGTH } from './folder/skill-text.ts';
import { warningsOf } from './folder/skill-text.ts';
import { writeZip } from './import/zip.ts';
import { readScripts, SCRIPTS_FILE } from './scripts/declarations.ts';
import { openVersion, usableSkill, usableSkills, visibleSkill, visibleSkills } from './shelves.ts';
import { visibleVersions } from './shelves.ts';

/** About 5,000 tokens. With many skills, each description gets an equal share of it. */
const INDEX_LENGTH = 20_000;

type AtVersion = Call<typeof readSkill>['input'];

@Injectable()
export class SkillReader {
  constructor(private readonly db: Db) {}

  list(actor: Actor): Promise<Skill[]> {
    return visibleSkills(this.db, actor);
  }

  get(actor: Actor, id: string): Promise<Skill> {
    return visibleSkill(this.db, actor, id);
  }

  async read(actor: Actor, { id, version }: AtVersion): Promise<SkillContent> {
    return this.contentOf(actor, await this.get(actor, id), version);
  }

  async readFile(actor: Actor, { id, version, path }: Call<typeof readSkillFile>['input']) {
    return this.textOf(actor, await this.get(actor, id), path, version);
  }

  async versions(actor: Actor, id: string) {
    const rows = await this.db.skillVersion.findMany({
      where: visibleVersions(actor, await this.get(actor, id)),
      omit: { skillId: true, files: true, shared: true },
      orderBy: { number: 'desc' },
    });
    return rows.map((row) => ({ ...row, createdAt: row.createdAt.toISOString() }));
  }

  async export(actor: Actor, { id, version }: AtVersion) {
    const opened = await openVersion(this.db, actor, await this.get(actor, id), version);
    const files = await opened.read();
    const { name } = await readSkillText(files.get(SKILL_FILE)?.toString() ?? '');
    return { name, base64: (await writeZip(name, files)).toString('base64') };
  }

  async index(actor: Actor): Promise<string> {
    const skills = await usableSkills(this.db, actor);
    if (skills.length === 0) return '';
    const share = Math.min(STANDARD_DESCRIPTION_LENGTH, INDEX_LENGTH / skills.length);
    const lines = skills.map(
      ({ name, description }) => `${name}: ${clip(description.replaceAll(/\s+/g, ' '), share)}`,
    );
    return `Skills (when one fits, skill_use it and follow it):\n${lines.join('\n')}`;
  }

  async use(actor: Actor, { name, file }: Call<typeof useSkill>['input']): Promise<string> {
    const skill = await usableSkill(this.db, actor, name);
    if (file !== undefined) {
      const text = await this.textOf(actor, skill, file.replace(/^\.\//, ''));
      if (text === null) throw new AppError('INVALID', `${file} is not text.`);
      return text;
    }
    const { instructions, files, scripts } = await this.contentOf(actor, skill);
    const others = files.map(({ path }) => path).filter((path) => !isDefinition(path));
    const listed = scripts.map(({ name: script, description, input }) =>
      JSON.stringify({ script, description, input }),
    );
    return [
      instructions,
      others.length > 0 &&
        `Files, which skill_use reads, and skill_run with no script copies to your sandbox: ${others.join(', ')}`,
      listed.length > 0 &&
        `Scripts, for skill_run. Give a workspace file's id where the format is "file".\n${listed.join('\n')}`,
    ]
      .filter(Boolean)
      .join('\n\n');
  }

  private async contentOf(
    actor: Actor,
    skill: Skill,
    version?: number | null,
  ): Promise<SkillContent> {
    const { files, read } = await openVersion(this.db, actor, skill, version);
    const held = await read(isDefinition);
    const text = await readSkillText(held.get(SKILL_FILE)?.toString() ?? '');
    const scripts = await readScripts(held.get(SCRIPTS_FILE));
    return { ...text, files, scripts, warnings: warningsOf(text) };
  }

  private async textOf(actor: Actor, skill: Skill, path: string, version?: number | null) {
    const { read } = await openVersion(this.db, actor, skill, version);
    const bytes = (await read((each) => each === path)).get(path);
    if (!bytes) throw new AppError('NOT_FOUND', `The skill ${skill.name} has no file ${path}.`);
    return decodeText(bytes);
  }
}

function isDefinition(path: string): boolean {
  return path === SKILL_FILE || path === SCRIPTS_FILE;
}
