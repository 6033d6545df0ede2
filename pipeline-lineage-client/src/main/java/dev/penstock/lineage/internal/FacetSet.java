package dev.penstock.lineage.internal;

import java.util.Set;
import java.util.function.BiConsumer;

/** Takes the facets of one run, job or dataset, but for those that the settings leave out. */
record FacetSet<F>(Set<String> disabled, BiConsumer<String, F> target) {
  void put(String name, F facet) {
    // A variable spells penstock_run as penstockRun.
    if (disabled.stream()
        .noneMatch(each -> each.replace("_", "").equalsIgnoreCase(name.replace("_", "")))) {
      target.accept(name, facet);
    }
  }
}
