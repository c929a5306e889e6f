import { Controller } from '@nestjs/common';
import {
  type Call,
  createProject,
  deleteProject,
  getProgress,
  getProjects,
  listProjects,
  previewProjectDeletion,
  readBoard,
  restoreProject,
  updateProject,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { BoardReads } from './board-reads.service.ts';
import { ProjectsService } from './projects.service.ts';

@Controller()
export class ProjectsHandlers {
  constructor(
    private readonly projects: ProjectsService,
    private readonly reads: BoardReads,
  ) {}

  @Handle(getProjects)
  getProjects({ actor, input }: Call<typeof getProjects>) {
    return this.reads.projects(actor, input.ids);
  }

  @Handle(getProgress)
  getProgress({ actor, input }: Call<typeof getProgress>) {
    return this.reads.progress(actor, input.ids);
  }

  @Handle(listProjects)
  listProjects(call: Call<typeof listProjects>) {
    return this.reads.listProjects(call);
  }

  @Handle(readBoard)
  readBoard(call: Call<typeof readBoard>) {
    return this.reads.board(call);
  }

  @Handle(createProject)
  createProject(call: Call<typeof createProject>) {
    return this.projects.create(call);
  }

  @Handle(updateProject)
  updateProject(call: Call<typeof updateProject>) {
    return this.projects.update(call);
  }

  @Handle(previewProjectDeletion)
  previewProjectDeletion(call: Call<typeof previewProjectDeletion>) {
    return this.projects.previewDeletion(call);
  }

  @Handle(deleteProject)
  deleteProject(call: Call<typeof deleteProject>) {
    return this.projects.delete(call);
  }

  @Handle(restoreProject)
  restoreProject(call: Call<typeof restoreProject>) {
    return this.projects.restore(call);
  }
}
