target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
