import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { CountClient, DocumentRefused } from '../../src/worker/client';
import { tokensOf } from '../support/counting';
import { DIST } from '../support/paths';
import { randomFrom, randomText } from '../support/samples';
import { folderWith } from '../support/scratch';

/** The real worker, made to die or hang at a question about a document with a telling name. */
const FAULTY_WORKER = `
  const { parentPort } = require('node:worker_threads');
  const { existsSync, writeFileSync, appendFileSync } = require('node:fs');
  appendFileSync(__dirname + '/starts', 'x');
  parentPort.on('message', ({ m: method, a: [id] }) => {
    if (method !== 'ask' || (id.endsWith('once') && existsSync(__dirname + '/' + id))) return;
    writeFileSync(__dirname + '/' + id, '');
    if (id.startsWith('dies')) process.exit(1);
    if (!id.startsWith('hangs')) return;
    writeFileSync(__dirname + '/hung', '');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  });
  require(${JSON.stringify(join(DIST, 'worker.js'))});
`;

let client, folder;
afterEach(() => client.dispose());

function startClient(script = FAULTY_WORKER) {
  folder = folderWith({ 'worker.js': script });
  const settings = { addedModels: [] };
  client = new CountClient({ script: join(folder, 'worker.js'), store: folder, log() {} }, settings);
}

function sourceOf(id, text) {
  return {
    id,
    text,
    options: { type: 'text', path: id },
    version: 1,
    *slices() {
      for (let start = 0; start === 0 || start < this.text.length; start += 1000)
        yield this.text.slice(start, start + 1000);
    },
    edit(start, end, inserted) {
      this.text = this.text.slice(0, start) + inserted + this.text.slice(end);
      this.version++;
      client.edit(id, [{ start, end, text: inserted }]);
    },
  };
}

const count = async (source) =>
  (await client.ask(source, (service) => service.ask(source.id, 'status'))).summary.tokens;
const starts = () => readFileSync(join(folder, 'starts')).length;

/** The client's clock stands still, but for 21 seconds that pass each time the worker hangs. */
function skipHangs() {
  const looking = setInterval(() => {
    if (!existsSync(join(folder, 'hung'))) return;
    rmSync(join(folder, 'hung'));
    vi.advanceTimersByTime(21_000);
  }, 10);
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  return () => {
    vi.useRealTimers();
    clearInterval(looking);
  };
}

describe.each(['dies', 'hangs'])('a worker that %s', (fault) => {
  beforeEach(skipHangs);

  it('is replaced, and the count comes back', async () => {
    startClient();
    expect(await count(sourceOf(`${fault}-once`, 'Hello, world'))).toBe(3);
    expect(starts()).toBe(2);
  });

  it('twice on one document is not given it again, and still counts the others', async () => {
    startClient();
    const [culprit, bystander] = [sourceOf(fault, 'x'), sourceOf('fine', 'Hello, world')];
    const [refused, counted] = await Promise.allSettled([count(culprit), count(bystander)]);
    expect([refused.reason, counted.value]).toEqual([expect.any(DocumentRefused), 3]);
    culprit.edit(0, 0, 'y');
    await expect(count(culprit)).rejects.toThrow('stopped the counter twice');
    expect(starts()).toBe(3);
  });
});

it('gives up on a worker that cannot start', async () => {
  startClient('throw new Error("broken")');
  await expect(count(sourceOf('fine', 'x'))).rejects.toThrow(DocumentRefused);
});

it('keeps documents right through edits during their transfer, restarts and eviction', async () => {
  startClient();
  const random = randomFrom(6);
  const sources = Array.from({ length: 20 }, (_, index) => sourceOf(`file${index}`, randomText(random, 1500)));
  const asked = [];
  for (let step = 0; step < 1500; step++) {
    const source = sources[random(sources.length)];
    const start = random(source.text.length);
    source.edit(start, Math.min(start + random(9), source.text.length), randomText(random, 2));
    if (random(4) === 0) asked.push(count(source));
    if (random(300) === 0) client.restart();
    await new Promise(setImmediate);
    if (step % 50 === 0) await Promise.all(asked);
  }
  await Promise.all(asked);
  for (const source of sources) expect(await count(source)).toBe(tokensOf(source.text, { type: 'text' }));
});
