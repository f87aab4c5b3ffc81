"""A state order in which one Gauss-Seidel sweep propagates values far.

Strongly connected components are in reverse topological order. Within one, states are ordered
by distance from its exits, or from its highest reward if it has no exit.
"""

import numpy as np
from numpy.typing import NDArray

from solver.numerics.compiled.caching import compiled
from solver.numerics.compiled.packed_mdp import PackedMDP, UnsignedIndices, gather_elements

SENTINEL = np.iinfo(np.uint32).max


@compiled
def order_states(mdp: PackedMDP) -> tuple[UnsignedIndices, UnsignedIndices]:
    """Return the states in sweep order, and the offsets of the components in that order."""
    edge_offsets = gather_elements(mdp.starts, mdp.first_row)
    members, bounds, labels = _find_strong_components(edge_offsets, mdp.columns)
    exits, first_source, sources = _build_predecessor_lists(edge_offsets, mdp.columns, labels)
    order, queued = np.empty(len(members), np.uint32), exits.copy()
    for component in range(len(bounds) - 1):
        start, end = bounds[component], bounds[component + 1]
        head = tail = np.int64(start)
        for index in range(start, end):
            if exits[members[index]]:
                order[tail] = members[index]
                tail += 1
        if tail == head:
            order[tail] = _find_max_reward_state(mdp, members[start:end])
            queued[order[tail]] = True
            tail += 1
        while tail < end:
            state = order[head]
            head += 1
            for index in range(first_source[state], first_source[state + 1]):
                if not queued[sources[index]]:
                    queued[sources[index]], order[tail] = True, sources[index]
                    tail += 1
    return order, bounds


@compiled
def order_states_by_policy(block: PackedMDP, policy: UnsignedIndices) -> UnsignedIndices:
    """Order the states by the transitions of `policy` alone.

    An unused restart action would otherwise put all states at a short distance.
    """
    state_count = len(policy)
    starts, columns = np.zeros(state_count + 1, np.uint32), np.empty(len(block.columns), np.uint32)
    count = 0
    for state, row in enumerate(policy):
        for index in range(block.starts[row], block.starts[row + np.uint64(1)]):
            columns[count] = block.columns[index]
            count += block.entries[index] > 0
        starts[state + 1] = count
    first_row = np.arange(state_count + 1, dtype=np.uint32)
    rewards = gather_elements(block.rewards, policy)
    chain = PackedMDP(first_row, starts, columns[:count], block.entries, rewards, 1.0, 0, False)
    return order_states(chain)[0]


@compiled
def is_better_order(order: UnsignedIndices, block: PackedMDP, policy: UnsignedIndices) -> bool:
    """Return True if `order` halves the total probability of transitions to later states."""
    positions = np.zeros(len(order) + 1, np.uint32)
    for position in range(len(order)):
        positions[order[position]] = position
    old_probability = new_probability = 0.0
    for state, row in enumerate(policy):
        for index in range(block.starts[row], block.starts[row + np.uint64(1)]):
            old_probability += block.entries[index] * (block.columns[index] > state)
            new_probability += block.entries[index] * (
                positions[block.columns[index]] > positions[state]
            )
    return new_probability < old_probability / 2


@compiled
def _find_strong_components(
    edge_offsets: UnsignedIndices, targets: UnsignedIndices
) -> tuple[UnsignedIndices, UnsignedIndices, UnsignedIndices]:
    """Tarjan's algorithm. Return the states by component, the offsets, and each state's label."""
    state_count = len(edge_offsets) - 1
    preorder, lowlink = np.zeros(state_count, np.uint32), np.empty(state_count, np.uint32)
    call_stack, next_entry = np.empty(state_count, np.uint32), np.empty(state_count, np.uint32)
    stack, members = np.empty(state_count, np.uint32), np.empty(state_count, np.uint32)
    bounds, labels = np.zeros(state_count + 1, np.uint32), np.empty(state_count, np.uint32)
    visit_count = stack_size = member_count = component_count = 0
    for root in range(state_count):
        if preorder[root]:
            continue
        depth, call_stack[0], next_entry[0] = 0, root, edge_offsets[root]
        while depth >= 0:
            state, index = call_stack[depth], np.uint64(next_entry[depth])
            if not preorder[state]:
                visit_count += 1
                preorder[state] = lowlink[state] = visit_count
                stack[stack_size] = state
                stack_size += 1
            low, end = lowlink[state], edge_offsets[state + 1]
            while index < end and preorder[targets[index]]:
                low = min(low, preorder[targets[index]])
                index += np.uint64(1)
            lowlink[state] = low
            if index < end:
                next_entry[depth] = index + np.uint64(1)
                depth += 1
                call_stack[depth], next_entry[depth] = targets[index], edge_offsets[targets[index]]
                continue
            depth -= 1
            if low < preorder[state]:
                lowlink[call_stack[depth]] = min(lowlink[call_stack[depth]], low)
                continue
            while preorder[state] != SENTINEL:
                stack_size -= 1
                member = members[member_count] = stack[stack_size]
                preorder[member], labels[member] = SENTINEL, component_count
                member_count += 1
            component_count += 1
            bounds[component_count] = member_count
    return members, bounds[: component_count + 1], labels


@compiled
def _build_predecessor_lists(
    edge_offsets: UnsignedIndices, targets: UnsignedIndices, labels: UnsignedIndices
) -> tuple[NDArray[np.bool_], UnsignedIndices, UnsignedIndices]:
    """Return the mask of exit states, and each state's predecessors in its component, as CSR."""
    state_count = len(labels)
    exits, first_source = np.zeros(state_count, np.bool_), np.zeros(state_count + 2, np.uint32)
    last_source = np.full(state_count, SENTINEL, np.uint32)
    # Distinct edges: far fewer than the entries when actions have common successors.
    successors = np.empty(len(targets) + 1, np.uint32)
    first_successor = np.zeros(state_count + 1, np.uint32)
    count = np.uint64(0)
    for state in range(state_count):
        for index in range(edge_offsets[state], edge_offsets[state + 1]):
            target = targets[index]
            inside = labels[target] == labels[state]
            exits[state] |= not inside
            successors[count] = target
            count += np.uint64(inside & (last_source[target] != state))
            last_source[target] = state
        first_successor[state + 1] = count
    for target in successors[:count]:
        first_source[target + 2] += 1
    for state in range(state_count):
        first_source[state + 2] += first_source[state + 1]
    sources = np.empty(count, np.uint32)
    for state in range(state_count):
        for index in range(first_successor[state], first_successor[state + 1]):
            sources[first_source[successors[index] + 1]] = state
            first_source[successors[index] + 1] += 1
    return exits, first_source, sources


@compiled
def _find_max_reward_state(mdp: PackedMDP, states: UnsignedIndices) -> int:
    best_state, max_reward = states[0], -np.inf
    for state in states:
        for row in range(mdp.first_row[state], mdp.first_row[state + 1]):
            if mdp.rewards[row] > max_reward:
                best_state, max_reward = state, mdp.rewards[row]
    return int(best_state)
