"""Errors in the syntax or structure of a file. Those of a text file have a line number."""

from solver.diagnostics import Diagnostic, ModelError, make_diagnostic

MAX_ERRORS = 50


def make_file_error(message: str) -> ModelError:
    return ModelError([make_diagnostic("bad-file", message)])


def make_syntax_error(line_number: int, message: str) -> Diagnostic:
    return make_diagnostic("bad-file", f"Line {line_number}: {message}")


class SyntaxErrorCollector(list[Diagnostic]):
    """Collects errors, so that a parser can continue and report up to MAX_ERRORS together."""

    def add(self, line_number: int, message: str) -> None:
        self.append(make_syntax_error(line_number, message))
        if len(self) >= MAX_ERRORS:
            raise ModelError(
                [*self, make_diagnostic("unchecked", "The later lines were not checked.")]
            )

    def raise_if_any(self) -> None:
        if self:
            raise ModelError(self)
