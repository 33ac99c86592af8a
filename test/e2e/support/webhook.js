// An authorization webhook that denies every review, over mutual TLS. Arguments: a port, and a folder with tls.crt and tls.key.
const { readFileSync } = require('node:fs');
const { createServer } = require('node:https');
const { json } = require('node:stream/consumers');

const [port, folder] = process.argv.slice(2);
const [cert, key] = ['tls.crt', 'tls.key'].map((name) => readFileSync(`${folder}/${name}`));

createServer({ cert, key, ca: cert, requestCert: true }, async (request, response) => {
  const { apiVersion, kind, spec } = await json(request);
  console.log(`review of ${spec.user} in ${apiVersion} with ${request.headers.authorization}`);
  response.setHeader('content-type', 'application/json');
  response.end(
    JSON.stringify({ apiVersion, kind, status: { allowed: false, denied: true, reason: 'no open access request' } }),
  );
}).listen(Number(port), '127.0.0.1', () => console.log('listening'));
