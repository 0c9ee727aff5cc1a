import { accessSync, constants, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

// Compiling the program takes longer than most counts do, so V8's compiled form of it is kept beside it.

const program = join(__dirname, 'commands.js');
const cache = join(__dirname, `commands.${process.versions.v8}.${process.arch}.cache`);

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    // With no cache, or in a folder that is read-only, the program only starts more slowly.
    return undefined;
  }
}

function save(script: Script): void {
  accessSync(__dirname, constants.W_OK);
  const aside = `${cache}.${process.pid}`;
  writeFileSync(aside, script.createCachedData(), { flush: true });
  renameSync(aside, cache);
}

const cachedData = attempt(() => readFileSync(cache));
const script = new Script(`(function(require,__filename,__dirname){${readFileSync(program, 'utf8')}\n})`, {
  filename: program,
  cachedData,
});
// Functions are compiled as they are first called, so the cache is taken from a run that has counted.
if (!cachedData && process.argv[2] === 'count')
  process.on('exit', (status) => status === 0 && attempt(() => save(script)));
(script.runInThisContext() as (...given: unknown[]) => void)(require, __filename, __dirname);
