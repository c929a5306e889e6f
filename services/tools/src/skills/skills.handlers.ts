import { Controller } from '@nestjs/common';
import {
  type Call,
  createSkill,
  deleteSkill,
  enableSkill,
  exportSkill,
  getSkill,
  importSkills,
  listSkills,
  listSkillVersions,
  previewSaveSkill,
  previewSkillScript,
  readSkill,
  readSkillFile,
  readSkillIndex,
  runSkillScript,
  saveSkill,
  updateSkill,
  useSkill,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { SkillImporter } from './import/importer.ts';
import { ScriptRunner } from './scripts/runner.ts';
import { SkillEditor } from './skill-editor.ts';
import { SkillReader } from './skill-reader.ts';

export const skillProviders = [SkillReader, SkillEditor, SkillImporter, ScriptRunner];

@Controller()
export class SkillsHandlers {
  constructor(
    private readonly reader: SkillReader,
    private readonly editor: SkillEditor,
    private readonly importer: SkillImporter,
    private readonly runner: ScriptRunner,
  ) {}

  @Handle(listSkills)
  listSkills({ actor }: Call<typeof listSkills>) {
    return this.reader.list(actor);
  }

  @Handle(getSkill)
  getSkill({ actor, input }: Call<typeof getSkill>) {
    return this.reader.get(actor, input.id);
  }

  @Handle(readSkill)
  readSkill({ actor, input }: Call<typeof readSkill>) {
    return this.reader.read(actor, input);
  }

  @Handle(readSkillFile)
  readSkillFile({ actor, input }: Call<typeof readSkillFile>) {
    return this.reader.readFile(actor, input);
  }

  @Handle(listSkillVersions)
  listSkillVersions({ actor, input }: Call<typeof listSkillVersions>) {
    return this.reader.versions(actor, input.id);
  }

  @Handle(exportSkill)
  exportSkill({ actor, input }: Call<typeof exportSkill>) {
    return this.reader.export(actor, input);
  }

  @Handle(readSkillIndex)
  readSkillIndex({ actor }: Call<typeof readSkillIndex>) {
    return this.reader.index(actor);
  }

  @Handle(useSkill)
  useSkill({ actor, input }: Call<typeof useSkill>) {
    return this.reader.use(actor, input);
  }

  @Handle(createSkill)
  createSkill(call: Call<typeof createSkill>) {
    return this.editor.create(call);
  }

  @Handle(updateSkill)
  updateSkill(call: Call<typeof updateSkill>) {
    return this.editor.update(call);
  }

  @Handle(deleteSkill)
  deleteSkill(call: Call<typeof deleteSkill>) {
    return this.editor.delete(call);
  }

  @Handle(enableSkill)
  enableSkill(call: Call<typeof enableSkill>) {
    return this.editor.enable(call);
  }

  @Handle(previewSaveSkill)
  previewSaveSkill({ actor, input }: Call<typeof previewSaveSkill>) {
    return this.editor.previewSave(actor, input);
  }

  @Handle(saveSkill)
  saveSkill(call: Call<typeof saveSkill>) {
    return this.editor.save(call);
  }

  @Handle(importSkills)
  importSkills(call: Call<typeof importSkills>) {
    return this.importer.import(call);
  }

  @Handle(previewSkillScript)
  previewSkillScript({ actor, input }: Call<typeof previewSkillScript>) {
    return this.runner.preview(actor, input);
  }

  @Handle(runSkillScript)
  runSkillScript(call: Call<typeof runSkillScript>) {
    return this.runner.run(call);
  }
}
