package dev.penstock.runtime.internal.attempt;

import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.model.dataset.DatasetAccess;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SecretRedactor;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The data that an attempt has read or written through boundaries, in the order of first use. */
final class DatasetAccessLog {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);
  private static final int MAX = 200;

  private final Set<DatasetAccess> seen = ConcurrentHashMap.newKeySet();
  private final List<DatasetAccess> ordered = new ArrayList<>();
  private volatile boolean full;

  /** Takes no lock for an access that was seen before, as most were. */
  void add(DatasetAccess touch, Supplier<SecretRedactor> redactor) {
    if (!full && !seen.contains(touch)) {
      addNew(touch, redactor.get());
    }
  }

  synchronized List<DatasetAccess> all() {
    return List.copyOf(ordered);
  }

  private synchronized void addNew(DatasetAccess touch, SecretRedactor redactor) {
    if (seen.size() == MAX) {
      full = true;
      LOG.warn(
          "Lineage names the first {} datasets that boundaries touch, and this run has more.", MAX);
    } else if (seen.add(touch)) {
      UnaryOperator<String> safe = text -> SafeText.shorten(redactor.apply(text), 1_000);
      DatasetName dataset =
          new DatasetName(
              safe.apply(touch.dataset().namespace()), safe.apply(touch.dataset().name()));
      ordered.add(new DatasetAccess(dataset, touch.boundary(), touch.written()));
    }
  }
}
