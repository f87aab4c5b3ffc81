"""The Model: a validated Markov decision process with named states and actions."""

import webbrowser
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.util import find_spec
from os import PathLike
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, ClassVar

import networkx as nx
import numpy as np
from numpy.typing import ArrayLike

from solver.diagnostics import Diagnostic
from solver.document.overrides import ParameterValue, override_parameters
from solver.document.schema import VERSION
from solver.document.validation import validate_document
from solver.model.dense_arrays import build_dense_arrays
from solver.model.garbage_collection import pause_garbage_collection
from solver.model.named_mdp import NamedMDP, Objective
from solver.model.source_cache import build_source
from solver.model.sources.array_policy import read_policy_weights
from solver.model.sources.array_source import ArraySource
from solver.model.sources.environment import convert_environment_to_document
from solver.model.sources.graph_source import GraphSource
from solver.model.sources.labels import read_labelled_matrices, read_labelled_rows
from solver.model.sources.pair_validation import validate_pairs
from solver.model.sources.pairs import StateActionPairs, make_shape_error
from solver.model.sources.state_graph import build_state_graph, convert_graph_to_document
from solver.model.sparse_matrix import Floats
from solver.model.tables import build_model_table
from solver.notebook.editor import Editor
from solver.notebook.editor_server import get_editor_server
from solver.notebook.tables import MAX_HTML_ROWS, render_html

if TYPE_CHECKING:
    from solver.model.gymnasium_env import ModelEnv

# An action, or weights by action, for each state. A model built from arrays also accepts arrays.
PolicyInput = Mapping[str, str | Mapping[str, float | str]] | ArrayLike


