"""A whole evening on one map: rooms, marching between fights, the clock and the evening’s total."""
