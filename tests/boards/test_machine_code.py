"""Machine code that is right whoever compiles it. tests/matrix tries every compiler and core."""

import functools
import shutil
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

from tests.matrix import twins
from tests.matrix.constructs import risky_constructs
from tests.runtimes import ROOT, compiled, device_files, march, program, run
from tinyml.host.bundle.compiler import find_compiler

MEASURES = "tinyml/ops/viper/measures.py"


@pytest.fixture
def compiler():
    return find_compiler(program("mpy-cross"))


def faults(compiler, runtime, sources, only=None):
    def run_there(script, folder, library):
        return run(runtime, script, folder, 1024, library)

    return twins.faults(run_there, sources, compiler.compile(sources, march(runtime)), only)


@pytest.mark.parametrize("runtime", ["micropython", "single", "chip"])
def test_each_twin_gives_its_references_results(runtime, compiler):
    if not march(runtime):
        pytest.skip("MicroPython has no machine code for this processor")
    assert faults(compiler, runtime, twins.machine_code(march(runtime))) == []


def test_a_twin_that_is_wrong_fails(compiler):
    sources = twins.machine_code("x86")
    sources[MEASURES] = sources[MEASURES].replace(b"if rest > root", b"if rest >= root")
    [fault] = faults(compiler, "single", sources, ["measures"])
    assert fault.startswith("measures: result")


def test_a_function_that_no_check_calls_fails(compiler):
    sources = twins.machine_code("x86")
    sources[MEASURES] += b"@micropython.viper\ndef new() -> int:\n    return 0\n"
    found = faults(compiler, "single", sources, ["measures"])
    assert found == ["no check calls tinyml.ops.viper.measures.new"]


def test_a_twin_with_no_check_fails(compiler):
    [fault] = faults(compiler, "single", {"tinyml/ops/viper/new.py": b""})
    assert "needs tests/matrix/checks/new.py" in fault


def test_no_loop_does_what_a_released_compiler_gets_wrong():
    for name, source in twins.machine_code("xtensa").items():
        assert risky_constructs(source) == [], name


@pytest.mark.parametrize(
    "arguments, body, risky",
    [
        ("p: ptr16, i: int", "return p[i]", True),
        ("p: ptr32, n: int, i: int", "p[int(i)] = 1", True),
        ("p: ptr32", "q = p\n    for i in range(3): q[i] += 1", True),
        ("p: object, i: int", "return ptr16(p)[i]", True),
        ("p: ptr8", "p[1] = 5", True),
        ("p: object", "q = ptr32(p)\n    q[2 * LAST] = 5", True),
        ("p: ptr16, i: int", "return p[0 + i] + p[1]", False),
        ("p: ptr8, i: int", "p[0] = p[i]", False),
        ("p: ptr32, m: int, n: int, i: int", "p[i] = 1", False),
        ("p: object, i: int", "p[1] = p[i]", False),
    ],
)
def test_the_scan_knows_the_constructs(arguments, body, risky):
    assert bool(risky_constructs(f"@micropython.viper\ndef f({arguments}):\n    {body}")) == risky


def test_machine_code_stands_only_where_the_matrix_looks():
    for path in map(ROOT.joinpath, device_files()):
        text = path.read_text()
        assert ("@micropython.viper" in text) <= (path.parent.name == "viper"), path
        assert ("@micropython.asm_thumb" in text) <= (path.parent.name == "thumb"), path


@pytest.mark.parametrize("arch", ["armv6m", "armv7emsp", "xtensawin", "rv32imc"])
def test_the_machine_code_compiles_for_each_chip(arch, compiler):
    sources = twins.machine_code(arch)
    for source, content in zip(sources.values(), compiler.compile(sources, arch).values()):
        names_a_chip = content[2] >> 2 > 0
        assert names_a_chip == (b"@micropython." in source)


def test_a_compiler_of_another_mpy_version_is_refused(compiler):
    sources = {"a.py": b"x = 1"}
    with pytest.raises(ValueError, match=r"version 6\.3, but the board loads 6\.2.*cross==1\.22"):
        compiler.compile(sources, "armv6m", (6, 2))
    assert list(compiler.compile(sources, None, (6, 2))) == ["a.mpy"]  # bytecode suits any 6
    with pytest.raises(ValueError, match=r"mpy-cross 1\.18 writes .*cross==1\.29"):
        replace(compiler, release="1.18", mpy_version=(5, 0)).compile(sources, None, (6, 3))


def test_an_old_xtensa_is_refused_machine_code(compiler):
    with pytest.raises(ValueError, match=r"use 1\.20 or newer"):
        replace(compiler, mpy_version=(6, 0)).compile({}, "xtensawin")


@pytest.mark.parametrize(
    "board, minor, allowed", [("esp32", 19, False), ("esp32", 20, True), ("rp2", 19, True)]
)
def test_an_old_xtensa_does_not_compile_the_loops_itself(board, minor, allowed, monkeypatch):
    source = compile((ROOT / "tinyml/core/platform.py").read_text(), "platform.py", "exec")
    implementation, names = SimpleNamespace(name="micropython", version=(1, minor, 1)), {}
    with monkeypatch.context() as patch:
        patch.setitem(
            sys.modules, "sys", SimpleNamespace(implementation=implementation, platform=board)
        )
        exec(source, names)
    assert names["MACHINE_CODE"] == allowed


def test_a_failure_to_compile_names_its_cause(compiler):
    with pytest.raises(ValueError, match="is --march pico one that it knows"):
        compiler.compile({"a.py": b"x = 1"}, "pico")
    with pytest.raises(ValueError, match=r"failed on a\.py: .*SyntaxError"):
        compiler.compile({"a.py": b"x ="}, "armv6m")


CHOOSE = """
from tinyml.ops.twins import fastest
print([fastest(name).__name__ for name in ("measures", "samples", "measures")])
"""
REFERENCES = "['tinyml.ops.measures', 'tinyml.ops.samples', 'tinyml.ops.measures']"


def test_another_chips_machine_code_is_said_aloud_once(compiler, tmp_path):
    library = shutil.copytree(compiled(None), tmp_path / "lib")
    choose = functools.partial(run, "single", CHOOSE, tmp_path, path=library)
    assert choose().splitlines() == [REFERENCES]  # none was asked for

    (library / "tinyml/ops/viper").mkdir()
    for name, content in compiler.compile(twins.machine_code("xtensawin"), "xtensawin").items():
        (library / name).write_bytes(content)
    warning, chosen = choose().splitlines()
    assert "incompatible .mpy arch" in warning and "--march" in warning
    assert chosen == REFERENCES