@dataclass(frozen=True, eq=False, repr=False)
class Model(NamedMDP):
    """A validated Markov decision process (S, A, P, R, γ), with a policy π.

    Build one with a `from_*` method or `solver.load`. It is immutable. `NamedMDP` has its
    attributes.
    """

    # True if a value of ∞ means that a run can miss the targets of a reachability question.
    has_targets: ClassVar[bool] = False

    @classmethod
    def from_document(cls, document: Any) -> "Model":
        """Validate `document`, parsed JSON as docs/document.md specifies, and build its model.

        Raises:
            ModelError: The document is invalid. `problems` lists every cause.
        """
        with pause_garbage_collection():
            source = build_source(document)
        return cls(
            source, source.document.get("objective", "max"), source.document.get("title", "")
        )

    @classmethod
    def from_rules(
        cls,
        rules: str,
        discount: float | str,
        *,
        parameters: Mapping[str, ParameterValue] | None = None,
        objective: Objective = "max",
    ) -> "Model":
        """Generate a model from its dynamics s′ = f(s, a, ε), as docs/rules.md specifies.

        Args:
            rules: The text of the rules.
            discount: γ, in [0, 1].
            parameters: The value of each parameter that the rules use.
            objective: "max" or "min".

        Raises:
            ModelError: The rules are invalid. Each of `problems` has the `span` of its cause.

        >>> Model.from_rules("state x in 0..n", 0.9, parameters={"n": 2}).states
        ('x=0', 'x=1', 'x=2')
        """
        settings = {"discount": discount, "objective": objective, "rules": rules}
        empty_document = {"format": "mdp", "version": VERSION, "states": [], "transitions": []}
        document = validate_document(empty_document | settings)
        return cls.from_document(override_parameters(document, parameters or {}))

    @classmethod
    def from_arrays(
        cls, P: Any, R: Any, discount: float, *, objective: Objective = "max"
    ) -> "Model":
        """Build a model in floats from a transition matrix per action. The arrays are copied.

        An action is unavailable where its row is all zeros, or its R(s,a) is -inf (inf for
        costs). A state without an available action is terminal. pandas objects are aligned by
        their labels, which name the states and actions.

        Args:
            P: P[a][s,s'], dense or sparse, or a single matrix for a Markov reward process.
                A mapping from action name to matrix is also accepted.
            R: Rewards as R[s], R[s,a] or R[a][s,s'].
            discount: γ, in [0, 1].
            objective: "max" or "min".

        Raises:
            ModelError: The shapes disagree, a row is not a distribution, or a number is invalid.

        >>> Model.from_arrays([[[1, 0], [0, 1]], [[0, 1], [0, 0]]], [[1, 5], [0, 0]], 0.9)
        <Model: 2 states, 3 actions, γ = 0.9>
        """
        return cls._from_state_action_pairs(read_labelled_matrices(P, R), discount, objective)

    @classmethod
    def from_pairs(
        cls,
        P: Any,
        R: ArrayLike,
        discount: float,
        *,
        states: ArrayLike,
        actions: ArrayLike | None = None,
        objective: Objective = "max",
    ) -> "Model":
        """Build a model in floats from one row per state-action pair, in any order.

        Args:
            P: A dense or sparse matrix whose rows are p(·|s,a).
            R: The reward of each row.
            discount: γ, in [0, 1].
            states: The state index of each row.
            actions: The action index of each row. By default each state's rows count from 0.
            objective: "max" or "min".

        Raises:
            ModelError: As for `from_arrays`, or a state-action pair has two rows.
        """
        return cls._from_state_action_pairs(
            read_labelled_rows(P, R, states, actions), discount, objective
        )

    @classmethod
    def from_gymnasium(cls, env: Any, discount: float | str) -> "Model":
        """Build a model with γ = `discount` from the transition table `env.unwrapped.P`.

        A terminal state "end" is appended if an episode can terminate in a non-terminal state.
        An environment from `to_gymnasium` gets back its names, costs, actions and policy.

        Raises:
            ModelError: `env` is not tabular, behaves differently from its table, or its table is
                not a valid model.
        """
        return cls.from_document(convert_environment_to_document(env, discount))

    @classmethod
    def from_networkx(cls, graph: "nx.Graph[Any]", discount: float | str | None = None) -> "Model":
        """Build a model from a graph whose nodes are states and whose edges are transitions.

        Args:
            graph: Its attributes are named as the keys of a document.
            discount: γ. It overrides the graph's `discount` attribute.

        Raises:
            ModelError: `graph` is not a networkx graph, or is not a valid model.
        """
        if not isinstance(graph, nx.Graph):
            raise make_shape_error(
                f"The graph must be one of networkx's, not {type(graph).__name__}."
            )
        return cls.from_document(convert_graph_to_document(graph, discount))

    @classmethod
    def _from_state_action_pairs(
        cls, pairs: StateActionPairs, discount: float, objective: Objective
    ) -> "Model":
        if objective not in ("max", "min"):
            raise make_shape_error(f"The objective must be 'max' or 'min', not {objective!r}.")
        pairs, discount, notes = validate_pairs(pairs, 1 if objective == "max" else -1, discount)
        return cls(ArraySource(pairs, discount, objective, notes), objective)

    def to_networkx(self) -> "nx.MultiDiGraph[str]":
        """Return the graph that `from_networkx` takes, with an edge for each transition."""
        return build_state_graph(self.graph)

    def to_arrays(self) -> tuple[Floats, Floats]:
        """Return the dense (P[a, s, s'], R[s, a]) that `from_arrays` takes.

        The axes follow `action_names` and `states`. R is the expected reward, including R(s), or
        the expected cost. Where a state lacks an action, the row of P is 0 and R is -inf (inf for
        costs), so that it is never best. A terminal's rows of P are 0, and its R is its reward.

        Raises:
            ModelError: P would exceed the limit on matrix entries.
        """
        return build_dense_arrays(self)

    def to_gymnasium(self) -> "ModelEnv":
        """Return a Gymnasium environment whose discounted returns have this model's values.

        Observations index `states`, and actions index `action_names`. Costs are negated, because
        agents maximise. `ModelEnv` describes terminals and unavailable actions.

        Raises:
            ImportError: Gymnasium is not installed.
        """
        if find_spec("gymnasium") is None:
            raise ImportError("to_gymnasium() needs Gymnasium. Run: pip install gymnasium")
        from solver.model.gymnasium_env import create_environment

        return create_environment(self)

    def save(self, path: str | PathLike[str]) -> list[Diagnostic]:
        """Write the model to `path`, in the format of its extension. An existing file is replaced.

        Args:
            path: A name that ends in .json, .csv, .tsv, .npz, .dot, .mdp, .prism or .py.

        Returns:
            Notes on what the format cannot hold. JSON holds everything.

        Raises:
            ModelError: No writable format has that extension, or the model is too large for it.
            OSError: The file cannot be written.
        """
        # The formats are a higher layer, so they are resolved by name, as generators are.
        notes: list[Diagnostic] = resolve_name("solver.formats.files.save_model")(self, path)
        return notes

    def edit(self, *, browser: bool = True) -> Editor["Model"]:
        """Open a copy of the model in the editor, which runs until this Python process exits.

        Args:
            browser: Whether to open the returned editor's `url` in a web browser.
        """
        server = get_editor_server()
        diagram_id, url = server.create_diagram(self.document)
        if browser:
            webbrowser.open(url)
        return Editor(url, server, diagram_id, Model.from_document)

    @cached_property
    def in_fractions(self) -> "Model":
        """The model in exact fractions. Each float is read as it prints: 0.1 is 1/10.

        Pass what is computed from it through `round_if_irrational` before returning it to a user.
        """
        if self.mdp.exact:
            return self
        return replace(self, source=GraphSource(self.graph, force_fractions=True))

    def with_parameters(self, /, **values: ParameterValue) -> "Model":
        """Return a copy of the model with new parameter `values`. Derived parameters follow.

        Args:
            values: By name, a number, or text such as "1/2". It may lie outside the slider's range.

        Raises:
            ModelError: A name is not a parameter, or a value makes the model invalid.
        """
        return Model.from_document(override_parameters(self.document, values)) if values else self

    def __repr__(self) -> str:
        mdp = self.mdp
        size = f"{mdp.state_count:,} states, {np.count_nonzero(~mdp.terminal_rows):,} actions"
        return f"<Model{f' {self.title!r}' * bool(self.title)}: {size}, γ = {self.discount:g}>"

    def _repr_html_(self) -> str:
        table = build_model_table(self.source, self.title, self.sign, MAX_HTML_ROWS)
        return render_html(table, self.notes)

    def with_policy(self, policy: PolicyInput) -> "Model":
        """Return a copy of the model with `policy`, as `evaluate` takes it, or raise ModelError."""
        if type(self.source) is ArraySource:
            pair_weights, notes = read_policy_weights(self.source.pairs, policy)
            notes[:0] = (note for note in self.notes if note["path"] != ["policy"])
            return replace(self, source=replace(self.source, policy=pair_weights, notes=notes))
        if not isinstance(policy, Mapping):
            raise make_shape_error("This model's states have names, so give its policy by name.")
        weights = {
            state: dict(choice) if isinstance(choice, Mapping) else {str(choice): 1}
            for state, choice in policy.items()
        }
        return Model.from_document({**self.document, "policy": weights})
