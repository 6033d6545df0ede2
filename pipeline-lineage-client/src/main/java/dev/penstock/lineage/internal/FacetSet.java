package dev.penstock.lineage.internal;

import java.util.Set;
import java.util.function.BiConsumer;

/** Takes the facets of one run, job or dataset, but for those that the settings leave out. */
record FacetSet<F>(Set<String> disabled, BiConsumer<String, F> target) {
  void put(String name, F facet) {
    if (!disabled.contains(name)) {
      target.accept(name, facet);
    }
  }
}
