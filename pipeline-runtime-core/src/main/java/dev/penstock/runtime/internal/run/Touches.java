package dev.penstock.runtime.internal.run;

import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.model.DatasetName;
import dev.penstock.runtime.internal.model.Touch;
import dev.penstock.runtime.internal.text.Plain;
import dev.penstock.runtime.internal.text.Redactor;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The data that an attempt has read or written through boundaries, in the order of first use. */
final class Touches {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);
  private static final int MAX = 200;

  private final Set<Touch> seen = ConcurrentHashMap.newKeySet();
  private final List<Touch> ordered = new ArrayList<>();
  private volatile boolean full;

  /** Takes no lock for one that is known, as most are. */
  void add(Touch touch, Supplier<Redactor> redactor) {
    if (!full && !seen.contains(touch)) {
      addNew(touch, redactor.get());
    }
  }

  synchronized List<Touch> all() {
    return List.copyOf(ordered);
  }

  private synchronized void addNew(Touch touch, Redactor redactor) {
    if (seen.size() == MAX) {
      full = true;
      LOG.warn(
          "Lineage names the first {} datasets that boundaries touch, and this run has more.", MAX);
    } else if (seen.add(touch)) {
      UnaryOperator<String> safe = text -> Plain.shorten(redactor.apply(text), 1_000);
      DatasetName dataset =
          new DatasetName(
              safe.apply(touch.dataset().namespace()), safe.apply(touch.dataset().name()));
      ordered.add(new Touch(dataset, touch.boundary(), touch.written()));
    }
  }
}
