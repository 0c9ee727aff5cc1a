// What a user would write with the Hugging Face libraries to count JSON Lines. Arguments: model, file.
import { readFileSync } from 'node:fs';
import { libraryRequestCounter } from './peers';

const [model, file] = process.argv.slice(2);
const count = libraryRequestCounter(model);
console.log(
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .reduce((sum, line) => sum + count(line), 0),
);
