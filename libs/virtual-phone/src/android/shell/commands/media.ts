import { posix } from 'node:path';
import type { Photo } from '../../../model/device-state.js';
import type { Android } from '../../android.js';
import { realPath } from '../../files.js';
import { Failure, readArguments, subcommands, type Invocation } from '../command.js';

const IMAGES = 'content://media/external/images/media';
const TABLE = /^content:\/\/media\/external(?:_primary)?\/(?:images\/media|file)(?:\/(\d+))?$/;
const OPTIONS = ['--uri', '--projection', '--where', '--sort', '--method', '--arg', '--user'];

/** Brings the library up to date with one file of the shared storage. */
export function scanFile({ files, phone }: Android, path: string): Photo | undefined {
  const real = realPath(path);
  const content = files.find(real);
  if (content && /^\/storage\/.*\.(png|jpe?g|gif|webp|heic)$/i.test(real)) {
    return phone.device.addPhoto(real, content.length);
  }
  phone.device.removePhoto(real);
  return undefined;
}

function columnsOf({ id, path, bytes }: Photo): Map<string, string> {
  const columns = { _id: String(id), _data: path, _display_name: posix.basename(path), _size: String(bytes) };
  return new Map(Object.entries(columns));
}

/** The `content` command prints a provider's exception, and exits with 0. */
function providerError(exception: string): Failure {
  return new Failure(`Error while accessing provider:media\n${exception}`, 0);
}

/** A `--where` may be one comparison, with `=` or `LIKE`. */
function matcher(where: string | undefined): (photo: Photo) => boolean {
  if (where === undefined) return () => true;
  const [, column = '', operator, quoted, number] =
    /^(\w+)\s*(=|like)\s*(?:'((?:[^']|'')*)'|(\d+))$/i.exec(where) ?? [];
  if (!operator) throw providerError(`android.database.sqlite.SQLiteException: syntax error in "${where}"`);
  const value = quoted?.replaceAll("''", "'") ?? number ?? '';
  const wildcards = value
    .replace(/[^\w\s%]/g, '\\$&')
    .replaceAll('_', '.')
    .replace(/%+/g, '.*');
  return (photo) => {
    const actual = columnsOf(photo).get(column) ?? '';
    return operator === '=' ? actual === value : new RegExp(`^${wildcards}$`, 'i').test(actual);
  };
}

function selected({ android, args }: Invocation): Photo[] {
  const { values } = readArguments(args, OPTIONS);
  const table = TABLE.exec(values.get('--uri') ?? '');
  if (!table) throw providerError(`java.lang.UnsupportedOperationException: Unknown URI: ${values.get('--uri')}`);
  const photos = android.phone.device.photos.filter(({ id }) => table[1] === undefined || id === Number(table[1]));
  return photos.filter(matcher(values.get('--where')));
}

export const content = subcommands({
  query: (call) => {
    const projection = readArguments(call.args, OPTIONS).values.get('--projection')?.split(':');
    const rows = selected(call).map((photo, index) => {
      const columns = columnsOf(photo);
      const cells = (projection ?? [...columns.keys()]).map((name) => `${name}=${columns.get(name) ?? 'NULL'}`);
      return `Row: ${index} ${cells.join(', ')}`;
    });
    return rows.length > 0 ? rows : ['No result found.'];
  },
  delete: (call) => {
    for (const { path } of selected(call)) {
      call.android.files.removeAsSystem(path);
      call.android.phone.device.removePhoto(path);
    }
  },
  call: ({ android, args }) => {
    const { values } = readArguments(args, OPTIONS);
    const method = values.get('--method');
    if (method !== 'scan_file')
      throw providerError(`java.lang.UnsupportedOperationException: Unsupported call: ${method}`);
    const photo = scanFile(android, values.get('--arg') ?? '');
    return [`Result: Bundle[{android.intent.extra.STREAM=${photo ? `${IMAGES}/${photo.id}` : null}}]`];
  },
});
