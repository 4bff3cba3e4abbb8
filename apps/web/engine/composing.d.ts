// Cutting, joining and layering clips, props and events. The objects are those of a recipe.

export interface Part {
  clip: string;
  cycles?: number;
  blend?: number;
  turn?: number;
}

export interface Layer {
  clip: string;
  body?: string;
  time?: number | number[];
  ease?: number;
  weight?: number;
}

export interface Prop {
  /** A path in the studio's own storage. */
  file: string;
  name?: string;
  bone?: string;
  at?: number[];
  turned?: number[];
  scale?: number;
  proportional?: boolean;
}

export interface Hold {
  prop: string;
  hand: string;
  at?: number[];
  time?: number | number[];
  ease?: number;
}

export interface ClipEvent {
  name: string;
  time: number;
}

/** What is text here is an option's value, or null where the recipe gives none. */
export interface ComposedClip {
  name: string;
  source: string | null;
  start: string | null;
  end: string | null;
  speed: string | null;
  mirror: string | null;
  /** Where the motion's own clip starts, in the time that `start` and `end` are in. */
  firstSecond: number;
  join: Part[];
  layer: Layer[];
  hold: Hold[];
  event: ClipEvent[];
  /** A path for `Composer.sound`. */
  speech: string | null;
  speechStart: string | null;
}

export interface Composing {
  /** For each of `files.clips`, what the recipe has made of it. */
  kinds: ('joined' | 'layered' | 'derived' | null)[];
  /** The selected one. */
  clip: ComposedClip | null;
  /** These two are for all clips. */
  prop: Prop[];
  hold: Hold[];
  /** By the name of each clip that has any of its own. */
  holdsOfClips: Record<string, Hold[]>;
}

/** All the values of an option. With no `option`, the clip loses every setting. */
export interface Change {
  option?: string;
  /** Absent for all clips. */
  clip?: string;
  values?: (string | number | object)[];
}

export interface Composer {
  /** Makes the changes as one step to undo. A refusal returns false, with a message. */
  change(...changes: Change[]): boolean;
  /** Copies a model and the files that it names. Resolves to their paths, or to none, with a message. */
  keep(files: File[]): Promise<string[]>;
  openMoveSet(): Promise<boolean>;
  sound(path: string): Blob | undefined;
}
