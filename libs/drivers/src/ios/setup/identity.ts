// Private keys, in the forms that Apple and the signer take. Keys travel between files of this folder as PEM.
import { generateKeyPair, type X509Certificate } from 'node:crypto';
import { promisify } from 'node:util';
import forge from 'node-forge';
import { SetupError } from './setup-error.js';

const { asn1, pkcs12, pki } = forge;

/** Apple takes only RSA keys of 2048 bits for a development certificate. */
export async function newPrivateKey(): Promise<string> {
  const { privateKey } = await promisify(generateKeyPair)('rsa', { modulusLength: 2048 });
  return privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
}

export function certificateRequest(privateKey: string): string {
  const key = pki.privateKeyFromPem(privateKey);
  const request = pki.createCertificationRequest();
  request.publicKey = pki.setRsaPublicKey(key.n, key.e);
  request.setSubject([{ name: 'commonName', value: 'Tapyard' }]);
  request.sign(key, forge.md.sha256.create());
  return pki.certificationRequestToPem(request);
}

/** Keychain Access may export several identities into one file. */
export function privateKeysOfP12(p12: Buffer, password: string): string[] {
  let contents: forge.pkcs12.Pkcs12Pfx['safeContents'];
  try {
    contents = pkcs12.pkcs12FromAsn1(asn1.fromDer(p12.toString('binary')), password).safeContents;
  } catch {
    // node-forge derives AES keys from such a password in another way than OpenSSL does.
    const quirk = /[^ -~]/.test(password) ? ' If the password is right, export the file with an ASCII one.' : '';
    throw new SetupError(`The --p12 file cannot be opened: the password is wrong, or it is no PKCS#12 file.${quirk}`);
  }
  const keys = contents.flatMap(({ safeBags }) => safeBags).flatMap(({ key }) => (key ? pki.privateKeyToPem(key) : []));
  if (keys.length === 0) {
    throw new SetupError('The --p12 file holds no RSA private key. Export the certificate together with its key.');
  }
  return keys;
}

/** It has no password, because go-ios takes one only as an argument, which every user of the computer can read. */
export function p12Of(privateKey: string, certificate: X509Certificate): Buffer {
  const chain = pki.certificateFromPem(certificate.toString());
  const p12 = pkcs12.toPkcs12Asn1(pki.privateKeyFromPem(privateKey), chain, '', { algorithm: '3des' });
  return Buffer.from(asn1.toDer(p12).getBytes(), 'binary');
}
