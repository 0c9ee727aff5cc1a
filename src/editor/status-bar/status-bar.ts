import { describeUse, excessOf } from '../../core/budgets/budget';
import { GROUP_LABELS, GROUPS, type Status, type Summary } from '../../core/count/report';
import { formatCount } from '../../core/text/words';
import {
  AS_TEXT,
  BASIS_WORDS,
  describeEntries,
  describeExcess,
  describePriceDate,
  describeUsage,
  formatFigure,
  formatFloor,
  formatShare,
  formatTokens,
  PICK_MODEL,
  withoutHoles,
} from '../../core/views/wording';
import type { ActiveCount, ActiveState, CountedState } from '../counting/active-count';
import type { Counts } from '../counting/counts';
import type { Endpoint } from '../endpoint/endpoint';
import { Feature } from '../feature';
import { type Face, StatusItem } from '../status-item';
import { nameOf } from '../tabs';
import { inLabel, inMarkdown } from '../text';

const LINKS = {
  showBreakdown: 'Show Breakdown',
  showPrompt: 'Show Prompt',
  selectModel: 'Select Model',
  unpickModel: 'Use the Usual Model',
  setBudget: 'Set Budget',
  downloadModel: 'Download',
  addModel: 'Add',
  setHubToken: 'Set Hub Token',
  restartCounter: 'Try Again',
  copyEndpointAddress: 'Copy Address',
  copyEndpointKey: 'Copy Key',
  stopEndpoint: 'Stop',
};

type LinkName = keyof typeof LINKS;

function links(...names: LinkName[]): string {
  return names.map((name) => `[${LINKS[name]}](command:promptscale.${name})`).join(' · ');
}

function addLink(repository: string): string {
  return `[${LINKS.addModel} ${inMarkdown(repository)}](command:promptscale.addModel?${encodeURIComponent(JSON.stringify([repository]))})`;
}

export class StatusBar extends Feature {
  private readonly item = this.own(
    new StatusItem({
      id: 'count',
      name: 'Promptscale',
      priority: 101,
      commands: Object.keys(LINKS).map((name) => `promptscale.${name}`),
    }),
  );

  constructor(
    private readonly counts: Counts,
    private readonly active: ActiveCount,
    private readonly endpoint: Endpoint,
  ) {
    super();
    this.own(active.onDidChange(() => this.update()));
    this.own(endpoint.onDidChange(() => this.update()));
    this.update();
  }

  private update(): void {
    const { address } = this.endpoint;
    const face = this.faceOf(this.active.state) ?? (address ? { text: 'Counting API', tooltip: [] } : undefined);
    if (face && address) {
      face.text += ' $(radio-tower)';
      face.tooltip.push(
        '---',
        `The counting API is running at ${inMarkdown(address)}`,
        links('copyEndpointAddress', 'copyEndpointKey', 'stopEndpoint'),
      );
    }
    this.item.show(face && { ...face, command: 'promptscale.selectModel' });
  }

  private faceOf(state: ActiveState): Face | undefined {
    switch (state.kind) {
      case 'none':
      case 'excluded':
        return undefined;
      case 'too-large':
        return {
          text: '$(circle-slash) Too large to count',
          tooltip: [
            'VS Code gives extensions no file over 50 MB. Use **Count Tokens** in the Explorer, or `promptscale count`.',
          ],
        };
      case 'counting':
        return state.last
          ? {
              text: `$(loading~spin) ${totalOf(state.last)} (behind)`,
              tooltip: ['**Behind.** Your last changes are still being counted.'],
            }
          : { text: '$(loading~spin) Counting', tooltip: ['Promptscale is counting this file.'] };
      case 'downloading':
        return {
          text: `$(loading~spin) Downloading ${inLabel(state.model.label)}`,
          tooltip: ["The model's tokenizer and chat template are downloaded once."],
        };
      case 'refused':
        return {
          text: '$(error) Not counted',
          tooltip: [inMarkdown(state.message), links('restartCounter', 'selectModel')],
        };
      case 'counted':
        return this.countedFace(state);
    }
  }

