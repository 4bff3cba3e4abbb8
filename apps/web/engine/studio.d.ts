// The browser studio without its widgets: the C studio model, the renderer, the workers and the
// browser's storage. A page reads `state`, calls commands, and redraws when it is told.
//
// A page's build makes two classic scripts. Its own imports this module, and the other is
// worker.js, whose text becomes `workerSource`. Both import 'marionette-engine', which stands for
// engine.mjs of the WebAssembly build. Nothing here fetches or evaluates anything.

import type { ClipEvent, Composer, Composing } from './composing.js';
import type { Editor, EditorState, Handles } from './editor.js';
import type { Rigger, RiggerState } from './rigger.js';

export interface StudioSetup {
  /** The engine sets its pixel size from its size on the page, which CSS must therefore give. */
  canvas: HTMLCanvasElement;
  /** engine.wasm of the WebAssembly build. */
  wasm: BufferSource;
  workerSource: string;
  paused?: boolean;
  /** The name of the IndexedDB database, or null to keep nothing. */
  database?: string | null;
}

/**
 * Resolves once `tables` and `state` can be read, while the kept files or the sample are still
 * opening. Without WebGL 2 everything but pictures works, and `state.graphics` says so.
 */
export function createStudio(setup: StudioSetup): Promise<Studio>;

// ---- Errors and messages ----

export type ErrorCode =
  | 'corrupt'
  | 'unsupported'
  | 'version'
  | 'limit'
  | 'memory'
  | 'io'
  | 'not-humanoid'
  | 'invalid'
  | 'graphics'
  | 'cancelled'
  | 'storage' // the browser refused to keep the work, or has no room for it
  | 'crashed'; // a worker stopped, and not for lack of memory

/** What the promises of `Studio` reject with. The message is also shown in `state.message`. */
export class StudioError extends Error {
  code: ErrorCode;
}

export interface Message {
  /** Rises with each message. */
  serial: number;
  /** Null for news. */
  code: ErrorCode | null;
  /** What it is about. */
  topic: Work | 'edit' | 'storage' | 'graphics';
  /** English. It may hold names from files, and "the option 'fps'" for an option. */
  text: string;
}

// ---- Tables, which never change ----

export type Output = 'file' | 'bake' | 'package';

export interface Option {
  name: string;
  type: 'flag' | 'integer' | 'number' | 'vector' | 'color' | 'choice' | 'text' | 'file' | 'folder';
  label: string;
  help: string;
  /** As text, in the form that `set` takes, for an exported file; null when there is none. */
  default: string | null;
  /** For each output, where that is not the same for all. */
  defaults: Record<Output, string> | null;
  /** What happens when it is not given, where that is no value that could be given. */
  unset: string | null;
  unit: string | null;
  /** The limits of a number, and the part of them that suits a slider. */
  range: [number, number] | null;
  slider: [number, number] | null;
  choices: string[] | null;
  /** It may differ from clip to clip. */
  perClip: boolean;
  /** The outputs that it changes. */
  outputs: Output[];
  /** A browser cannot use it. */
  unavailable: boolean;
}

/** The options, grouped as both studios show them. */
export interface Section {
  page: string;
  title: string;
  /** A section that has a widget of its own lists no options. */
  widget: 'expressions' | 'bone-map' | null;
  options: Option[];
}

export interface Format {
  label: string;
  /** With its dot, or '' for a bake. */
  extension: string;
  output: Output;
}

/** An engine, for the option 'target'. Its usual format is the first. */
export interface Target {
  name: string;
  label: string;
  /** Each with the steps that import it. */
  formats: { extension: string; steps: string[] }[];
}

export interface Bone {
  name: string;
  side: 'left' | 'right' | null;
  required: boolean;
  group: 'body' | 'arms' | 'legs' | 'left-fingers' | 'right-fingers';
}

export interface Tables {
  version: string;
  sections: Section[];
  pictureOptions: Option[];
  formats: Format[];
  targets: Target[];
  /** For file choosers, each with its dot. */
  extensions: { avatar: string[]; motion: string[] };
  bones: Bone[];
  faults: { key: string; label: string; unit: string }[];
  /** What the native programs can do and a browser cannot. Effects need geometry shaders. */
  lacks: ('effects' | 'geometry-bake-view' | 'collada')[];
}

// ---- State ----

