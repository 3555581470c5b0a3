//! Adds ops and variables to a graph.
