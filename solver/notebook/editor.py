"""The handle of a model that is open in the editor."""

from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape
from typing import Generic, TypeVar

from solver.document.schema import Document
from solver.notebook.editor_server import EditorServer

# The Model class belongs to a higher layer.
ModelType = TypeVar("ModelType")


@dataclass(frozen=True)
class Editor(Generic[ModelType]):
    """A model that is open in the editor at `url`, until this Python process exits."""

    url: str
    server: EditorServer = field(repr=False)
    diagram_id: str = field(repr=False)
    build_model: Callable[[Document], ModelType] = field(repr=False)

    def current_model(self) -> ModelType:
        """Return the model with the edits made so far.

        Raises:
            ModelError: The edited document is not a valid model.
        """
        return self.build_model(self.server.fetch_document(self.diagram_id))

    def _repr_html_(self) -> str:
        return f'<a href="{escape(self.url)}" target="_blank">Open the model in MDPboard</a>'
