import { availableParallelism } from 'node:os';
import { type Ensure, offer, Thread } from '../index';
import { counterFor, openModels } from './counting';
import { type Tally, tallyFile, type TallyOptions } from './tally';

/** With fewer files, warming up a second thread costs more than it saves. */
const MIN_FILES = 10_000;

interface Job {
  paths: string[];
  model: string | undefined;
  options: TallyOptions;
  /** How many of the files neither thread has taken yet. */
  left: Int32Array;
}

interface Helper {
  /** The tallies of the files that it took, from the last backwards. */
  run(job: Job): Promise<Tally[]>;
}

function takeOne(left: Int32Array): boolean {
  return Atomics.sub(left, 0, 1) > 0;
}

/** Counts a long list of files from its end, while the first thread goes from the start until the two meet. */
export class SecondThread {
  private readonly thread: Thread<Helper>;
  private readonly left = new Int32Array(new SharedArrayBuffer(4));
  private readonly tallies: Promise<Tally[]>;

  static isWorthIt(files: number): boolean {
    return files >= MIN_FILES && availableParallelism() > 1;
  }

  constructor(job: Omit<Job, 'left'>, ensure: Ensure) {
    this.left[0] = job.paths.length;
    this.thread = new Thread<Helper>(__filename, undefined, { ensure });
    // Whatever it fails to count, the first thread does.
    this.tallies = this.thread.remote.run({ ...job, left: this.left }).catch(() => []);
  }

  /** The tally of the next file from the start, or nothing if that one is the first thread's to count. */
  async next(): Promise<Tally | undefined> {
    return takeOne(this.left) ? undefined : (await this.tallies).pop();
  }

  stop(): void {
    this.thread.stop();
  }
}

/** What the program does when it is started as the second thread. */
export function help(): void {
  const first = offer<{ ensure: Ensure }>({
    async run({ paths, model, options, left }) {
      const counter = counterFor({ ...openModels(), ensure: first.ensure }, model);
      const tallies: Tally[] = [];
      while (takeOne(left)) {
        const tally = await tallyFile(counter, paths[paths.length - 1 - tallies.length]!, options);
        tallies.push({ ...tally, document: undefined });
      }
      return tallies;
    },
  } satisfies Helper);
}
