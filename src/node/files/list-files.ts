import ignore, { type Ignore } from 'ignore';
import { type Dirent, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { describeFileError } from '../file-system';

/** A file to count, or a folder that could not be listed. */
export interface Found {
  path: string;
  error?: string;
}

/** The rules of one `.gitignore`, and the path from its folder to the one being listed. */
interface Rules {
  ignore: Ignore;
  prefix: string;
}

/** The files below a folder that git would not ignore. Links to folders are not followed. */
export function listFiles(folder: string): Found[] {
  const found: Found[] = [];

  function visit(path: string, inherited: Rules[]): void {
    let entries: Dirent[];
    try {
      entries = readdirSync(path, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    } catch (error) {
      found.push({ path, error: `Cannot list the folder: ${describeFileError(error)}.` });
      return;
    }
    const rules = entries.some(({ name }) => name === '.gitignore') ? [...inherited, ...rulesIn(path, '')] : inherited;
    for (const entry of entries) {
      const name = entry.isDirectory() ? `${entry.name}/` : entry.name;
      if (entry.name === '.git' || isIgnored(rules, name)) continue;
      const child = join(path, entry.name);
      if (entry.isDirectory())
        visit(
          child,
          rules.map((own) => ({ ...own, prefix: own.prefix + name })),
        );
      else if (entry.isFile() || (entry.isSymbolicLink() && linksToFile(child))) found.push({ path: child });
    }
  }

  visit(folder, rulesAbove(resolve(folder)));
  return found;
}

/** A broken link passes for a file, so that it is named as unreadable. */
function linksToFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return true;
  }
}

function isIgnored(rules: Rules[], name: string): boolean {
  for (const { ignore: patterns, prefix } of rules.toReversed()) {
    const { ignored, unignored } = patterns.test(prefix + name);
    if (ignored || unignored) return ignored;
  }
  return false;
}

function rulesIn(folder: string, prefix: string): Rules[] {
  try {
    const patterns = new TextDecoder().decode(readFileSync(join(folder, '.gitignore')));
    return [{ ignore: ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns), prefix }];
  } catch {
    return [];
  }
}

/** The rules of the folders above, up to the top of the repository. A folder that was asked for is never itself ignored. */
function rulesAbove(folder: string): Rules[] {
  const rules: Rules[] = [];
  for (let above = folder; !existsSync(join(above, '.git'));) {
    if (above === dirname(above)) return [];
    above = dirname(above);
    rules.unshift(...rulesIn(above, `${relative(above, folder).replaceAll(sep, '/')}/`));
  }
  return rules.filter((own) => !own.ignore.ignores(own.prefix));
}
