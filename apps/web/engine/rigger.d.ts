// Moving the joints of a mesh that came bare, and painting weights. The bone that is worked on is
// the view's `weightJoint`.
import type { Place } from './editor.js';

export type Tool = 'none' | 'joints' | 'brush';

export interface RiggerSettings {
  tool: Tool;
  mode: 'add' | 'remove' | 'smooth';
  /** In metres. */
  radius: number;
  strength: number;
  /** For joints and strokes alike. */
  mirror: boolean;
  /** Whether their joints are shown. */
  fingers: boolean;
}

export interface RiggerState extends RiggerSettings {
  /** The studio rigged it, so its joints can be moved. */
  wasBare: boolean;
  hasSkin: boolean;
  /** Of those in the recipe. */
  jointCount: number;
  strokeCount: number;
  /** Those that can be painted, the humanoid's first. */
  bones: { joint: number; name: string; isHumanoid: boolean }[];
}

export interface Rigger {
  set(changes: Partial<RiggerSettings>): void;
  /** The bone whose joint a press there would grab. */
  pick(at: Place, reach: number): string | null;
  /** The brush's radius in the picture; 0 where there is no skin. */
  brushSize(at: Place): number;
  /** Chooses the bone that moves the skin there most. */
  pickBone(at: Place): boolean;

  /** False when there is nothing there to drag or to paint. */
  press(at: Place, reach: number): boolean;
  move(at: Place): void;
  /** With `keep`, the gesture goes into the recipe. */
  lift(keep: boolean): void;
  /** Moves the chosen joint by steps to the right, upwards and towards the camera. */
  nudge(steps: [number, number, number]): void;
  /** Takes out every moved joint, or every stroke. */
  clear(tool: Tool): void;
}
