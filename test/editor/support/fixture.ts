import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { startHub } from '../../support/hub';
import { ROOT } from '../../support/paths';
import { openWorkbench } from './workbench';

/**
 * An editor for this test alone, with its own workspace, settings and model store. It closes when
 * the test ends, and leaves a picture in .vscode-test/failures if the test failed.
 */
export async function openEditor(options) {
  const editor = await openWorkbench(options);
  onTestFinished(async ({ task }) => {
    const path = join(ROOT, '.vscode-test', 'failures', `${task.name.replace(/\W+/g, '-')}.png`);
    try {
      if (task.result.state === 'fail') await editor.page.screenshot({ path });
    } finally {
      await editor.stop();
    }
  });
  return Object.assign(editor, { expectStatus: (text) => expect.poll(editor.status).toBe(text) });
}

/** A hub for this test alone. Give its `env` to the editor. */
export async function openHub(repositories) {
  const hub = await startHub(repositories);
  onTestFinished(() => hub.stop());
  return hub;
}
