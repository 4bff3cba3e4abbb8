// The functions that host_files.c calls: the command's files and streams, on any system with Node.
import * as fs from 'node:fs';
import { isatty } from 'node:tty';

/** @import { Instance } from './instance.js' */
/** @import { Host } from './module.js' */

/**
 * Emscripten numbers its errors as WASI does.
 * @type {Record<string, number>}
 */
const ERRNO = {
  EACCES: 2, EBUSY: 10, EDQUOT: 19, EEXIST: 20, EFBIG: 22, EILSEQ: 25, EINVAL: 28, EIO: 29, EISDIR: 31, ELOOP: 32,
  EMFILE: 33, ENAMETOOLONG: 37, ENOENT: 44, ENOSPC: 51, ENOTDIR: 54, ENOTEMPTY: 55, EPERM: 63, EROFS: 69,
};
const ENTRY = { file: 1, folder: 2, device: 3 }; // mari_entry_kind
const MOST_BYTES_A_CALL = 2 ** 30;
const BROKEN_PIPE_STATUS = 141; // as a shell reports SIGPIPE, which Node ignores
const onWindows = process.platform === 'win32';

/** @param {unknown} error */
const codeOf = (error) => /** @type {NodeJS.ErrnoException} */ (error).code;

/**
 * Repeats a read or a write while a pipe that does not block is not ready for it.
 * @param {() => number} transfer
 */
function whenReady(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if (codeOf(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
}

/**
 * @param {number} file
 * @param {Uint8Array} bytes
 */
function writeAll(file, bytes) {
  for (let done = 0; done < bytes.length;) {
    done += whenReady(() => fs.writeSync(file, bytes.subarray(done, done + MOST_BYTES_A_CALL)));
  }
}

/**
 * @param {Buffer} from
 * @param {Buffer} to
 */
function rename(from, to) {
  try {
    fs.renameSync(from, to);
  } catch (error) {
    // Windows says only "not permitted" of a folder that is in the way.
    const occupied = onWindows && fs.statSync(to, { throwIfNoEntry: false })?.isDirectory();
    throw occupied ? Object.assign(new Error(), { code: 'EEXIST' }) : error;
  }
}

/**
 * @param {Buffer} a
 * @param {Buffer} b
 */
function sameEntry(a, b) {
  const [first, second] = [a, b].map((path) => fs.statSync(path, { bigint: true }));
  // Some network drives do not number their files.
  if (first.ino === 0n) return fs.realpathSync.native(a) === fs.realpathSync.native(b);
  return first.dev === second.dev && first.ino === second.ino;
}

/**
 * @param {Instance} instance
 * @returns {Host}
 */
export function nodeFiles(instance) {
  /** Paths stay bytes, since a name on Linux need not be UTF-8. @param {number} address */
  const path = (address) => Buffer.from(instance.view(address));

  /** Stores the address of a copy of `content`. @param {number} out @param {Uint8Array | string} content */
  function give(out, content) {
    const address = instance.put(content);
    new DataView(instance.module.HEAPU8.buffer).setUint32(out >>> 0, address, true);
  }

  /** @type {Host} */
  const calls = {
    hasDrives: () => Number(onWindows),
    entry(at) {
      const status = fs.statSync(path(at));
      if (status.isDirectory()) return ENTRY.folder;
      return status.isFile() ? ENTRY.file : ENTRY.device;
    },
    sameEntry: (a, b) => Number(sameEntry(path(a), path(b))),
    realPath(out, at) {
      const real = fs.realpathSync.native(path(at), 'buffer');
      give(out, onWindows ? real.toString().replaceAll('\\', '/') : real);
    },
    open: (at) => fs.openSync(path(at), 'r'),
    size(file) {
      const status = fs.fstatSync(file);
      return status.isFile() ? status.size : 0;
    },
    read: (file, at, room) => whenReady(() => fs.readSync(file, instance.view(at, room).subarray(0, MOST_BYTES_A_CALL))),
    close: (file) => fs.closeSync(file),
    writeNew(at, bytes, size) {
      const file = fs.openSync(path(at), 'wx');
      try {
        writeAll(file, instance.view(bytes, size));
      } finally {
        fs.closeSync(file);
      }
    },
    rename: (from, to) => rename(path(from), path(to)),
    makeFolder: (at) => fs.mkdirSync(path(at)),
    list(out, at) {
      const names = fs.readdirSync(path(at), 'buffer');
      give(out, Buffer.concat(names.flatMap((name) => [name, Buffer.of(0)])));
      return names.length;
    },
    remove: (at) => fs.rmSync(path(at), { recursive: true, force: true }),
    print(stream, at, size) {
      const bytes = instance.view(at, size);
      // Only Node's own stream shows UTF-8 and cursor movements on a Windows console.
      if (isatty(stream)) (stream === 1 ? process.stdout : process.stderr).write(Buffer.from(bytes));
      else writeAll(stream, bytes);
    },
    isTerminal: (stream) => Number(isatty(stream)),
    processId: () => process.pid,
  };

  return Object.fromEntries(Object.entries(calls).map(([name, call]) => [name, (...values) => {
    try {
      return call(...values) ?? 0;
    } catch (error) {
      if (codeOf(error) === 'EPIPE') process.exit(BROKEN_PIPE_STATUS);
      return -(ERRNO[codeOf(error) ?? ''] ?? ERRNO.EIO);
    }
  }]));
}