export interface Licence {
  /** False for a plain glTF, which states at most a copyright. */
  hasTerms: boolean;
  name: string | null;
  authors: string[];
  licence: string | null;
  copyright: string | null;
  otherLicence: string | null;
  otherPermissions: string | null;
  thirdParties: string | null;
  performer: 'author' | 'licensed' | 'everyone';
  commercialUse: 'none' | 'personal' | 'corporation';
  modification: 'prohibited' | 'allowed' | 'redistributable';
  allowsRedistribution: boolean;
  needsCredit: boolean;
  barredUses: ('violent' | 'sexual' | 'political' | 'antisocial')[];
}

export interface Files {
  avatar: {
    file: string;
    isSample: boolean;
    licence: Licence;
    joints: string[];
    expressions: string[];
    materials: string[];
  };
  /** The clips are the model's own, and are not retargeted. */
  ownClips: boolean;
  clips: { name: string; file: string; isSample: boolean; seconds: number }[];
}

export interface BoneMap {
  file: string;
  joints: string[];
  /** For each of `tables.bones`, an index into `joints` or -1: as it is, and as it was found. */
  map: number[];
  found: number[];
  changed: boolean;
  complete: boolean;
}

export interface Settings {
  /** An index into `files.clips`, or -1. */
  selected: number;
  /** For each clip, whether it is exported and joins the crowd. */
  chosen: boolean[];
  /** Whether `set` and `setExpression` change only the selected clip. */
  forOneClip: boolean;
  /**
   * By option name. `own` is null unless it is set in the present scope, and `inherited` then
   * applies. A flag is 'on' or 'off', and a file is its name.
   */
  values: Record<string, { own: string | null; inherited: string | null }>;
  /** For each of the avatar's expressions, the weight held in the present scope. */
  expressions: (number | null)[];
  /** Of the selected clip; null when it is not retargeted. */
  boneMap: BoneMap | null;
  composing: Composing;
  canUndo: boolean;
  canRedo: boolean;
  /** Nothing has changed since the recipe was opened or saved. */
  saved: boolean;
}

export interface Contact {
  side: 'left' | 'right';
  part: 'foot' | 'hand' | 'knee' | 'elbow';
  /** Frames; both are planted. */
  first: number;
  last: number;
}

/** In the fault's unit. The frame is null when the fault is too small to point at. */
export interface Measure {
  worst: number;
  frame: number | null;
}

export interface Preview {
  /** 'raw' is the plain copy, which is shown while the clip is being fitted. */
  kind: 'rest' | 'raw' | 'clip' | 'crowd';
  name: string;
  /** The next three are 0, 0 and false in a crowd. */
  frameCount: number;
  frameRate: number;
  loops: boolean;
  /** It has a source and a raw copy to compare with. */
  comparable: boolean;
  contacts: Contact[];
  /** Footsteps too. */
  events: ClipEvent[];
  /** Once a retargeted clip is fitted, those of `tables.faults` that apply. */
  faults: { key: string; before: Measure; after: Measure }[];
}

export type Mode = 'result' | 'compare' | 'crowd';

export interface ViewSettings {
  mode: Mode;
  bones: boolean;
  colliders: boolean;
  contacts: boolean;
  weights: boolean;
  /** An index into the avatar's joints, or -1 for all. */
  weightJoint: number;
  /** From 2 to 10,000. */
  crowdCount: number;
  playing: boolean;
  repeats: boolean;
  speed: number;
}

export interface View extends ViewSettings {
  /** 3 when the source, the raw copy and the result stand side by side, and otherwise 1. */
  panes: number;
}

export type Work = 'export' | 'open' | 'preview';

export interface Task {
  work: Work;
  title: 'Exporting' | 'Opening' | 'Fitting' | 'Baking';
  /** The library's word for its present stage, and how far that has come, from 0 to 1. */
  stage: string;
  done: number;
}

export interface Figures {
  frameMilliseconds: number;
  visible: number;
  drawCalls: number;
  triangles: number;
  device: string;
}

/** Each member is replaced when it changes, and never altered. */
export interface State {
  /** These three are null until the first files have opened. */
  files: Files | null;
  settings: Settings | null;
  preview: Preview | null;
  view: View;
  /** Null unless the selected clip is retargeted. */
  editor: EditorState | null;
  /** Null unless the editor is shown, on a fitted clip that is paused. */
  handles: Handles | null;
  rigger: RiggerState | null;
  /** Null unless the tool for joints is taken, on a mesh that came bare and is paused. */
  joints: Handles | null;
  /** Changes with every frame that is played. */
  clock: { time: number; frame: number };
  /** Those under way, the most important first. */
  tasks: Task[];
  /** What was skipped, repaired or guessed. */
  notes: string[];
  message: Message | null;
  /** Of a crowd's picture, a few times a second; otherwise null. */
  figures: Figures | null;
  /** A lost context is taken up again when the browser gives it back. */
  graphics: 'ready' | 'lost' | 'missing';
  /** Whether a reload would bring the work back. */
  kept: 'yes' | 'pending' | 'no';
  /** No task is under way, nothing waits to be kept, and the picture is up to date. */
  idle: boolean;
}

