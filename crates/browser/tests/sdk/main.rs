//! The public face: typed results, the toolset and its shapes, blocking calls, JSON and tracing.

mod bindings;
mod blocking;
mod bridge;
mod shapes;
mod spans;
mod spawning;
mod subsets;
mod typed;
