// `npm test`: the linter and the type checker run beside the tests, on cores that those leave idle.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants, setPriority } from 'node:os';

/** Gives the command back if it fails. */
async function failureOf(command) {
  const [status] = await once(spawn(command, { shell: true, stdio: 'inherit' }), 'exit');
  return status === 0 ? [] : [command];
}

const tests = failureOf('npm run package && npm run test:both');
// What starts from here on inherits this.
setPriority(constants.priority.PRIORITY_LOW);
const checks = ['npm run lint', 'npm run typecheck'].map(failureOf);

for (const command of (await Promise.all([tests, ...checks])).flat()) {
  console.error(`Failed: ${command}`);
  process.exitCode = 1;
}
