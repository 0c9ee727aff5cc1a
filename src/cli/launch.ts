import { accessSync, constants, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

// Compiling the program takes longer than most counts do, so V8's compiled form of each bundle is kept beside it.

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    // With no cache, or in a folder that is read-only, the program only starts more slowly.
    return undefined;
  }
}

function save(script: Script, cache: string): void {
  accessSync(__dirname, constants.W_OK);
  const aside = `${cache}.${process.pid}`;
  writeFileSync(aside, script.createCachedData(), { flush: true });
  renameSync(aside, cache);
}

const bundles = new Map<string, { exports: unknown }>();

function load(name: string): unknown {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- this stands in for the bundles' own require
  if (!name.startsWith('./')) return require(name);
  if (bundles.has(name)) return bundles.get(name)!.exports;

  const filename = join(__dirname, name);
  const cache = `${filename}.${process.versions.v8}.${process.arch}.cache`;
  const cachedData = attempt(() => readFileSync(cache));
  const source = `(function(module,exports,require,__filename,__dirname){${readFileSync(filename, 'utf8')}\n})`;
  const script = new Script(source, { filename, cachedData });
  // Functions are compiled as they are first called, so the cache is taken from a run that has counted.
  if ((!cachedData || script.cachedDataRejected) && process.argv[2] === 'count')
    process.on('exit', (status) => status === 0 && attempt(() => save(script, cache)));

  const bundle = { exports: {} };
  bundles.set(name, bundle);
  (script.runInThisContext() as (...given: unknown[]) => void)(bundle, bundle.exports, load, __filename, __dirname);
  return bundle.exports;
}

load('./commands.js');
