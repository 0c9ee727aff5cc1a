import { buildDriver } from '../editor/support/driver';
import { openWorkbench } from '../editor/support/workbench';
import { user } from '../support/samples';
import { agentRequest, MB, textOf } from './inputs';
import { heading, median, row } from './measure';

const FRAME_MS = 1000 / 60;

/** In the page: the time from the next key press to the next change of the status bar's text. */
function timeNextKey(item) {
  window.nextKey = new Promise((resolve) => {
    const before = item.textContent;
    window.addEventListener(
      'keydown',
      ({ timeStamp }) => {
        const observer = new MutationObserver(() => {
          if (item.textContent === before || !item.textContent.includes('tokens')) return;
          observer.disconnect();
          resolve(performance.now() - timeStamp);
        });
        observer.observe(item, { subtree: true, childList: true, characterData: true });
      },
      { once: true, capture: true },
    );
  });
}

async function startProfile(host) {
  host.session = new (host.require('node:inspector/promises').Session)();
  host.session.connect();
  await host.session.post('Profiler.enable');
  await host.session.post('Profiler.start');
}

/** In the extension host: the longest unbroken stretch with the extension's code on the stack. */
async function longestStretch({ session }) {
  const { nodes, samples, timeDeltas } = (await session.post('Profiler.stop')).profile;
  const ours = new Set(
    nodes.filter(({ callFrame }) => /promptscale\.promptscale.*extension\.js$/.test(callFrame.url)).map(({ id }) => id),
  );
  for (const id of ours) for (const child of nodes.find((node) => node.id === id).children ?? []) ours.add(child);
  const collecting = nodes.find(({ callFrame }) => callFrame.functionName === '(garbage collector)')?.id;
  let [longest, stretch] = [0, 0];
  samples.forEach((id, index) => {
    if (id !== collecting) stretch = ours.has(id) ? stretch + timeDeltas[index] / 1000 : 0;
    longest = Math.max(longest, stretch);
  });
  if (longest === 0) throw new Error('The profile holds no sample of the extension.');
  return longest;
}

export async function editor() {
  const typingLine = (body) => JSON.stringify({ ...body, messages: [user('HERE '), ...body.messages] }, null, 2);
  const text = (bytes) =>
    `\n\n\n\n${' '.repeat(30)}\n${textOf('code', Math.min(bytes, 4 * MB)).repeat(Math.ceil(bytes / (4 * MB)))}`;
  const files = {
    'small.txt': text(1000),
    'large.txt': text(4 * MB),
    'huge.txt': text(40 * MB),
    'small.json': typingLine({ messages: [] }),
    'large.json': typingLine(agentRequest(200, 17_500)),
  };
  const driver = await buildDriver();
  const workbench = await openWorkbench({ files, extensions: [driver.vsix] });

  async function latencyIn(name, keys = 41) {
    await workbench.open(name);
    await workbench.item.getByText('tokens').waitFor({ timeout: 120_000 });
    await workbench.goTo(5, 23);
    await workbench.page.waitForTimeout(4000);
    const times = [];
    for (let key = 0; key < keys; key++) {
      await workbench.item.evaluate(timeNextKey);
      // Each of these starts a new token.
      await workbench.type('7x'[key % 2]);
      times.push(await workbench.page.evaluate(() => window.nextKey));
      await workbench.page.waitForTimeout(120);
    }
    return median(times);
  }

  try {
    await latencyIn('small.json');
    const small = await latencyIn('small.txt');
    heading('Key press to new number in the real editor', 'This file', '1 KB of text');
    row('4 MB of text', await latencyIn('large.txt'), small, { atMost: 1.5 });
    row('A request of 1 MB', await latencyIn('large.json'), small, { atMost: 1.5 });

    await driver.run(workbench, startProfile);
    await latencyIn('huge.txt', 10);
    await workbench.press('Mod+a');
    await workbench.item.getByText(' of ').waitFor();
    heading("The extension host's thread", 'Longest stretch in our code', 'A frame');
    row('Opening, typing in and selecting 40 MB', await driver.run(workbench, longestStretch), FRAME_MS, { atMost: 1 });
  } finally {
    await workbench.stop();
  }
}
