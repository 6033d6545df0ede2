package dev.penstock.lineage.internal;

import java.util.Set;
import java.util.function.BiConsumer;

/** Collects the facets of one run, job or dataset, and drops those that the settings disable. */
record FacetSet<F>(Set<String> disabled, BiConsumer<String, F> target) {
  void put(String name, F facet) {
    // An environment variable spells penstock_run as penstockRun.
    if (disabled.stream()
        .noneMatch(each -> each.replace("_", "").equalsIgnoreCase(name.replace("_", "")))) {
      target.accept(name, facet);
    }
  }
}
