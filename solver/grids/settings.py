"""Validates a grid's rewards, jumps, slip and wind, and parses them exactly."""

from dataclasses import dataclass
from typing import Any

from solver.diagnostics import ModelError, make_diagnostic, quote_text
from solver.document.numbers import format_number
from solver.document.reader import DocumentReader
from solver.document.schema import Document, Grid
from solver.grids.grid_map import Cell, GridMap

DEFAULT_REWARDS = {"step": 0, "goal": 1, "pit": -1, "penalty": -1, "target": 1, "cliff": -100}
MAX_WIND = 20


@dataclass(frozen=True)
class GridSettings:
    """A grid's parameters. Numbers are document literals; `rewards` has the cell-specific ones."""

    step: str
    bump: str | None
    rewards: dict[Cell, str]
    jumps: dict[Cell, tuple[Cell, str]]
    slip: str
    slips_anywhere: bool
    wind: list[int]
    has_king_moves: bool
    stay: bool
    goals_pay_on_entry: bool


def read_settings(document: Document, grid: Grid, grid_map: GridMap) -> GridSettings:
    """Parse `grid` with the parameters of `document`, or raise ModelError with all problems."""
    reader = _SettingsReader({**document, "grid": grid, "states": [], "transitions": []}, grid_map)
    reward_literals: dict[str, Any] = {**DEFAULT_REWARDS, **grid.get("rewards", {})}
    rewards_by_kind = {
        kind: reader.read_literal(reward, "rewards", kind)
        for kind, reward in reward_literals.items()
    }
    rewards = {
        cell: rewards_by_kind[kind]
        for cell, kind in grid_map.kinds.items()
        if kind in rewards_by_kind
    }
    settings = GridSettings(
        step=rewards_by_kind["step"],
        bump=rewards_by_kind.get("bump"),
        rewards=rewards | reader.read_cell_rewards(grid),
        jumps=reader.read_jumps(grid, rewards_by_kind["step"]),
        slip=reader.read_slip(grid),
        slips_anywhere=grid.get("slip_to") == "any",
        wind=reader.read_wind(grid),
        has_king_moves=grid.get("moves") == "king",
        stay=grid.get("stay", False),
        goals_pay_on_entry=grid.get("goals_pay", "on_entry") == "on_entry",
    )
    if grid_map.find_cells_of_kind("cliff") and not grid_map.find_cells_of_kind("start"):
        reader.add_problem("A cliff leads back to the start, so the grid needs a start.", "map")
    if reader.problems:
        raise ModelError(reader.problems)
    return settings


class _SettingsReader:
    """Records each problem and continues, so that all are reported."""

    def __init__(self, document: Document, grid_map: GridMap) -> None:
        self.grid_map = grid_map
        self._reader = DocumentReader(document)
        self._reader.check_parameters()
        self.problems = self._reader.problems

    def add_problem(self, message: str, *path: str) -> None:
        self.problems.append(make_diagnostic("bad-grid", message, path=["grid", *path]))

    def read_literal(self, literal: float | str, *path: str) -> str:
        """Return a constant in its canonical form, and any other expression as it is written.

        The generated transitions thus do not depend on the values of the parameters.
        """
        problem_count = len(self.problems)
        number = self._reader.read_number(literal, "grid", *path)
        for problem in self.problems[problem_count:]:
            if problem["code"] != "unknown-name":
                problem["code"] = "bad-grid"
        is_constant = number.is_exact and not number.is_parametric
        return format_number(number.value) if is_constant else str(literal)

    def read_cell(
        self, address: str, description: str, forbidden_kinds: tuple[str, ...], *path: str
    ) -> Cell | None:
        cell = self.grid_map.find_cell(address)
        if cell is None:
            last_cell = max(self.grid_map.kinds)
            range_hint = f"The cells go from r1c1 to r{last_cell.row}c{last_cell.column}."
            self.add_problem(
                f"{description} {quote_text(address)}, which is not on the grid. {range_hint}",
                *path,
            )
        elif (kind := self.grid_map.kinds[cell]) in forbidden_kinds:
            self.add_problem(f"{description} {address}, which is a {kind}.", *path)
        return cell

    def read_slip(self, grid: Grid) -> str:
        literal = grid.get("slip", 0)
        text = self.read_literal(literal, "slip")
        if not 0 <= (slip := self._reader.read_number(text).value) <= 1:
            slip_text = self._reader.scope.describe_value(literal, slip)
            self.add_problem(
                f"The grid's slip is {slip_text}, but must be between 0 and 1.", "slip"
            )
        return text

    def read_wind(self, grid: Grid) -> list[int]:
        width = len(grid["map"][0])
        if len(wind := grid.get("wind", [0] * width)) != width:
            message = f"The grid has {width} columns, but its wind has {len(wind)} numbers."
            self.add_problem(message, "wind")
        elif max(map(abs, wind)) > MAX_WIND:
            self.add_problem(f"The grid's wind must be within ±{MAX_WIND} cells.", "wind")
        return wind

    def read_cell_rewards(self, grid: Grid) -> dict[Cell, str]:
        rewards = {}
        for address, literal in grid.get("cell_rewards", {}).items():
            path = ("cell_rewards", address)
            reward = self.read_literal(literal, *path)
            if cell := self.read_cell(address, "There is a reward for", ("wall",), *path):
                rewards[cell] = reward
        return rewards

    def read_jumps(self, grid: Grid, step: str) -> dict[Cell, tuple[Cell, str]]:
        jumps = {}
        for address, jump in grid.get("jumps", {}).items():
            path = ("jumps", address)
            source = self.read_cell(
                address, "A jump starts at", ("wall", "cliff", "goal", "pit"), *path
            )
            target = self.read_cell(jump["to"], "A jump lands on", ("wall", "cliff"), *path, "to")
            reward = self.read_literal(jump.get("reward", step), *path, "reward")
            if source and target:
                jumps[source] = (target, reward)
        return jumps
