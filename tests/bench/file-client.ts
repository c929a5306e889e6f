// Uploads this many megabytes, downloads them, and fails unless they are the same.
import { equal } from 'node:assert/strict';
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { get, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';

const { ROOKERY_URL: url, ROOKERY_TOKEN: token } = process.env;
const headers = { authorization: `Bearer ${token}` };
const [sent, received] = [createHash('sha1'), createHash('sha1')];

function* megabytes() {
  for (let left = Number(process.argv[2]); left > 0; left--) {
    const chunk = randomBytes(2 ** 20);
    sent.update(chunk);
    yield chunk;
  }
}

const upload = request(`${url}/files?name=large.bin`, { method: 'POST', headers });
const [[answer]] = await Promise.all([once(upload, 'response'), pipeline(megabytes, upload)]);
const { id } = await json(answer);
const [download] = await once(get(`${url}/files/${id}`, { headers }), 'response');
for await (const chunk of download) received.update(chunk);
equal(received.digest('hex'), sent.digest('hex'));
