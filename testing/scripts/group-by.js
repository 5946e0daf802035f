// Chromium has `Map.groupBy`, and Node only from version 21.

Map.groupBy ??= (items, keyOf) => {
  const groups = new Map();
  for (const item of items) {
    if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  }
  return groups;
};
