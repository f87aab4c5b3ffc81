from .placement import place_states as place_states
