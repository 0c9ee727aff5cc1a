import type { CountedRequest } from '../core/count/counted-request';
import { promptText } from '../core/models/formats/prompt';
import { counterFor, openModels } from './counting';
import { complain, describeRemark, FAILED } from './output';

/** Prints a request's prompt exactly, with no line end added. */
export async function prompt(file: string, model: string | undefined): Promise<number> {
  let first: CountedRequest | undefined;
  const { summary, error } = await counterFor(openModels(), model).count(file, {
    onRequest: ({ counted }) => (first ??= counted),
  });
  const isDataset = (summary?.requests ?? 1) + (summary?.leftOut ?? 0) > 1;
  const report = isDataset ? undefined : first;
  if (!summary || !report) {
    const cause = isDataset
      ? 'This file holds several requests. Pass one of them.'
      : 'This is not a request, so it has no prompt.';
    complain(describeRemark(file, error ?? { severity: 'error', message: cause }));
    return FAILED;
  }
  process.stdout.write(promptText(report.prompt));
  for (const remark of [...summary.caveats.map(({ message }) => message), ...summary.notes])
    complain(`${file}: ${remark}`);
  return 0;
}
