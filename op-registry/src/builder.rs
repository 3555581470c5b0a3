//! Typed calls that add ops to a graph.
