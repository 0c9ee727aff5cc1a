// The endpoint's peer: a handler that only parses the JSON and answers.
import { createServer } from 'node:http';

const server = createServer((request, response) => {
  const chunks = [];
  request
    .on('data', (chunk) => chunks.push(chunk))
    .on('end', () => {
      const { model } = JSON.parse(Buffer.concat(chunks).toString());
      response.setHeader('content-type', 'application/json').end(JSON.stringify({ model, tokens: 0 }));
    });
});
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
