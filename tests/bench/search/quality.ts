import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { figure, inTurn, printTable } from '../figures.ts';
import { importChats, search, untilIndexed } from './client.ts';

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** The ranking's weights were chosen on the first, third and so on. */
function printHalves(title, scores) {
  const parts = {
    'Tuned on': scores.filter((_, at) => at % 2 === 0).flat(),
    'Held out': scores.filter((_, at) => at % 2 === 1).flat(),
    All: scores.flat(),
  };
  printTable(
    title,
    Object.entries(parts).map(([Part, all]) => ({
      Part,
      Questions: figure(all.length),
      Score: figure(mean(all), 3),
    })),
  );
}

function messagesOf(conversation) {
  const sittings = Object.keys(conversation).filter((key) => /^session_\d+$/.test(key));
  return sittings.flatMap((key) => {
    const [time, day] = conversation[`${key}_date_time`].split(' on ');
    const createdAt = new Date(`${day.replace(',', '')} ${time} UTC`).toISOString();
    return conversation[key].map(
      ({ dia_id: id, speaker: author, text, blip_caption: caption }) => ({
        id,
        role: 'user',
        author,
        createdAt,
        text: caption ? `${text} ${caption}` : text,
      }),
    );
  });
}

/** Some are written as `D:11:26` or `D30:05`, several to a string. */
function evidenceOf({ evidence }, messages) {
  const named = evidence.flatMap((text) =>
    Array.from(
      text.matchAll(/D:?(\d+):(\d+)/g),
      ([, sitting, turn]) => `D${Number(sitting)}:${Number(turn)}`,
    ),
  );
  return new Set(named).intersection(new Set(messages.map(({ id }) => id)));
}

export async function locomo(installation, { samples }) {
  const all = JSON.parse(await readFile(join(samples, 'locomo/locomo5.json'), 'utf8'));
  const owner = await installation.newTeam();
  const chats = all.map(({ conversation }) => ({
    title: 'Chat',
    messages: messagesOf(conversation),
  }));
  const ids = await importChats(owner, chats);
  await untilIndexed(owner);
  const scores = await inTurn(all.length, async (at) => {
    const shares = [];
    for (const asked of all[at].qa.filter(({ category }) => category <= 4)) {
      const wanted = evidenceOf(asked, chats[at].messages);
      if (wanted.size === 0) continue;
      const hits = await search(
        owner,
        { query: asked.question, conversationId: ids[at] },
        'message { importedId }',
      );
      shares.push(
        hits.filter(({ message }) => wanted.has(message.importedId)).length / wanted.size,
      );
    }
    return shares;
  });
  printHalves('LoCoMo: the share of evidence turns among the top 10 (target 0.78)', scores);
}

export async function cmrc(installation, { samples }) {
  const { data } = JSON.parse(
    await readFile(join(samples, 'cmrc2018/cmrc2018_dev_half.json'), 'utf8'),
  );
  const paragraphs = data.flatMap((article) => article.paragraphs);
  const owner = await installation.newTeam();
  const notes = await inTurn(paragraphs.length, (at) =>
    owner.mutate('createNote', { title: 'Note', markdown: paragraphs[at].context }),
  );
  await untilIndexed(owner);
  const scores = await inTurn(paragraphs.length, (at) =>
    inTurn(paragraphs[at].qas.length, async (number) => {
      const [best] = await search(owner, { query: paragraphs[at].qas[number].question }, 'id');
      return Number(best?.id === notes[at].id);
    }),
  );
  printTable('CMRC 2018: the right note comes first (target 0.985)', [
    { Questions: figure(scores.flat().length), Score: figure(mean(scores.flat()), 3) },
  ]);
}
