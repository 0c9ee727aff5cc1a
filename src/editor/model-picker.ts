import * as vscode from 'vscode';
import type { Summary } from '../core/count/report';
import { isRepository } from '../core/models/names';
import type { ModelEntry } from '../core/models/registry';
import { formatCount, formatTokens } from '../core/views/wording';
import { isOnDisk } from '../node/models/locate';
import { openRegistry } from '../node/models/resolve';
import type { Store } from '../node/models/store';
import type { ActiveCount } from './active-count';
import { compareModels } from './comparison';
import type { Counts } from './counts';
import type { Downloads } from './downloads';
import { Feature } from './feature';
import { askForFolder, editDetails } from './model-upkeep';
import { chooseModel, configuration, registrySettings } from './settings';
import { inLabel, inNotification } from './text';

interface Item extends vscode.QuickPickItem {
  entry?: ModelEntry;
  run?: () => unknown;
}

const EDIT: vscode.QuickInputButton = {
  iconPath: new vscode.ThemeIcon('gear'),
  tooltip: 'Set context window and price',
};
const FORGET: vscode.QuickInputButton = { iconPath: new vscode.ThemeIcon('close'), tooltip: 'Remove from this list' };

const separator = (label: string): Item => ({ label, kind: vscode.QuickPickItemKind.Separator });

export class ModelPicker extends Feature {
  constructor(
    private readonly counts: Counts,
    private readonly active: ActiveCount,
    private readonly downloads: Downloads,
    private readonly store: Store,
  ) {
    super();
    this.command('selectModel', () => this.show());
  }

  /** Makes a model the chosen one, and also the active file's if that names another. */
  async select(entry: ModelEntry): Promise<void> {
    const { document } = this.active;
    if (!isOnDisk(entry, this.store)) void this.downloads.fetch(entry);
    if (document) this.counts.setOverride(document, entry.id);
    await chooseModel(entry.id);
  }

  private show(): void {
    const { document, state } = this.active;
    const { entries } = this.counts.registry;
    const model = state.kind === 'counted' ? state.status.summary?.model : undefined;
    const currentId = (model ?? this.counts.settings.chosen).id;
    const onDisk = new Set(entries.filter((entry) => isOnDisk(entry, this.store)));
    const results = new Map<string, Summary | string>();

    const picker = vscode.window.createQuickPick<Item>();
    Object.assign(picker, {
      placeholder: 'Select the model to count with',
      matchOnDetail: true,
      keepScrollPosition: true,
      busy: document !== undefined,
    });
    const fill = (): void => {
      const focused = picker.activeItems[0];
      const itemsFor = (listed: ModelEntry[]): Item[] =>
        listed.map((entry) => itemOf(entry, entry.id === currentId, onDisk.has(entry), results.get(entry.id)));
      picker.items = [
        separator('on disk'),
        ...itemsFor([...onDisk]),
        separator('needs a download'),
        ...itemsFor(entries.filter((entry) => !onDisk.has(entry))),
        separator(''),
        ...this.actions(model?.isPicked ? document : undefined),
      ];
      picker.activeItems = picker.items.filter((item) =>
        focused ? item.label === focused.label && item.entry === focused.entry : item.entry?.id === currentId,
      );
    };

    let isOpen = true;
    picker.onDidHide(() => {
      isOpen = false;
      picker.dispose();
    });
    picker.onDidAccept(() => {
      const [item] = picker.selectedItems;
      picker.hide();
      void (item?.entry ? this.select(item.entry) : item?.run?.());
    });
    picker.onDidTriggerItemButton(({ item, button }) => {
      picker.hide();
      void (button === FORGET ? this.forget(item.entry!) : editDetails(item.entry!));
    });
    fill();
    picker.show();

    if (!document) return;
    // The list is refilled once, because each refill can swallow a key press.
    void compareModels(this.counts, document, (entry, result) => results.set(entry.id, result) && isOpen).then(() => {
      if (!isOpen) return;
      picker.busy = false;
      fill();
    });
  }

  private actions(overridden: vscode.TextDocument | undefined): Item[] {
    const follow = {
      label: '$(discard) Use the model that the request names',
      run: (): void => this.counts.setOverride(overridden!, undefined),
    };
    return [
      ...(overridden ? [follow] : []),
      { label: '$(add) Add a Hugging Face repository…', run: async () => this.add(await askForRepository()) },
      { label: '$(new-folder) Add a local folder…', run: async () => this.add(await askForFolder()) },
    ];
  }

  private async add(name: string | undefined): Promise<void> {
    if (!name) return;
    const entry = this.counts.registry.named(name) ?? openRegistry({ added: [name] }).named(name)!;
    // A typo must not end up in the settings, and until then the status bar has nothing to say it with.
    const failure = isOnDisk(entry, this.store) ? undefined : await this.downloads.fetch(entry);
    if (failure) return void vscode.window.showErrorMessage(inNotification(failure.message));
    if (!this.counts.registry.named(name)) await setAddedModels([...registrySettings().added, name]);
    await this.select(entry);
  }

  private async forget(entry: ModelEntry): Promise<void> {
    if (this.counts.settings.chosen.id === entry.id)
      await configuration().update('model', undefined, vscode.ConfigurationTarget.Global);
    await setAddedModels(registrySettings().added.filter((name) => this.counts.registry.named(name)?.id !== entry.id));
  }
}

function itemOf(entry: ModelEntry, isCurrent: boolean, isOnDisk: boolean, result: Summary | string | undefined): Item {
  const count = typeof result === 'string' ? 'cannot count this file' : result && formatTokens(result);
  const facts = [
    isOnDisk ? count : '$(cloud-download) download',
    entry.contextWindow && `${formatCount(entry.contextWindow)} context`,
  ];
  const isAdded = !entry.row && entry.source.kind !== 'built-in';
  return {
    entry,
    label: `$(${isCurrent ? 'check' : 'blank'}) ${inLabel(entry.label)}`,
    description: facts.filter(Boolean).join(' · '),
    detail: isAdded ? `$(blank) ${inLabel(entry.id)}` : undefined,
    buttons: isAdded ? [EDIT, FORGET] : [EDIT],
  };
}

async function askForRepository(): Promise<string | undefined> {
  const nameIn = (text: string): string =>
    /^https:\/\/(?:huggingface\.co|hf\.co)\/([^/]+\/[^/?#]+)/.exec(text.trim())?.[1] ?? text.trim();
  const text = await vscode.window.showInputBox({
    title: 'Add a Hugging Face Repository',
    prompt: 'Only its tokenizer and chat template are downloaded.',
    placeHolder: 'org/name',
    ignoreFocusOut: true,
    validateInput: (value) =>
      isRepository(nameIn(value)) ? undefined : 'Enter a repository as org/name, or paste its address.',
  });
  return text && nameIn(text);
}

function setAddedModels(added: string[]): Thenable<void> {
  return configuration().update('addedModels', added, vscode.ConfigurationTarget.Global);
}
