import { generateKeyPair, randomBytes, randomUUID, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { TLSSocket, createSecureContext, type SecureContext } from 'node:tls';
import { promisify } from 'node:util';
import type { Device } from '../device.js';
import { xmlPlist } from './wire.js';

export interface PairedHost {
  certificate: Buffer;
  context: SecureContext;
}

const TEN_YEARS_MS = 3650 * 86_400_000;

function onFirstUse<Value>(make: () => Value): () => Value {
  let made: Value | undefined;
  return () => (made ??= make());
}

/** RSA keys are slow to make and guard nothing here, so every phone of a process has the same one. */
export const deviceKeys = onFirstUse(() =>
  promisify(generateKeyPair)('rsa', {
    modulusLength: 2048,
    publicKeyEncoding: { type: 'pkcs1', format: 'pem' },
    privateKeyEncoding: { type: 'pkcs1', format: 'pem' },
  }),
);

/** node:crypto cannot write a certificate. */
const selfSignedCertificate = onFirstUse(async () => {
  const [{ default: forge }, keys] = await Promise.all([import('node-forge'), deviceKeys()]);
  const certificate = forge.pki.createCertificate();
  const name = [{ name: 'commonName', value: 'Virtual iPhone' }];
  certificate.publicKey = forge.pki.publicKeyFromPem(keys.publicKey);
  certificate.validity.notAfter = new Date(Date.now() + TEN_YEARS_MS);
  certificate.setSubject(name);
  certificate.setIssuer(name);
  certificate.sign(forge.pki.privateKeyFromPem(keys.privateKey), forge.md.sha256.create());
  return Buffer.from(forge.pki.certificateToPem(certificate));
});

/** The phone will show the certificate that the host made for it, and expects the host's own in return. */
export async function pairedHost(hostCertificate: Uint8Array, deviceCertificate: Uint8Array): Promise<PairedHost> {
  const { privateKey } = await deviceKeys();
  return {
    certificate: new X509Certificate(hostCertificate).raw,
    context: createSecureContext({ key: privateKey, cert: Buffer.from(deviceCertificate) }),
  };
}

/** The pair record of a computer that the phone trusted long ago. It is made when it is first read. */
export function pairInAdvance(device: Device, systemBuid: string): () => Promise<Uint8Array> {
  return onFirstUse(async () => {
    const certificate = await selfSignedCertificate();
    const privateKey = Buffer.from((await deviceKeys()).privateKey);
    const hostId = randomUUID().toUpperCase();
    const host = await pairedHost(certificate, certificate);
    if (device.trust.answer === 'trusted') device.trust.hosts.set(hostId, host);
    return xmlPlist({
      DeviceCertificate: certificate,
      EscrowBag: randomBytes(32),
      HostCertificate: certificate,
      HostID: hostId,
      HostPrivateKey: privateKey,
      RootCertificate: certificate,
      RootPrivateKey: privateKey,
      SystemBUID: systemBuid,
      WiFiMACAddress: device.wifiAddress,
    });
  });
}

/** Must be called before the socket can read again, or the client's first TLS record would be missed. */
export async function acceptTls(socket: Socket, host: PairedHost): Promise<TLSSocket> {
  const options = { isServer: true, secureContext: host.context, requestCert: true, rejectUnauthorized: false };
  const secure = new TLSSocket(socket, options);
  secure.on('error', () => secure.destroy());
  await once(secure, 'secure');
  if (!secure.getPeerX509Certificate()?.raw.equals(host.certificate)) throw new Error('This is not the paired host.');
  return secure;
}
