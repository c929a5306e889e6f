import { PlatformError } from '../adapter.ts';

const SAMPLE_RATE = 24_000;
/** WeChat records for a minute at most. Decoding holds up the process, and the result is large. */
const MAX_DURATION_MS = 300_000;

/** The 44 bytes before 16-bit mono samples. */
function wavHeader(sampleBytes: number): Buffer {
  const header = Buffer.from(`RIFF....WAVEfmt ${'.'.repeat(20)}data....`);
  header.writeUInt32LE(36 + sampleBytes, 4);
  header.writeUInt32LE(16, 16);
  header.writeUInt16LE(1, 20);
  header.writeUInt16LE(1, 22);
  header.writeUInt32LE(SAMPLE_RATE, 24);
  header.writeUInt32LE(SAMPLE_RATE * 2, 28);
  header.writeUInt16LE(2, 32);
  header.writeUInt16LE(16, 34);
  header.writeUInt32LE(sampleBytes, 40);
  return header;
}

/** WeChat records in SILK, which neither browsers nor speech models read, so that becomes WAV. */
export async function playableVoice(recording: Buffer): Promise<Buffer> {
  const { decode, getDuration, isSilk } = await import('silk-wasm');
  if (!isSilk(recording)) return recording;
  try {
    if (getDuration(recording) > MAX_DURATION_MS) throw new RangeError('Too long.');
    const { data } = await decode(recording, SAMPLE_RATE);
    return Buffer.concat([wavHeader(data.length), data]);
  } catch {
    throw new PlatformError('refused', 'The recording is damaged, or over five minutes long.');
  }
}
