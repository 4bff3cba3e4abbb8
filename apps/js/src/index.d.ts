// Marionette puts humanoid motion on VRM avatars. Every function works in a worker, on bytes, and
// gives the bytes that the `marionette` command would write.
import type { BakeOptions, ClipOptions, LoadOptions, PackageOptions, RetargetOptions, RigOptions } from './options.js';

export type { BakeOptions, ClipOptions, LoadOptions, PackageOptions, RetargetOptions, RigOptions };

/** It is copied when the call is made, and stays the caller's. */
export type Bytes = ArrayBuffer | ArrayBufferView | Blob;

/**
 * A file. A browser's `File` will do. The name appears in messages, and names a clip that has no
 * name of its own. It may have folders in it, with "/" between them. A string stands for the
 * file or folder of that name among the call's `files`.
 */
export type Input = { name: string; bytes: Bytes } | Bytes | string;

export interface Progress {
  /** What is being done, in English. */
  stage: string;
  /** From 0 to 1, within the stage. */
  done: number;
}

export interface Call {
  /** Files that the others refer to by name, such as a .gltf's buffers and textures. */
  files?: Iterable<Input> | ReadonlyMap<string, Bytes>;
  /** Stops the work at once. The call then fails with the code 'cancelled'. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
  /** Told of whatever is skipped, repaired or guessed. */
  onWarning?: (message: string) => void;
}

export interface Job<Options> extends Call {
  /** It may be left out when `recipe` names one. */
  avatar?: Input;
  /** With none, the avatar's own clips are used. */
  motions?: Iterable<Input>;
  /** By the names that the command and recipes use. */
  options?: Options;
  /** Options for single clips, by the clip's name. */
  clips?: Record<string, ClipOptions>;
  /** A recipe file, beneath all of the above. What it names must be in `files`. */
  recipe?: Input;
}

export interface Result {
  /** All that was written, by name. */
  files: Map<string, Uint8Array<ArrayBuffer>>;
  /** What the command's --report writes: the quality of each clip. */
  report: Record<string, any>;
  /** What the command prints. */
  summary: string;
  warnings: string[];
  /** A line for each limit on quality, such as 'max-skate', that a clip missed. */
  missedLimits: string[];
}

export interface FileResult extends Result {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}

/** Tells what a file holds, as `marionette inspect --json` does. */
export function inspect(file: Input, call?: Call & { options?: LoadOptions }): Promise<Record<string, any>>;

/**
 * Puts motions on an avatar. The extension of `output`, by default 'animated.glb', sets the format.
 * With the option `target` the extension may be left out, and `summary` ends with how to import it.
 */
export function retarget(job: Job<RetargetOptions> & { output?: string }): Promise<FileResult>;

/** Gives a bare mesh in a T- or A-pose a skeleton and weights. The result is a VRM. */
export function rig(
  job: Omit<Job<RigOptions>, 'avatar' | 'motions' | 'clips' | 'recipe'> & { mesh: Input; output?: string },
): Promise<Omit<FileResult, 'report' | 'missedLimits'>>;

/** Bakes an avatar and its motions for crowds. `files` is the content of the bake's folder. */
export function bake(job: Job<BakeOptions>): Promise<Result>;

/** Makes a package for the runtime. As `package` is a reserved word, it has a second name. */
export function makePackage(job: Job<PackageOptions> & { output?: string }): Promise<FileResult>;
export { makePackage as package };

export type ErrorCode =
  | 'corrupt' // the input breaks the rules of its format
  | 'unsupported' // a format or a feature that Marionette lacks
  | 'version' // written by a newer Marionette
  | 'limit' // past one of the limits on size
  | 'memory'
  | 'io' // a file was not given, or could not be read
  | 'not-humanoid' // bones that the work needs were not found
  | 'invalid' // an option or argument that cannot be used
  | 'cancelled'
  | 'crashed'; // the worker could not start, or stopped

/** What every function rejects with. Match on `code`; the wording of `message` may change. */
export class MarionetteError extends Error {
  constructor(code: ErrorCode, message: string, options?: { cause?: unknown });
  code: ErrorCode;
}
