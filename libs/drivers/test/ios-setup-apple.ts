// App Store Connect, as far as its OpenAPI file (3.7.0) describes certificates, identifiers, devices and profiles.
import { generateKeyPairSync, randomBytes, verify } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import forge from 'node-forge';
import { build } from 'plist';

const { asn1, pki } = forge;
const TEAM = 'TEAM123456';
const PAGE = 2;
const FILTERS = {
  bundleIds: ['name', 'platform', 'identifier', 'seedId', 'id'],
  devices: ['name', 'platform', 'udid', 'status', 'id'],
  certificates: ['displayName', 'certificateType', 'serialNumber', 'id'],
  profiles: ['name', 'profileType', 'profileState', 'id'],
};
const REQUIRED = {
  bundleIds: ['identifier', 'name', 'platform'],
  devices: ['name', 'platform', 'udid'],
  certificates: ['certificateType', 'csrContent'],
  profiles: ['name', 'profileType'],
};

export const inDays = (days) => new Date(Math.floor(Date.now() / 1000 + days * 86_400) * 1000);
const der = (node) => Buffer.from(asn1.toDer(node).getBytes(), 'binary');

export function newKeys() {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const key = pki.privateKeyFromPem(privateKey.export({ type: 'pkcs8', format: 'pem' }));
  return { key, publicKey: pki.setRsaPublicKey(key.n, key.e) };
}

const authority = newKeys();

export function issueCertificate(publicKey, days = 365) {
  const isAuthority = publicKey === authority.publicKey;
  const issuer = [{ name: 'commonName', value: 'Test authority' }];
  const certificate = pki.createCertificate();
  certificate.publicKey = publicKey;
  certificate.serialNumber = `41${randomBytes(8).toString('hex')}`;
  certificate.validity = { notBefore: inDays(-400), notAfter: inDays(days) };
  certificate.setSubject(
    isAuthority
      ? issuer
      : [
          { name: 'commonName', value: 'iPhone Developer: Created via API' },
          { shortName: 'OU', value: TEAM },
        ],
  );
  certificate.setIssuer(issuer);
  certificate.setExtensions([{ name: 'basicConstraints', cA: isAuthority }]);
  certificate.sign(authority.key, forge.md.sha256.create());
  return certificate;
}

const authorityCertificate = issueCertificate(authority.publicKey);
export const AUTHORITY_PEM = pki.certificateToPem(authorityCertificate);

export function makeP12(key, certificate, password, algorithm = '3des') {
  return der(forge.pkcs12.toPkcs12Asn1(key, certificate, password, { algorithm }));
}

export function makeProfile({ appId = '*', certificates, udids, days = 365, forDevelopment = true }) {
  const content = build({
    Name: 'Équipe',
    TeamIdentifier: [TEAM],
    ExpirationDate: inDays(days),
    DeveloperCertificates: certificates.map((certificate) => der(pki.certificateToAsn1(certificate))),
    ProvisionedDevices: udids,
    Entitlements: { 'application-identifier': `${TEAM}.${appId}`, 'get-task-allow': forDevelopment },
  });
  const signed = forge.pkcs7.createSignedData();
  signed.content = forge.util.createBuffer(content, 'utf8');
  signed.addCertificate(authorityCertificate);
  signed.addSigner({ key: authority.key, certificate: authorityCertificate, digestAlgorithm: pki.oids.sha256 });
  signed.sign();
  return der(signed.toAsn1());
}

export async function serve(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const close = () => server.close().closeAllConnections();
  return { server, url: `http://127.0.0.1:${server.address().port}`, close };
}

const refuse = (status, code, detail) => [status, { errors: [{ status: `${status}`, code, title: code, detail }] }];

export class MockApple {
  keyId = 'KEY1234567';
  issuerId = '00000000-1111-2222-3333-444444444444';
  keys = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  keyPem = this.keys.privateKey.export({ type: 'pkcs8', format: 'pem' });
  bundleIds = [];
  devices = [];
  certificates = [];
  profiles = [];
  /** Such as "POST certificates". A DELETE is recorded like any other. */
  requests = [];
  allowance = 3500;
  mostCertificates = 2;
  days = 365;
  nextOrigin;
  /** The request that is carried out, but whose answer is lost. */
  loseAnswerTo;

  static async start() {
    const apple = new MockApple();
    const { url, close } = await serve((request, response) => void apple.handle(request, response));
    return Object.assign(apple, { url, close });
  }

  get changes() {
    return this.requests.filter((request) => !request.startsWith('GET'));
  }

  add(type, attributes, more = {}) {
    const resource = { type, id: randomBytes(5).toString('hex').toUpperCase(), attributes };
    this[type].push(Object.defineProperty(resource, 'more', { value: more }));
    return resource;
  }

