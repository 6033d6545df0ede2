package dev.penstock.runtime.internal.failure;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.plugin.ServiceLookup;
import dev.penstock.runtime.spi.FailureClassifier;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the classifiers that this thread's class loader can see. */
final class InstalledClassifiers {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);

  // A classifier refers to its loader, so a strong value would keep a finished job's classes.
  private static final Map<ClassLoader, SoftReference<List<FailureClassifier>>> FOUND =
      Collections.synchronizedMap(new WeakHashMap<>());

  private InstalledClassifiers() {}

  /** The classifiers of users, then Penstock's, then the one for the JDK. */
  static List<FailureClassifier> onClasspath() {
    ClassLoader loader = ServiceLookup.classLoader();
    SoftReference<List<FailureClassifier>> kept = FOUND.get(loader);
    List<FailureClassifier> found = kept == null ? null : kept.get();
    if (found == null) {
      found = load();
      FOUND.put(loader, new SoftReference<>(found));
    }
    return found;
  }

  private static List<FailureClassifier> load() {
    List<FailureClassifier> found = new ArrayList<>();
    try {
      found.addAll(ServiceLookup.load(FailureClassifier.class));
    } catch (PipelineException | LinkageError e) {
      // Throwing would hide the failure that is being classified.
      LOG.warn("Classifying failures by the JDK's types alone. {}", e.getMessage());
    }
    found.sort(Comparator.comparing(BuiltInClassifier.class::isInstance));
    found.add(new JdkClassifier());
    return List.copyOf(found);
  }
}
