"""Spares LLVM the work that Numba would have it repeat, which a new user would wait for.

Numba optimises each function three times and makes machine code of it, and then does so again within every
function above it. Here a kernel is optimised once, when all that it calls has been linked in.
"""

from typing import Any, ClassVar

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _OptimisedOnce(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        made = self._codegen._module_pass_manager()
        passes, *builder = made if isinstance(made, tuple) else (made,)  # Numba 0.61 has no builder.
        passes.run(self._final_module, *builder)


class _ForLinkingOnly(_OptimisedOnce):
    def _optimize_final_module(self) -> None:
        """Set the code aside for its callers, and leave none for the code generator."""
        self._finalized = True
        self._shared_module = self._get_module_for_linking().clone()
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"


class KernelCompiler(Compiler):
    """Numba's usual pipeline, into a library of ours."""

    library: ClassVar[type] = _OptimisedOnce

    def __init__(self, typing_context: Any, target_context: Any, _: Any, *rest: Any) -> None:
        library = self.library(target_context.codegen(), "kernel")
        library.enable_object_caching()
        super().__init__(typing_context, target_context, library, *rest)


class SubroutineCompiler(KernelCompiler):
    """The same, for code that is only ever linked into kernels."""

    library = _ForLinkingOnly
