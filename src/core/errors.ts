/** What went wrong, as data that can cross a thread. The message names the cause and the next step. */
export interface Failure<Code extends string = string> {
  code: Code;
  message: string;
}

/** A failure that is the input's or the machine's, not a fault in the program. Callers switch on its code. */
export class PromptscaleError<Code extends string = string> extends Error implements Failure<Code> {
  override readonly name = 'PromptscaleError';

  constructor(
    readonly code: Code,
    message: string,
  ) {
    super(message);
  }
}

/**
 * The failure that an error stands for. Any other error is a fault, and is thrown on.
 * @internal
 */
export function failureOf(error: unknown): Failure {
  if (!(error instanceof PromptscaleError)) throw error;
  return { code: (error as Failure).code, message: error.message };
}