  private countedFace({ status, document, budget, missing }: CountedState): Face {
    const { summary, error, errorLine, current, currentName, isCurrentOutOfDate } = status;
    const download = missing
      ? [
          inMarkdown(missing.cause ?? ''),
          missing.needsToken ? links('downloadModel', 'setHubToken') : links('downloadModel'),
        ]
      : [];
    const cause = error && inMarkdown((errorLine ? `Line ${errorLine}: ` : '') + error.message);
    const models: LinkName[] = this.counts.isPicked(document, summary)
      ? ['selectModel', 'unpickModel']
      : ['selectModel'];
    if (!summary) {
      const state = missing?.hasFailed ? `Download of ${inLabel(missing.label)} failed` : 'Not counted';
      return { text: `$(error) ${state}`, tooltip: [cause!, ...download, links(...models)] };
    }

    const total = totalOf(summary);
    if (cause)
      return {
        text: `$(history) ${total} (out of date)`,
        tooltip: ['**Out of date.** This is the last good count.', cause],
      };

    const overBudget = budget.filter(excessOf).map(describeUse)[0];
    const { excess } = current ?? summary;
    const remarks = [
      summary.model.isAssumed && 'assumed',
      summary.asText && !current && 'as text',
      isCurrentOutOfDate && 'prompt out of date',
      excess && `${formatCount(excess)} over the window`,
      missing?.hasFailed && 'download failed',
    ]
      .filter(Boolean)
      .join(', ');
    const warnings = [describeExcess(current ?? summary), overBudget].filter((warning) => warning !== undefined);
    const warns = warnings.length > 0;
    return {
      text: `${warns || missing?.hasFailed ? '$(warning) ' : ''}${this.partOf(status)}${total}${remarks && ` (${remarks})`}`,
      warns,
      tooltip: [
        ...warnings.map((warning) => `**${inMarkdown(warning)}**`),
        ...(current?.holes ? [...describe(current, currentName!), '---'] : []),
        ...describe(summary, nameOf(document)),
        ...budget.filter((use) => !excessOf(use)).map((use) => inMarkdown(describeUse(use))),
        ...download,
        ...(summary.model.isAssumed ? [`[${PICK_MODEL}](command:promptscale.selectModel)`] : []),
        ...(summary.model.addable ? [addLink(summary.model.addable)] : []),
        summary.kind === 'text' && !current?.holes
          ? links('showBreakdown', ...models, 'setBudget')
          : links('showBreakdown', 'showPrompt', ...models, 'setBudget'),
      ],
    };
  }

  /** What stands before the total: the tokens of the selection, or else of the request, turn or prompt at the cursor. */
  private partOf({ summary, selected, current, currentName }: Status): string {
    const isOfTurn = current?.turn && (selected === 0 || selected === current.tokens);
    if (selected !== undefined && !isOfTurn) return `${formatCount(selected)} of `;
    if (!current) return '';

    const figure = formatFigure(withoutHoles(current)) + (current.holes?.length ? '+' : '');
    if (current.turn) return `Turn ${formatCount(current.turn)}: ${figure} of `;
    const { document, cursor } = this.active;
    const place = document?.languageId === 'jsonl' ? `Line ${cursor.line + 1}` : inLabel(currentName ?? 'This request');
    const model = current.model.id === summary!.model.id ? '' : ` (${inLabel(current.model.label)})`;
    return `${place}${model}: ${figure} of `;
  }
}

function totalOf(summary: Summary): string {
  return `${formatTokens(summary)} · ${inLabel(summary.model.label)}`;
}

function describe(summary: Summary, name: string): string[] {
  const { tokens, model, breakdown, caveats, notes, kind } = summary;
  const entries = describeEntries(summary);
  const rows = GROUPS.filter((group) => kind !== 'text' && breakdown?.[group]).map(
    (group) =>
      `| ${GROUP_LABELS[group]} | &ensp;${formatCount(breakdown![group])} | &ensp;${formatShare(breakdown![group], tokens)} |`,
  );
  const [basis, meaning] = BASIS_WORDS[summary.basis];
  const reason = caveats.some(({ message }) => message === model.reason) ? '' : ` ${inMarkdown(model.reason)}`;
  return [
    `${inMarkdown(name)}: **${inMarkdown(formatFloor(summary))}**${entries ? ` in ${entries}` : ''} with ${inMarkdown(model.label)}.${reason}`,
    ...(rows.length > 0 ? [['| | | |', '|:--|--:|--:|', ...rows].join('\n')] : []),
    inMarkdown(describeUsage(summary).join(' · ')),
    inMarkdown(describePriceDate(summary) ?? ''),
    `**${basis}.** ${meaning}`,
    ...caveats.map(({ message }) => inMarkdown(message)),
    summary.asText ? AS_TEXT : '',
    ...notes.map(inMarkdown),
  ].filter(Boolean);
}
