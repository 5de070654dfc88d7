"""Compiling inner loops with numba, once for each installation.

Importing this module loads numba, which takes a third of a second. Import it only where a loop is compiled.

A function that Python calls is a *loop*, and one that compiled code calls is a *part*. Left to itself, numba
makes each part a whole program, and again for every constant that it is given, which doubles the wait.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any, TypeVar, cast

from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher

from sim.support import first_start
from sim.support.loop_cache import LoopCache

F = TypeVar("F", bound=Callable[..., object])

_OPTIONS = {
    "nopython": True,
    "nogil": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "no_rewrites": True,
}


def compiled(function: F) -> F:
    """Compile on first use, and keep the result beside the source or else in the user's cache folder.

    The function releases the GIL, and divides by zero as numpy does.
    """
    return cast(F, _Loop(function, fastmath=False))


def compiled_fastmath(function: F) -> F:
    """Like `compiled`, but sums may be reordered, and no value may be NaN or infinite."""
    return cast(F, _Loop(function, fastmath=True))


class _Loop(CPUDispatcher):  # type: ignore[misc]
    def __init__(self, function: Callable[..., object], fastmath: bool) -> None:
        options = _OPTIONS | {"fastmath": fastmath}
        super().__init__(function, targetoptions=options)
        if fastmath:  # the rasteriser is a tenth slower unless its parts are optimised by themselves first
            self._part = _Part(function, targetoptions=options | {"no_cpython_wrapper": True})
        else:
            self._part = _Part(function, targetoptions=options, pipeline_class=_PartCompiler)
        self._kept: LoopCache | None = None
        with suppress(RuntimeError, OSError):  # no folder can be written
            self._cache = self._kept = LoopCache(function)

    @property
    def _numba_type_(self) -> Any:
        """What compiled code sees under this name."""
        return self._part._numba_type_

    def compile(self, signature: Any) -> Any:
        kept = self._kept
        if kept is None:
            first_start.cannot_keep("no folder for them can be written")
        elif kept.holds(signature, self.targetctx):
            return super().compile(signature)
        else:
            first_start.start_helpers()
        with first_start.announced(), kept.lock() if kept else nullcontext(), _no_collecting():
            return super().compile(signature)


@contextmanager
def _no_collecting() -> Iterator[None]:
    """Looking for cycles among the compiler's millions of small objects would take a tenth of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class _Part(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        return super().get_call_template([types.unliteral(one) for one in arguments], keywords)


class _PartCompiler(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        # As an option of `_Part`, this would make numba compile `min`, `np.empty` and their like twice.
        self.state.flags.no_cpython_wrapper = True
        self.state.library = _PartCode(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        return super().define_pipelines()


class _PartCode(JITCodeLibrary):  # type: ignore[misc]
    """It is optimised, and turned into machine code, only within each loop that calls it."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_specific(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # this sets the callers' copy aside
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"
        super()._finalize_specific()
