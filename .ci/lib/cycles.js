// Cycles in a graph, which maps each module to a set or a map of those that it uses.

/** The shortest cycle through each module that is in one, without repeats. A cycle ends with its first module. */
export function findCycles(graph) {
  const cycles = new Map();
  for (const start of graph.keys()) {
    // A breadth-first search: the loop also visits the routes that it adds.
    const routes = new Map([[start, [start]]]);
    for (const [module, route] of routes) {
      if (graph.get(module).has(start)) {
        cycles.set(route.toSorted().join(), [...route, start]);
        break;
      }
      for (const next of graph.get(module).keys()) if (!routes.has(next)) routes.set(next, [...route, next]);
    }
  }
  return cycles.values();
}
