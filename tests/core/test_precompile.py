import subprocess
import sys

SCRIPT = """
import importlib, pathlib, vicon_core
from vicon_core.compiled.cache import KernelCache
from vicon_core.precompile import compile_everything, compile_in_background

compile_everything()
assert compile_in_background() is None
root = pathlib.Path(vicon_core.__file__).parent
for file in root.rglob("*kernels.py"):
    module = importlib.import_module(".".join(file.relative_to(root.parent).with_suffix("").parts))
    for name, value in vars(module).items():
        if isinstance(getattr(value, "_cache", None), KernelCache):
            print(name, len(value.signatures))
"""


def test_every_kernel_that_python_calls_is_compiled_ahead():
    lines = subprocess.check_output([sys.executable, "-c", SCRIPT], text=True).splitlines()
    assert len(lines) > 15
    assert {line.split()[0] for line in lines if line.endswith(" 0")} <= CALLED_ONLY_BY_OTHER_KERNELS


CALLED_ONLY_BY_OTHER_KERNELS = {"paint_four"}