  addCertificate(publicKey) {
    const certificate = issueCertificate(publicKey, this.days);
    const certificateContent = der(pki.certificateToAsn1(certificate)).toString('base64');
    return this.add('certificates', { certificateType: 'IOS_DEVELOPMENT', certificateContent }, { certificate });
  }

  async handle(request, response) {
    const url = new URL(request.url, this.url);
    const type = url.pathname.split('/')[2];
    const name = `${request.method} ${type}`;
    this.requests.push(name);
    const [status, body] = this.answer(request, url, type, await text(request));
    if (name === this.loseAnswerTo) return request.socket.destroy();
    const left = Math.max(0, this.allowance - this.requests.length);
    response.writeHead(status, { 'x-rate-limit': `user-hour-lim:${this.allowance};user-hour-rem:${left};` });
    response.end(JSON.stringify(body));
  }

  accepts(authorization = '') {
    const [header, claims, signature = ''] = authorization.replace('Bearer ', '').split('.');
    const key = { key: this.keys.publicKey, dsaEncoding: 'ieee-p1363' };
    if (!verify('sha256', Buffer.from(`${header}.${claims}`), key, Buffer.from(signature, 'base64url'))) return false;
    const [{ alg, kid, typ }, { iss, aud, iat, exp }] = [header, claims].map((part) =>
      JSON.parse(Buffer.from(part, 'base64url')),
    );
    const isCurrent = exp > Date.now() / 1000 && exp - iat <= 1200;
    return (
      isCurrent && `${[alg, typ, kid, iss, aud]}` === `ES256,JWT,${this.keyId},${this.issuerId},appstoreconnect-v1`
    );
  }

  answer({ method, headers }, url, type, body) {
    if (!this.accepts(headers.authorization)) return refuse(401, 'NOT_AUTHORIZED', 'Provide a signed bearer token.');
    if (this.requests.length > this.allowance) return refuse(429, 'RATE_LIMIT_EXCEEDED', 'Too many requests.');
    if (!FILTERS[type]) return refuse(404, 'NOT_FOUND', 'No such path.');
    if (method === 'GET') return this.list(url, type);
    if (method !== 'POST' || headers['content-type'] !== 'application/json') return refuse(405, 'NOT_ALLOWED', method);
    const { data } = JSON.parse(body);
    const isWhole = data.type === type && `${Object.keys(data.attributes).sort()}` === `${REQUIRED[type]}`;
    const made = isWhole ? this.create(data) : 'The attributes are not the required ones.';
    return typeof made === 'string' ? refuse(409, 'ENTITY_ERROR', made) : [201, { data: made, links: { self: url } }];
  }

  list(url, type) {
    let found = this[type];
    for (const [parameter, value] of url.searchParams) {
      const [, name] = /^filter\[(.+)\]$/.exec(parameter) ?? [];
      const isValid = name
        ? FILTERS[type].includes(name)
        : parameter === 'cursor' || (parameter === 'limit' && value <= 200);
      if (!isValid) return refuse(400, 'PARAMETER_ERROR', parameter);
      if (name) found = found.filter(({ attributes }) => attributes[name].toLowerCase().includes(value.toLowerCase()));
    }
    const from = Number(url.searchParams.get('cursor'));
    const next = new URL(url.pathname + url.search, this.nextOrigin ?? this.url);
    next.searchParams.set('cursor', from + PAGE);
    const links = { self: url, ...(from + PAGE < found.length && { next }) };
    return [200, { data: found.slice(from, from + PAGE), links }];
  }

  /** Answers the new resource, or why there is none. */
  create({ type, attributes, relationships }) {
    const unique = { bundleIds: 'identifier', devices: 'udid', profiles: 'name' }[type];
    if (unique && this[type].some((other) => other.attributes[unique] === attributes[unique])) return 'It exists.';
    if (type === 'bundleIds') return this.add(type, attributes);
    if (type === 'devices') return this.add(type, { ...attributes, status: 'ENABLED' });
    if (type === 'certificates') {
      if (this.certificates.length >= this.mostCertificates) {
        return 'You already have a current iOS Development certificate or a pending certificate request.';
      }
      const request = pki.certificationRequestFromPem(attributes.csrContent);
      return request.verify() ? this.addCertificate(request.publicKey) : 'The request is not signed by its key.';
    }
    const resolve = (link) => this[link.type].find(({ id }) => id === link.id);
    const profile = makeProfile({
      appId: resolve(relationships.bundleId.data).attributes.identifier,
      certificates: relationships.certificates.data.map((link) => resolve(link).more.certificate),
      udids: relationships.devices.data.map((link) => resolve(link).attributes.udid),
      days: this.days,
    });
    return this.add(type, { ...attributes, profileState: 'ACTIVE', profileContent: profile.toString('base64') });
  }
}
