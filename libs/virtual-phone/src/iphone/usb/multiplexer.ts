import { randomUUID } from 'node:crypto';
import type { Socket } from 'node:net';
import { parse } from 'plist';
import { z } from 'zod';
import type { Device } from '../device.js';
import { Attachment } from './attachment.js';
import { pairInAdvance } from './pairing.js';
import { bytes, hangUpAfter, readExactly, xmlPlist, type Message } from './wire.js';

const HEADER_BYTES = 16;
const PLIST_VERSION = 1;
const PLIST_MESSAGE = 8;
/** A missing pair record is reported as ENOENT, which has the same number as `badDevice`. */
const RESULT = { ok: 0, badCommand: 1, badDevice: 2, refused: 3, badVersion: 6 };

const Request = z.discriminatedUnion('MessageType', [
  z.object({ MessageType: z.enum(['ListDevices', 'Listen', 'ReadBUID']) }),
  z.object({ MessageType: z.literal('Connect'), DeviceID: z.int(), PortNumber: z.int() }),
  z.object({ MessageType: z.enum(['ReadPairRecord', 'DeletePairRecord']), PairRecordID: z.string() }),
  z.object({ MessageType: z.literal('SavePairRecord'), PairRecordID: z.string(), PairRecordData: bytes }),
]);
type Request = z.output<typeof Request>;

function result(name: keyof typeof RESULT): Message {
  return { MessageType: 'Result', Number: RESULT[name] };
}

function send(socket: Socket, tag: number, message: Message): void {
  const body = xmlPlist(message);
  const header = Buffer.alloc(HEADER_BYTES);
  [HEADER_BYTES + body.length, PLIST_VERSION, PLIST_MESSAGE, tag].forEach((field, index) =>
    header.writeUInt32LE(field, 4 * index),
  );
  socket.write(Buffer.concat([header, body]));
}

function attachedMessage({ id, device }: Attachment): Message {
  return {
    DeviceID: id,
    MessageType: 'Attached',
    Properties: {
      ConnectionSpeed: 480_000_000,
      ConnectionType: 'USB',
      DeviceID: id,
      LocationID: 0x14000000 + id,
      ProductID: 0x12a8,
      SerialNumber: device.udid,
    },
  };
}

/** usbmuxd: the computer's list of phones, its pair records, and the way to each phone's ports. */
export class Multiplexer {
  private readonly systemBuid = randomUUID().toUpperCase();
  private readonly pairRecords = new Map<string, () => Promise<Uint8Array>>();
  private readonly plugged = new Map<Device, () => void>();
  private readonly attachments = new Map<Device, Attachment>();
  private readonly listeners = new Set<Socket>();
  private lastId = 0;

  plug(device: Device): void {
    if ([...this.plugged.keys()].some(({ udid, closed }) => udid === device.udid && !closed)) {
      throw new Error(`A phone with the UDID ${device.udid} is plugged in already. Give each its own name or udid.`);
    }
    if (device.trust.answer === 'trusted') this.pairRecords.set(device.udid, pairInAdvance(device, this.systemBuid));
    const follow = (): void => this.follow(device);
    this.plugged.set(device, follow);
    device.on('cable', follow);
    follow();
  }

  unplugAll(): void {
    for (const [device, follow] of this.plugged) device.off('cable', follow);
    for (const attachment of this.attachments.values()) attachment.cut();
  }

  accept(socket: Socket): void {
    hangUpAfter(socket, this.converse(socket));
  }

  private follow(device: Device): void {
    const attachment = this.attachments.get(device);
    if (device.connected && !attachment) {
      const added = new Attachment(++this.lastId, device);
      this.attachments.set(device, added);
      this.announce(attachedMessage(added));
    } else if (!device.connected && attachment) {
      this.attachments.delete(device);
      attachment.cut();
      this.announce({ DeviceID: attachment.id, MessageType: 'Detached' });
    }
  }

  private announce(message: Message): void {
    for (const listener of this.listeners) send(listener, 0, message);
  }

  private async converse(socket: Socket): Promise<void> {
    for (;;) {
      const header = await readExactly(socket, HEADER_BYTES);
      const body = await readExactly(socket, header.readUInt32LE(0) - HEADER_BYTES);
      const reply = (message: Message): void => send(socket, header.readUInt32LE(12), message);
      if (header.readUInt32LE(4) !== PLIST_VERSION) {
        reply(result('badVersion'));
        continue;
      }

      // A connection that listens takes no more commands.
      const request = this.listeners.has(socket) ? undefined : Request.safeParse(parse(body)).data;
      if (!request) {
        reply(result('badCommand'));
      } else if (request.MessageType === 'Connect') {
        const attachment = [...this.attachments.values()].find(({ id }) => id === request.DeviceID);
        const { PortNumber: swapped } = request;
        const serve = attachment?.listenerOn(((swapped & 0xff) << 8) | ((swapped >> 8) & 0xff));
        reply(result(serve ? 'ok' : attachment ? 'refused' : 'badDevice'));
        if (serve) return serve(socket);
      } else if (request.MessageType === 'Listen') {
        reply(result('ok'));
        this.listeners.add(socket.once('close', () => this.listeners.delete(socket)));
        for (const attachment of this.attachments.values()) send(socket, 0, attachedMessage(attachment));
      } else {
        reply(await this.answer(request));
      }
    }
  }

  private async answer(request: Request): Promise<Message> {
    switch (request.MessageType) {
      case 'ReadBUID':
        return { BUID: this.systemBuid };
      case 'ReadPairRecord': {
        const record = await this.pairRecords.get(request.PairRecordID)?.();
        return record ? { PairRecordData: record } : result('badDevice');
      }
      case 'SavePairRecord':
        this.pairRecords.set(request.PairRecordID, () => Promise.resolve(request.PairRecordData));
        return result('ok');
      case 'DeletePairRecord':
        return result(this.pairRecords.delete(request.PairRecordID) ? 'ok' : 'badDevice');
      default:
        return { DeviceList: [...this.attachments.values()].map(attachedMessage) };
    }
  }
}
