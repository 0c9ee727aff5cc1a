// What a user would write with gpt-tokenizer to count a file, or a folder's files.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { countTokens } from './gpt';

const [path] = process.argv.slice(2);
const listed = () => readdirSync(path, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
const files = statSync(path).isFile() ? [path] : listed().map((entry) => join(entry.parentPath, entry.name));
console.log(files.reduce((sum, file) => sum + countTokens(readFileSync(file, 'utf8')), 0));
