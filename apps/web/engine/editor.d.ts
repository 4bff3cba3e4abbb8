// Editing the selected clip's pose. A place in the picture is measured from its top left corner,
// in shares of its height.

export type KeyKind = 'turn' | 'move' | 'pin' | 'contact' | 'look' | 'hand' | 'expression' | 'gaze';

/** As a recipe holds it; see docs/reference/editing.md. */
export interface Edit {
  time?: number | [number, number];
  ease?: number | [number, number];
  muted?: boolean;
  [member: string]: unknown;
}

export interface Key {
  kind: KeyKind;
  /** A bone, 'eyes', or an expression. */
  subject: string;
  edit: Edit;
}

export interface EditorState {
  /** The avatar's bones that can be selected. */
  bones: string[];
  bone: string | null;
  keys: Key[];
  /** The selected one of `keys`, or -1. */
  key: number;
  /** The frames that keys lie on, which a clip may play several times. Null until it is fitted. */
  cycle: { lastFrame: number; loops: boolean } | null;
}

export interface Handles {
  /** By the name of a bone; 'point' is that of the selected look. */
  dots: Record<string, { x: number; y: number; moves: boolean; parent: string | null }>;
  /** About the selected bone's X, Y and Z, if there is one. */
  rings: [x: number, y: number, isInFront: boolean][][];
}

export interface Place {
  x: number;
  y: number;
}

export interface Editor {
  /** `aspect` is the picture's width over its height. */
  show(isOn: boolean, aspect: number): void;
  /** A key brings its own bone with it. */
  select(selection: { bone?: string; key?: number }): void;

  /** What a press there would grab. `ring` is -1 for the handle itself. */
  pick(at: Place, reach: number): { handle: string; ring: number } | null;
  grab(at: Place, reach: number): boolean;
  drag(at: Place): void;
  /** With `keep`, the drag becomes a key. */
  letGo(keep: boolean): void;
  /** Moves or turns the selected bone by steps to the right, upwards and towards the camera. */
  nudge(steps: [number, number, number], turns: boolean): void;

  /** At the frame shown. A `time` says only how long it holds. */
  add(edit: Edit): boolean;
  /** At the camera, or else at a point before the face. */
  addLook(atCamera: boolean): boolean;
  /** With `goesOn`, quick changes are undone together. */
  change(key: number, edit: Edit, goesOn?: boolean): boolean;
  remove(key: number): boolean;
  /** To the frame shown, or to the other side of the body. */
  copy(key: number, toOtherSide: boolean): boolean;
  mirror(key: number): boolean;
}
