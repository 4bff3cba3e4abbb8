// Marionette retargets humanoid motion onto VRM avatars. Every function runs in a worker, takes
// bytes, and returns the same bytes that the `marionette` command would write.
import type { BakeOptions, ClipOptions, LoadOptions, PackageOptions, RetargetOptions, RigOptions } from './options.js';

export type { BakeOptions, ClipOptions, LoadOptions, PackageOptions, RetargetOptions, RigOptions };

/** The content of a file. A call copies it at once, so you may reuse it. */
export type Bytes = ArrayBuffer | ArrayBufferView | Blob;

/**
 * An input file, which may be a browser's `File`. Its format is detected from its content. Its name
 * appears in messages, and is given to a clip that has no name of its own. The name may contain
 * folders, separated by "/". A string refers to a file or folder in the call's `files`.
 */
export type Input = { name: string; bytes: Bytes } | Bytes | string;

export interface Progress {
  /** The name of the current stage, in English. */
  stage: string;
  /** The progress within that stage, from 0 to 1. */
  done: number;
}

export interface Call {
  /** Files that other files refer to by name, such as the buffers and textures of a .gltf. */
  files?: Iterable<Input> | ReadonlyMap<string, Bytes>;
  /** Stops the work at once. The call then rejects with the code 'cancelled'. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Called with a message whenever something is skipped, repaired or guessed. */
  onWarning?: (message: string) => void;
}

export interface Job<Options> extends Call {
  /** The avatar. It is optional if `recipe` names one. */
  avatar?: Input;
  /** The motion files. If there are none, the avatar's own clips are used. */
  motions?: Iterable<Input>;
  /** The options, with the names that the command and recipes use. */
  options?: Options;
  /** Options for single clips, by the clip's name. */
  clips?: Record<string, ClipOptions>;
  /** A recipe file. The members above take priority over it. The files that it names must be in `files`. */
  recipe?: Input;
}

export interface Result {
  /** Every file that was written, by name, such as the textures of a .usda. */
  files: Map<string, Uint8Array<ArrayBuffer>>;
  /** The quality of each clip, as the command's --report writes it. */
  report: Record<string, any>;
  /** The text that the command prints. */
  summary: string;
  warnings: string[];
  /** One line for each quality limit, such as 'max-skate', that a clip missed. The output is still made. */
  missedLimits: string[];
}

export interface FileResult extends Result {
  /** The name and the content of the main output file. */
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}

/** Describes the contents of a file, as `marionette inspect --json` does. */
export function inspect(file: Input, call?: Call & { options?: LoadOptions }): Promise<Record<string, any>>;

/**
 * Retargets motions onto an avatar. The extension of `output` sets the format; the default is
 * 'animated.glb'. With the option `target`, the extension is optional, and `summary` ends with the
 * steps to import the file.
 */
export function retarget(job: Job<RetargetOptions> & { output?: string }): Promise<FileResult>;

/** Adds a skeleton and skin weights to a bare mesh in a T-pose or an A-pose. The result is a VRM. */
export function rig(
  job: Omit<Job<RigOptions>, 'avatar' | 'motions' | 'clips' | 'recipe'> & { mesh: Input; output?: string },
): Promise<Omit<FileResult, 'report' | 'missedLimits'>>;

/** Bakes an avatar and its motions for crowds. `files` is the content of the bake's folder. */
export function bake(job: Job<BakeOptions>): Promise<Result>;

/** Makes a package for the runtime. It is also exported as `package`, which is a reserved word. */
export function makePackage(job: Job<PackageOptions> & { output?: string }): Promise<FileResult>;
export { makePackage as package };

export type ErrorCode =
  | 'corrupt' // the input breaks the rules of its format
  | 'unsupported' // the format or a feature is not supported
  | 'version' // the file was written by a newer Marionette
  | 'limit' // the input exceeds a size limit
  | 'memory' // memory ran out
  | 'io' // a file was not given, or could not be read
  | 'not-humanoid' // required humanoid bones were not found
  | 'invalid' // an option or argument cannot be used
  | 'cancelled' // the signal was aborted; `cause` is its reason
  | 'crashed'; // the worker could not start, or stopped

/** Every function rejects with this error. Test `code`, because the wording of `message` may change. */
export class MarionetteError extends Error {
  constructor(code: ErrorCode, message: string, options?: { cause?: unknown });
  code: ErrorCode;
}
