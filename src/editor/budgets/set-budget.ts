import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Summary } from '../../core/count/report';
import { PromptscaleError } from '../../core/errors';
import type { ModelEntry } from '../../core/models/registry';
import { formatTokens } from '../../core/views/wording';
import { nameIn } from '../../node/file-system';
import { listFiles } from '../../node/files/list-files';
import { BudgetEdit } from '../../service/settings/budget-edit';
import { SETTINGS_PATH } from '../../service/settings/settings-file';
import type { ActiveCount } from '../counting/active-count';
import type { Countable, Counts } from '../counting/counts';
import { Feature } from '../feature';
import { showError } from '../notify';
import { configuration } from '../settings/settings';
import { loadedDocument } from '../tabs';
import { askForMaximum, askWhichBudget, type Choice } from './budget-questions';

/** Writes a budget for the active file to its folder's settings, with what `check` needs to count as the editor does. */
export class SetBudget extends Feature {
  constructor(
    private readonly counts: Counts,
    private readonly active: ActiveCount,
  ) {
    super();
    this.command('setBudget', () => this.run().catch((error: Error) => showError(error.message)));
  }

  private async run(): Promise<void> {
    const document = this.active.subject ?? refuse('Open the file that the budget is for.');
    const { counts } = this;
    const pick = counts.pickOf(document);
    let isSet = false;
    try {
      isSet = await this.askAndWrite(document);
    } finally {
      // A pick may be set aside while the user is asked, but only a budget ends it.
      if (!document.isClosed) counts.pick(document, isSet ? undefined : (counts.pickOf(document) ?? pick));
    }
  }

  /** Says whether a budget was set. */
  private async askAndWrite(document: Countable): Promise<boolean> {
    const { uri } = document;
    const folder = vscode.workspace.getWorkspaceFolder(uri);
    if (!vscode.workspace.workspaceFolders) refuse("Open a folder first. Budgets are kept in a folder's settings.");
    if (!folder) refuse('Save the file in a folder of the workspace first. Budgets find files by their paths.');
    if (!vscode.workspace.isTrusted) refuse('Trust the workspace first. In Restricted Mode it cannot set a model.');
    const settings = vscode.Uri.joinPath(folder.uri, SETTINGS_PATH);
    const file = nameIn(folder.uri.fsPath, uri.fsPath);
    const written = await this.read(settings);
    const summary = await this.summaryOf(document);

    const existing = this.counts.configuration.budgetsOf(uri.fsPath);
    const choice = await askWhichBudget(file, summary, existing);
    if (!choice) return false;
    const mayRemove = written.has(choice.pattern);
    const prompt = [
      `This file has ${formatTokens(summary)} with ${summary.model.label}.`,
      ...(choice.max === undefined || mayRemove ? [] : ['The budget is set elsewhere, and this folder gets its own.']),
    ].join(' ');
    const answer = await askForMaximum(choice, existing, { prompt, mayRemove });
    if (!answer) return false;

    // The settings may have changed while the user was asked.
    const edit = await this.read(settings);
    edit.setBudget(choice.pattern, choice.per, answer.max);
    if (answer.max !== undefined) this.setModels(edit, { document, folder, file }, choice, summary);
    await vscode.workspace.fs.writeFile(settings, new TextEncoder().encode(edit.text));
    return answer.max !== undefined;
  }

  private async read(settings: vscode.Uri): Promise<BudgetEdit> {
    if (loadedDocument(settings)?.isDirty) refuse(`Save ${SETTINGS_PATH} first.`);
    const text = await vscode.workspace.fs.readFile(settings).then(
      (bytes) => new TextDecoder('utf-8', { fatal: true }).decode(bytes),
      (error: vscode.FileSystemError) => (error.code === 'FileNotFound' ? '{}\n' : refuse(error.message)),
    );
    const edit = new BudgetEdit(text, this.counts.registry);
    return edit.obstacle ? refuse(`Mend ${SETTINGS_PATH} first. ${edit.obstacle}`) : edit;
  }

  /** The count that the budget will be held against. No setting overrides the model that a request names. */
  private async summaryOf(document: Countable): Promise<Summary> {
    const { summary, error, missing = [] } = (await this.counts.ask(document, 'status')) ?? {};
    if (missing[0]) refuse(`Download ${missing[0].label} first, which counts this file.`);
    if (!summary || error) refuse(`The file has no count yet. ${error?.message ?? 'Try again.'}`);
    if (!this.counts.pickOf(document) || !namesModel(summary)) return summary;
    this.counts.pick(document, undefined);
    return this.summaryOf(document);
  }

  /** Only files that the budget is for get a model, and only where the workspace does not give them that one already. */
  private setModels(edit: BudgetEdit, { document, folder, file }: Place, { scope }: Choice, summary: Summary): void {
    const { chosen } = this.counts.configuration;
    // The model of a workspace with several folders is in a file that `check` reads only if it is told to.
    const hasModel = !vscode.workspace.workspaceFile && Boolean(configuration().inspect('model')?.workspaceValue);
    const isGiven = (name: string, model: ModelEntry, byDefault = hasModel): boolean =>
      model.id === (edit.modelOf(name) ?? (byDefault ? chosen : undefined))?.id;

    if (scope?.per === 'all') {
      const root = folder.uri.fsPath;
      const anyFile = `${scope.path}/_`;
      const usual = this.usualModelOf(join(root, anyFile));
      if (!isGiven(anyFile, usual)) edit.setFolderModel(scope.path, this.shareable(usual));
      // The folder's pattern overrides the user's own, and what is assumed of an agent's files.
      for (const { path } of listFiles(join(root, scope.path), root).files) {
        const [name, model] = [nameIn(root, path), this.usualModelOf(path)];
        if (model.id !== usual.id && !isGiven(name, model)) edit.setFileModel(name, this.shareable(model));
      }
    }
    const own = this.modelOf(document, summary);
    const { isAssumed, isPicked } = summary.model;
    if (own && !isGiven(file, own, hasModel && !isAssumed && !isPicked)) edit.setFileModel(file, this.shareable(own));
  }

  /** The model that the editor counts a text at this path with, unless one is picked. */
  private usualModelOf(path: string): ModelEntry {
    const { chosen, agent } = this.counts.configuration.preferencesFor(path, {});
    return agent ? this.counts.registry.named(agent.usualModel)! : chosen;
  }

  /** The model that the settings must give a file, if it needs one. Not all of a dataset's requests may name theirs. */
  private modelOf(document: Countable, summary: Summary): ModelEntry | undefined {
    if (namesModel(summary) && summary.kind !== 'dataset') return undefined;
    const { id, isAssumed, isPicked } = summary.model;
    return isAssumed || isPicked ? this.counts.registry.named(id) : this.counts.modelOf(document);
  }

  private shareable(model: ModelEntry): ModelEntry {
    if (model.source.kind !== 'folder' && this.counts.registry.named(model.id)) return model;
    return refuse(`Select another model first. ${model.label} is known only here, so "check" could not count with it.`);
  }
}

interface Place {
  document: Countable;
  folder: vscode.WorkspaceFolder;
  /** Its path in the folder. */
  file: string;
}

function namesModel({ kind, model }: Summary): boolean {
  return kind === 'session' || model.isNamed === true;
}

function refuse(message: string): never {
  throw new PromptscaleError('no-budget-set', message);
}