// ---- Commands ----

/** `path` is relative and uses '/', as in 'girl/textures/skin.png'. */
export interface GivenFile {
  path: string;
  file: Blob;
}

export interface Download {
  name: string;
  blob: Blob;
}

export interface Studio {
  readonly tables: Tables;
  readonly state: State;

  /** Calls `listener` with the members of `state` that changed. Returns a function that ends it. */
  watch(listener: (changed: Set<keyof State>) => void): () => void;
  /** Resolves when `state.idle` is true. */
  whenIdle(): Promise<void>;

  /**
   * Opens avatars, motions and recipes, also from a .zip. Other files among them are there for
   * those that name them, as a .gltf names its textures. Resolves to false, with a message and
   * nothing changed, if any fails. It can be undone, as removing a clip can.
   */
  open(files: GivenFile[], role?: 'any' | 'avatar' | 'motion'): Promise<boolean>;
  /** Takes out the file that this clip is in. */
  removeClip(clip: number): void;
  /** Fits or bakes again, after that was cancelled or failed. */
  retry(): void;
  /** Empties the browser's storage, and goes back to the sample and the default settings. */
  forget(): Promise<void>;

  selectClip(clip: number): void;
  chooseClip(clip: number, chosen: boolean): void;
  /** Chooses every clip, or only the selected one. */
  chooseAll(all: boolean): void;
  setScope(forOneClip: boolean): void;

  /**
   * Null resets it, and so does the value that would apply anyway. Quick changes of one option are
   * undone together. A refused value returns false, with a message.
   */
  set(name: string, value: string | null): boolean;
  /** For an option whose type is 'file'. */
  setFile(name: string, file: File): Promise<boolean>;
  setExpression(name: string, weight: number | null): void;
  /** Indices into `tables.bones` and `boneMap.joints`; -1 is no joint. */
  mapBone(bone: number, joint: number): void;
  resetBoneMap(): void;
  readonly editor: Editor;
  readonly rigger: Rigger;
  readonly composer: Composer;
  undo(): void;
  redo(): void;

  setView(changes: Partial<ViewSettings>): void;
  /** These three pause at a whole frame. */
  seek(seconds: number): void;
  step(frames: number): void;
  goToWorst(faultKey: string): void;

  /** Drags are in shares of the picture's height, to the right and downwards. */
  turn(across: number, down: number): void;
  pan(across: number, down: number): void;
  /** One step is one notch of a wheel, and positive is nearer. */
  zoom(steps: number): void;
  resetCamera(): void;

  /**
   * What the command writes from the recipe, for one of `tables.formats`; several files come as a
   * zip. `options` are added to the recipe for this export alone.
   */
  export(extension: string, options?: Record<string, string>): Promise<Download>;
  /**
   * A picture of the selected clip, or of the crowd in that view. `options` are from
   * `tables.pictureOptions`: with 'sheet' it is a sprite sheet, zipped with its layout, and
   * otherwise a .webp is animated. The camera's angles and zoom, and a still's moment, are the
   * view's unless they are given.
   */
  picture(extension: '.png' | '.webp', options?: Record<string, string>): Promise<Download>;
  /**
   * The recipe, for the command or either studio. With `withFiles` it is a zip that also holds
   * every input. Without, it names the user's files as they were opened, and is a zip only when it
   * needs files that the studio made: the sample's, and edited bone maps.
   */
  saveRecipe(withFiles?: boolean): Promise<Download>;

  /** With no argument, the first of `state.tasks`. */
  cancel(work?: Work): void;
  dismissMessage(): void;
  destroy(): void;
}

/** Everything that was dropped, folders included. Call it within the drop event. */
export function filesOfDrop(transfer: DataTransfer): Promise<GivenFile[]>;

/** The files of an <input type="file">, with or without `webkitdirectory`. */
export function filesOfInput(files: Iterable<File>): GivenFile[];
