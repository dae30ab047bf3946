"""Paraphrases each line of standard input, through the C ABI and ctypes alone.

echo "Where is my card?" | python3 paraphrase.py target/release/libreask.so models/en.reask
"""

import argparse
import os
import sys
from contextlib import ExitStack
from ctypes import CDLL, POINTER, byref, c_char_p, c_float, c_int32, c_size_t, c_void_p, string_at

OUT = POINTER(c_void_p)

# Undeclared, ctypes would cut every pointer down to an int.
SIGNATURES: dict[str, tuple[type | None, list[type]]] = {
    "reask_last_error": (c_char_p, []),
    "reask_model_open_path": (c_int32, [c_char_p, OUT]),
    "reask_model_free": (None, [c_void_p]),
    "reask_context_new": (c_int32, [c_void_p, OUT]),
    "reask_context_free": (None, [c_void_p]),
    "reask_paraphrase": (c_int32, [c_void_p, c_char_p, c_size_t, c_void_p, OUT]),
    "reask_result_count": (c_size_t, [c_void_p]),
    "reask_result_output": (c_void_p, [c_void_p, c_size_t]),
    "reask_output_text": (c_void_p, [c_void_p, POINTER(c_size_t)]),
    "reask_output_score": (c_float, [c_void_p]),
}


class ReaskError(Exception):
    """A call into the library failed."""


def load(path: str) -> CDLL:
    library = CDLL(path)
    for name, (returns, arguments) in SIGNATURES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = returns, arguments
    return library


def check(library: CDLL, status: int) -> None:
    if status != 0:
        raise ReaskError(library.reask_last_error().decode())


def paraphrase(library: CDLL, context: c_void_p, text: bytes) -> list[tuple[float, str]]:
    """Copies the outputs, which last only until the context's next request."""
    result, length, outputs = c_void_p(), c_size_t(), []
    check(library, library.reask_paraphrase(context, text, len(text), None, byref(result)))
    for index in range(library.reask_result_count(result)):
        output = library.reask_result_output(result, index)
        start = library.reask_output_text(output, byref(length))
        wording = string_at(start, length.value).decode()
        outputs.append((library.reask_output_score(output), wording))
    return outputs


def run(library: CDLL, model_path: str) -> None:
    model, context = c_void_p(), c_void_p()
    with ExitStack() as cleanup:
        check(library, library.reask_model_open_path(os.fsencode(model_path), byref(model)))
        cleanup.callback(library.reask_model_free, model)
        check(library, library.reask_context_new(model, byref(context)))
        cleanup.callback(library.reask_context_free, context)
        for number, line in enumerate(sys.stdin.buffer, 1):
            try:
                for score, wording in paraphrase(library, context, line.strip()):
                    print(f"{score:.2f} {wording}")
            except ReaskError as error:
                print(f"line {number}: {error}", file=sys.stderr)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Paraphrases each line of standard input.")
    parser.add_argument("library", help="the path of libreask.so")
    parser.add_argument("model", help="the path of a model file")
    options = parser.parse_args()
    try:
        run(load(options.library), options.model)
    except (OSError, ReaskError) as error:
        sys.exit(str(error))
