// What Emscripten makes of the C code. The build puts the real thing in this file's place.

/** The functions that host.h calls. Each takes numbers and addresses, which arrive signed. */
export type Host = Record<string, (...values: number[]) => number | void>;

export interface Module {
  host: Host;
  /** Replaced whenever the memory grows. */
  HEAPU8: Uint8Array<ArrayBuffer>;
  callMain(words: string[]): number;
  _malloc(size: number): number;
  _free(address: number): void;
  _api_tables(): number;
  _api_begin(): number;
  _api_add_file(path: number, data: number, size: number): number;
  _api_add_input(path: number): number;
  _api_set(name: number, text: number, clip: number): number;
  _api_load_recipe(path: number): number;
  _api_choose_rigging(): number;
  _api_rig(path: number, name: number): number;
  _api_inspect(path: number): number;
  _api_run(output: number, prefix: number): number;
}

export default function createModule(settings: {
  host: Host;
  instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): void;
  printErr(line: string): void;
}): Promise<Module>;
