export const FRAME_MS = 1000 / 60;

export async function startProfile(host) {
  host.session = new (host.require('node:inspector/promises').Session)();
  host.session.connect();
  await host.session.post('Profiler.enable');
  // Each tick shows that the thread was free to do other work.
  host.ticks = [];
  host.ticking = setInterval(() => host.ticks.push(Number(process.hrtime.bigint() / 1000n)), 1);
  await host.session.post('Profiler.start');
}

/** In the extension host: the longest unbroken stretch with the extension's code on the stack. */
export async function longestStretch({ session, ticks, ticking }) {
  clearInterval(ticking);
  const { nodes, samples, timeDeltas, startTime } = (await session.post('Profiler.stop')).profile;
  const ours = new Set(
    nodes.filter(({ callFrame }) => /promptscale\.promptscale.*extension\.js$/.test(callFrame.url)).map(({ id }) => id),
  );
  for (const id of ours) for (const child of nodes.find((node) => node.id === id).children ?? []) ours.add(child);
  const collecting = nodes.find(({ callFrame }) => callFrame.functionName === '(garbage collector)')?.id;
  let [longest, stretch, time, tick] = [0, 0, startTime, 0];
  samples.forEach((id, index) => {
    for (time += timeDeltas[index]; ticks[tick] < time; tick++) stretch = 0;
    const isOurs = ours.has(id) || (id === collecting && stretch > 0);
    stretch = isOurs ? stretch + timeDeltas[index] / 1000 : 0;
    longest = Math.max(longest, stretch);
  });
  if (longest === 0) throw new Error('The profile holds no sample of the extension.');
  return longest;
}
