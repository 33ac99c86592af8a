// Stands for an API server: answers on port 6443 with its name, and keeps /watch open.
// Arguments: that name, and a folder with tls.crt and tls.key.
const { readFileSync } = require('node:fs');
const { createServer } = require('node:https');

const [name, folder] = process.argv.slice(2);
const [cert, key] = ['tls.crt', 'tls.key'].map((file) => readFileSync(`${folder}/${file}`));

createServer({ cert, key }, ({ url }, response) =>
  url === '/watch' ? response.write(name) : response.end(name),
).listen(6443, '::', () => console.log('listening'));
