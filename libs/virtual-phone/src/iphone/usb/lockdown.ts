import { randomBytes, randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import { z } from 'zod';
import type { Device } from '../device.js';
import type { Attachment } from './attachment.js';
import { valueOf } from './lockdown-values.js';
import { acceptTls, pairedHost, type PairedHost } from './pairing.js';
import { SERVICES } from './services/catalog.js';
import { bytes, readPlist, writePlist, type Message } from './wire.js';

const Request = z.object({
  Request: z.string(),
  Domain: z.string().optional(),
  Key: z.string().optional(),
  HostID: z.string().default(''),
  Service: z.string().optional(),
  PairRecord: z.unknown().optional(),
});
type Request = z.output<typeof Request>;

const PairRecord = z.object({ HostID: z.string(), HostCertificate: bytes, DeviceCertificate: bytes });

async function getValue(device: Device, { Domain, Key }: Request, inSession: boolean): Promise<Message> {
  return { ...(Domain && { Domain }), ...(Key && { Key }), ...(await valueOf(device, inSession, Domain, Key)) };
}

async function pair({ phone, trust }: Device, request: Request): Promise<Message> {
  const record = PairRecord.safeParse(request.PairRecord).data;
  const host = record && (await pairedHost(record.HostCertificate, record.DeviceCertificate).catch(() => undefined));
  if (!record || !host) return { Error: 'InvalidPairRecord' };
  if (phone.locked) return { Error: 'PasswordProtected' };
  if (trust.answer === 'denied') return { Error: 'UserDeniedPairing' };
  if (trust.answer === 'none') {
    trust.ask();
    return { Error: 'PairingDialogResponsePending' };
  }
  trust.hosts.set(record.HostID, host);
  return { EscrowBag: randomBytes(32) };
}

function startService(attachment: Attachment, { Service }: Request, host?: PairedHost): Message {
  const { device } = attachment;
  if (!host) return { Error: 'SessionInactive' };
  if (Service === undefined) return { Error: 'MissingService' };
  const service = SERVICES.get(Service);
  if (!service) return { Error: 'InvalidService', Service };
  if (device.awaitsFirstUnlock) return { Error: 'PasswordProtected', Service };
  const Port = attachment.listenOnce(async (socket) =>
    service.serve(service.tls ? await acceptTls(socket, host) : socket, device),
  );
  return { ...(service.tls && { EnableServiceSSL: true }), Port, Service };
}

/** One connection to lockdownd, which knows the phone's facts and its paired hosts, and starts every service. */
export async function serveLockdown(socket: Socket, attachment: Attachment): Promise<void> {
  const { device } = attachment;
  let stream = socket;
  let host: PairedHost | undefined;
  for (;;) {
    const request = Request.parse(await readPlist(stream));
    const reply = (message: Message): void => writePlist(stream, { ...message, Request: request.Request });
    switch (request.Request) {
      case 'QueryType':
        reply({ Type: 'com.apple.mobile.lockdown' });
        break;
      case 'GetValue':
        reply(await getValue(device, request, host !== undefined));
        break;
      case 'Pair':
        reply(await pair(device, request));
        break;
      case 'StartService':
        reply(startService(attachment, request, host));
        break;
      case 'StartSession': {
        const paired = device.trust.hosts.get(request.HostID);
        if (host || !paired) {
          reply({ Error: host ? 'SessionActive' : 'InvalidHostID' });
          break;
        }
        reply({ EnableSessionSSL: true, SessionID: randomUUID().toUpperCase() });
        stream = await acceptTls(socket, paired);
        host = paired;
        break;
      }
      // A phone goes back to plain text after StopSession. Node cannot take TLS off a socket, so this one hangs up.
      case 'StopSession':
      case 'Goodbye':
        reply({});
        stream.end().resume();
        return;
      default:
        reply({ Error: 'InvalidRequest' });
    }
  }
}
