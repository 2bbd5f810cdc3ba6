// Stands in for go-ios. What a virtual iPhone can serve goes to the real binary; the rest is scripted from its source.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { text } from 'node:stream/consumers';

const words = process.argv.slice(2);
const { BENCH_AUTHORITY, BENCH_URL, BENCH_GO_IOS, GO_IOS_AGENT_PORT } = process.env;
const log = (level, msg, more) => console.error(JSON.stringify({ level, msg, ...more }));
const answer = await new Promise((resolve) =>
  request(BENCH_URL, { method: 'POST' }, resolve).end(JSON.stringify(words)),
);
const err = await text(answer);

function runReal(stdio) {
  const env = { ...process.env, GO_IOS_AGENT_PORT: new URL(BENCH_URL).port };
  return spawnSync(BENCH_GO_IOS, words, { env, stdio, encoding: 'utf8' });
}

/** The signer wants a certificate of Apple's, unless the file brings a chain of three. Ours is then its only complaint. */
async function addTestChain(file) {
  const { stderr } = runReal('pipe');
  if (!stderr.includes('failed to add signer chain')) throw new Error(stderr);
  const { asn1, pkcs12, pki } = (await import('node-forge')).default;
  const { safeContents } = pkcs12.pkcs12FromAsn1(asn1.fromDer(readFileSync(file, 'binary')), '');
  const { key, cert } = Object.assign({}, ...safeContents.flatMap(({ safeBags }) => safeBags));
  const authority = pki.certificateFromPem(BENCH_AUTHORITY);
  const p12 = pkcs12.toPkcs12Asn1(key, [cert, authority, authority], '', { algorithm: '3des' });
  writeFileSync(file, asn1.toDer(p12).getBytes(), 'binary');
}

if (words[0] === 'image') {
  // It exits with 0 either way.
  if (err) log('ERROR', 'error mounting image', { err });
  else log('INFO', words[1] === 'list' ? 'image signature' : 'success mounting image');
} else if (words[0] === 'tunnel') {
  createServer((_request, response) => response.end('{}')).listen(Number(GO_IOS_AGENT_PORT), '127.0.0.1');
} else if (words[0] === 'runwda') {
  log('ERROR', 'Failed running WDA', { error: err });
  process.exitCode = 1;
} else if (words[1] !== 'reveal') {
  if (words[0] === 'sign') await addTestChain(words.find((word) => word.startsWith('--p12file=')).slice(10));
  process.exitCode = runReal('inherit').status;
}
