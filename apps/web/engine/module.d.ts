// What Emscripten makes of the C files in this folder. Pointers are numbers.
declare module 'marionette-engine' {
  export interface Exports {
    HEAPU8: Uint8Array<ArrayBuffer>;
    _malloc(size: number): number;
    _free(pointer: number): void;

    // commands.c
    _engine_ask(request: number): number;

    // picture.c
    _engine_open_picture(): number;
    _engine_close_picture(): void;
    _engine_advance(seconds: number): void;
    _engine_draw(width: number, height: number, scale: number, draft: number): number;

    // tasks.c
    _engine_next_task(): number;
    _engine_task_is_cancelled(task: number): number;
    _engine_task_is_stale(task: number): number;
    _engine_task_files(task: number): number;
    _engine_pack_files(task: number): void;
    _engine_pack_order(task: number): void;
    _engine_finish_task(task: number): void;
    _engine_take_files(): number;
    _engine_run_order(withFiles: number): number;
    _engine_order_went_well(): number;
    _engine_pack_outcome(): void;
  }

  export default function create(settings: {
    instantiateWasm(
      imports: WebAssembly.Imports,
      receive: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
    ): object;
    locateFile(name: string): string;
    host: object;
    canvas?: HTMLCanvasElement;
  }): Promise<Exports>;
}
