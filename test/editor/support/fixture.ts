import { expect, onTestFinished } from 'vitest';
import { startHub } from '../../support/hub';
import { openWorkbench } from './workbench';

/** An editor for this test alone, with its own workspace, settings and model store. It closes when the test ends. */
export async function openEditor(options) {
  const editor = await openWorkbench(options);
  onTestFinished(() => editor.stop());
  return Object.assign(editor, { expectStatus: (text) => expect.poll(editor.status).toBe(text) });
}

/** A hub for this test alone. Give its `env` to the editor. */
export async function openHub(repositories) {
  const hub = await startHub(repositories);
  onTestFinished(() => hub.stop());
  return hub;
}
