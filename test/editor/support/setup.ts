import { startRig } from './rig';

/** Starts a rig for each of the run's workers, before the tests' clocks start. */
export async function setup(project) {
  const { maxWorkers: length } = project.globalConfig;
  const started = await Promise.all(Array.from({ length }, () => startRig({ isLean: true })));
  project.provide(
    'rigs',
    started.map(({ rig }) => rig),
  );
  return () => Promise.all(started.map(({ stop }) => stop()));
}
