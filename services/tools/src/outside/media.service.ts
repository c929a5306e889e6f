import { buffer } from 'node:stream/consumers';
import { Injectable } from '@nestjs/common';
import {
  AppError,
  type Call,
  clip,
  type generateImage,
  requireRole,
  type saveTranscript,
  type transcribeAudio,
} from '#libs/contracts';
import { WorkspaceFiles } from '../files/workspace-files.ts';
import { MediaModels } from './media-models.ts';
import { TeamServices } from './team-services.ts';

/** OpenAI's limit. */
const MAX_AUDIO_MB = 25;
const TEXT_SHOWN = 12_000;

const stemOf = (name: string) => clip(name.replace(/\.[a-z]\w{1,4}$/i, ''), 200);

/** Pictures and transcripts, from and to the workspace's files. */
@Injectable()
export class MediaService {
  constructor(
    private readonly services: TeamServices,
    private readonly files: WorkspaceFiles,
    private readonly models: MediaModels,
  ) {}

  async draw(call: Call<typeof generateImage>) {
    const { actor, input, signal } = call;
    requireRole(actor, 'MEMBER');
    const endpoint = await this.services.open(actor, 'IMAGE');
    const { bytes, extension } = await this.models.draw(endpoint, input, signal);
    const stem = input.name ? stemOf(input.name) : clip(input.prompt, 40);
    return { file: await this.files.save(call, { name: `${stem.trim()}.${extension}` }, bytes) };
  }

  async transcribe({ actor, input, signal }: Call<typeof transcribeAudio>) {
    const endpoint = await this.services.open(actor, 'SPEECH');
    const file = await this.files.open(actor, input.fileId);
    const { name, mediaType } = file;
    if (!/^(audio|video)\/|\/ogg/.test(mediaType)) {
      throw new AppError('INVALID', `${name} is not a recording.`);
    }
    if (file.sizeBytes > MAX_AUDIO_MB * 2 ** 20) {
      const advice = 'Split it, or save it at a lower bit rate.';
      throw new AppError('TOO_LARGE', `A recording can be at most ${MAX_AUDIO_MB} MB. ${advice}`);
    }
    const audio = { bytes: await buffer(file.open()), mediaType };
    return { name, text: await this.models.transcribe(endpoint, audio, signal) };
  }

  async saveTranscript(call: Call<typeof saveTranscript>) {
    requireRole(call.actor, 'MEMBER');
    const { name, text } = await this.transcribe(call);
    if (!text) throw new AppError('INVALID', `No speech was heard in ${name}.`);
    const file = await this.files.save(call, { name: `${stemOf(name)}.txt` }, Buffer.from(text));
    const head = clip(text, TEXT_SHOWN);
    return { file, text: head === text ? text : `${head}\n[The rest is in the file.]` };
  }
}
