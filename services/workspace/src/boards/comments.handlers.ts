import { Controller } from '@nestjs/common';
import {
  type Call,
  deleteComment,
  getComments,
  listComments,
  listTeammates,
  saveComment,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { CommentsService } from './comments.service.ts';
import { Teammates } from './teammates.ts';

@Controller()
export class CommentsHandlers {
  constructor(
    private readonly comments: CommentsService,
    private readonly teammates: Teammates,
  ) {}

  @Handle(getComments)
  getComments({ actor, input }: Call<typeof getComments>) {
    return this.comments.get(actor, input.ids);
  }

  @Handle(listComments)
  listComments({ actor, input }: Call<typeof listComments>) {
    return this.comments.list(actor, input);
  }

  @Handle(saveComment)
  saveComment(call: Call<typeof saveComment>) {
    return this.comments.save(call);
  }

  @Handle(deleteComment)
  deleteComment(call: Call<typeof deleteComment>) {
    return this.comments.delete(call);
  }

  @Handle(listTeammates)
  listTeammates({ actor }: Call<typeof listTeammates>) {
    return this.teammates.all(actor);
  }
}
