import { Controller } from '@nestjs/common';
import {
  type Call,
  fetchPage,
  generateImage,
  listOutsideServices,
  previewMail,
  removeOutsideService,
  saveOutsideService,
  saveTranscript,
  searchWeb,
  sendMail,
  testOutsideService,
  transcribeAudio,
} from '#libs/contracts';
import { Handle } from '#libs/runtime';
import { MailService } from './mail.service.ts';
import { MediaService } from './media.service.ts';
import { ServiceTester } from './service-tester.ts';
import { TeamServices } from './team-services.ts';
import { WebPages } from './web-pages.ts';
import { WebSearch } from './web-search.ts';

@Controller()
export class OutsideHandlers {
  constructor(
    private readonly mail: MailService,
    private readonly media: MediaService,
    private readonly tester: ServiceTester,
    private readonly services: TeamServices,
    private readonly pages: WebPages,
    private readonly search: WebSearch,
  ) {}

  @Handle(listOutsideServices)
  listOutsideServices({ actor }: Call<typeof listOutsideServices>) {
    return this.services.list(actor);
  }

  @Handle(saveOutsideService)
  saveOutsideService({ actor, input }: Call<typeof saveOutsideService>) {
    return this.services.save(actor, input);
  }

  @Handle(removeOutsideService)
  removeOutsideService({ actor, input }: Call<typeof removeOutsideService>) {
    return this.services.remove(actor, input.kind);
  }

  @Handle(testOutsideService)
  testOutsideService(call: Call<typeof testOutsideService>) {
    return this.tester.test(call);
  }

  @Handle(searchWeb)
  async searchWeb({ actor, input, signal }: Call<typeof searchWeb>) {
    return this.search.search(await this.services.open(actor, 'SEARCH'), input.query, signal);
  }

  @Handle(fetchPage)
  fetchPage(call: Call<typeof fetchPage>) {
    return this.pages.fetch(call);
  }

  @Handle(previewMail)
  previewMail(call: Call<typeof previewMail>) {
    return this.mail.preview(call);
  }

  @Handle(sendMail)
  sendMail(call: Call<typeof sendMail>) {
    return this.mail.send(call);
  }

  @Handle(generateImage)
  generateImage(call: Call<typeof generateImage>) {
    return this.media.draw(call);
  }

  @Handle(transcribeAudio)
  transcribeAudio(call: Call<typeof transcribeAudio>) {
    return this.media.transcribe(call);
  }

  @Handle(saveTranscript)
  saveTranscript(call: Call<typeof saveTranscript>) {
    return this.media.saveTranscript(call);
  }
}
