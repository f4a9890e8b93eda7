"""Runs a fixture that was built for WASI: wasi-run.py FIXTURE OBSERVATION-FILE [NAME=VALUE]..."""

import os
import sys

import wasmtime


def main() -> int:
    system = wasmtime.WasiConfig()
    system.argv = sys.argv[1:]
    system.inherit_env()
    system.inherit_stdout()
    system.inherit_stderr()
    # The fixture's working folder and its input lie beside its observations. A reproducer has none of them.
    if len(sys.argv) > 2:
        folder = os.path.dirname(sys.argv[2])
        system.preopen_dir(folder, folder)

    engine = wasmtime.Engine()
    store = wasmtime.Store(engine)
    store.set_wasi(system)
    linker = wasmtime.Linker(engine)
    linker.define_wasi()
    start = linker.instantiate(store, wasmtime.Module.from_file(engine, sys.argv[1])).exports(store)["_start"]
    assert isinstance(start, wasmtime.Func)
    try:
        start(store)
    except wasmtime.ExitTrap as ending:
        return ending.code
    return 0


if __name__ == "__main__":
    sys.exit(main())
