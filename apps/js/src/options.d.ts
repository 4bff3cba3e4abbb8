// The build replaces this file with one that has every option, made from the library's own table.
import type { Input } from './index.js';

type Options = Record<string, boolean | number | string | Input | readonly (number | string)[] | undefined>;

export type LoadOptions = Options;
export type ClipOptions = Options;
export type RigOptions = Options;
export type RetargetOptions = Options;
export type BakeOptions = Options;
export type PackageOptions = Options;
