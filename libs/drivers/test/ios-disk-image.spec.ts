// The real go-ios mounts a made-up image, with stand-ins for the phone's image mounter and for Apple's signing server.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import forge from 'node-forge';
import { build, parse } from 'plist';
import { SERVICES } from '../../virtual-phone/src/iphone/usb/services/catalog.js';
import { readPlist, writePlist } from '../../virtual-phone/src/iphone/usb/wire.js';
import { GoIos } from '../src/ios/go-ios.js';
import { mountDiskImage } from '../src/ios/iphone/disk-image.js';
import { realGoIos, withRig } from './ios-rig.js';
import { issueCertificate, newKeys, serve } from './ios-setup-apple.js';

const TICKET = Buffer.from('ticket');
const rule = (Actions, Conditions) => ({ Actions, Conditions: { ...Conditions, ApRequiresImage4: true } });
const RestoreRequestRules = [
  rule({ EPRO: true }, { ApCurrentProductionMode: true }),
  rule({ ESEC: true }, { ApRawSecurityMode: true }),
];
/** As Xcode's: the flags stand only in rules. */
const MANIFEST = build({
  BuildIdentities: [
    {
      ApBoardID: '0x0C',
      ApChipID: '0x8130',
      Manifest: {
        LoadableTrustCache: { Digest: Buffer.from('a'), Info: { Path: 'cache', RestoreRequestRules }, Trusted: true },
        PersonalizedDMG: { Digest: Buffer.from('b'), Info: { Path: 'image.dmg' }, Trusted: true },
      },
    },
  ],
});

/** The exchanges of ios/imagemounter/personalized_image_mounter.go, for a phone that has never had an image. */
function mounter(state) {
  const answers = {
    LookupImage: () => ({ ImageSignature: state.isMounted ? [TICKET] : [] }),
    QueryPersonalizationIdentifiers: () => ({ PersonalizationIdentifiers: { BoardId: 0x0c, ChipID: 0x8130 } }),
    QueryNonce: () => ({ PersonalizationNonce: Buffer.from('nonce') }),
    ReceiveBytes: () => ({ Status: 'ReceiveBytesAck' }),
    MountImage() {
      state.isMounted = !state.refuses;
      return state.refuses ? { Error: 'ImageMountFailed' } : { Status: 'Complete' };
    },
  };
  return async (stream) => {
    for (;;) {
      const { Command } = await readPlist(stream);
      writePlist(stream, answers[Command]?.() ?? { Error: 'InternalError' });
      // The image is empty, so its upload is over at once.
      if (Command === 'ReceiveBytes') writePlist(stream, { Status: 'Complete' });
    }
  };
}

/** A proxy that answers for Apple itself, as go-ios's fix in 1.2.1 describes it. */
async function signingServer(rig) {
  const { key, publicKey } = newKeys();
  const identity = {
    key: forge.pki.privateKeyToPem(key),
    cert: forge.pki.certificateToPem(issueCertificate(publicKey)),
  };
  const apple = createServer(identity, async (request, response) => {
    const { LoadableTrustCache, PersonalizedDMG } = parse(await text(request));
    const isEligible = [LoadableTrustCache, PersonalizedDMG].every(({ EPRO, ESEC }) => EPRO && ESEC);
    const signed = `STATUS=0&MESSAGE=SUCCESS&REQUEST_STRING=${build({ ApImg4Ticket: TICKET })}`;
    response.end(isEligible ? signed : "STATUS=94&MESSAGE=This device isn't eligible for the requested build.");
  });
  const proxy = rig.closeLater(await serve((_request, response) => response.writeHead(403).end()));
  proxy.server.on('connect', (_request, socket) => {
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    apple.emit('connection', socket);
  });
  return proxy.url;
}

async function newPhone(rig, state) {
  SERVICES.set('com.apple.mobile.mobile_image_mounter', { tls: true, serve: mounter(state) });
  const { usbmuxd, iphone } = await rig.plugIn({ runner: 'absent' });
  rig.script(iphone, { hasMounter: true });
  const env = { ...rig.goIosEnv(usbmuxd.address), HTTPS_PROXY: await signingServer(rig) };
  return new GoIos({ dataDir: rig.folder, env, udid: iphone.udid });
}

function writeImage(folder) {
  mkdirSync(folder, { recursive: true });
  const files = { 'BuildManifest.plist': MANIFEST, 'image.dmg': '', cache: 'trust' };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

const spec = realGoIos ? it : it.skip;
const { signal } = new AbortController();

spec(
  'the image that go-ios downloaded is mounted on a phone that never had one',
  withRig(async (rig) => {
    const state = {};
    const goIos = await newPhone(rig, state);
    writeImage(join(goIos.folder, 'devimages/ddi-17E5179g/Restore'));
    await mountDiskImage(goIos, undefined, signal);
    expect(state.isMounted).toBe(true);
    expect(rig.calls.map(({ args }) => args[1])).toEqual(['auto', 'mount', 'list']);
    expect(readdirSync(goIos.folder)).toEqual(['devimages']);
  }),
);

spec(
  "the user's own image is left as it was, and the phone's refusal is noticed",
  withRig(async (rig) => {
    const image = writeImage(join(rig.folder, 'Restore'));
    const state = { refuses: true };
    await expect(mountDiskImage(await newPhone(rig, state), image, signal)).rejects.toThrow('did not take it');
    expect(state.isMounted).toBe(false);
    expect(readFileSync(join(image, 'BuildManifest.plist'), 'utf8')).toBe(MANIFEST);
  }),
);
