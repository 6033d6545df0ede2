package dev.penstock.runtime.internal.plugin;

import dev.penstock.runtime.PipelineException;
import java.util.List;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/** Finds the implementations of an interface on the classpath, with {@link ServiceLoader}. */
public final class ServiceLookup {
  private ServiceLookup() {}

  public static <T> List<T> load(Class<T> port) {
    try {
      List<T> found = load(port, classLoader());
      return found.isEmpty() ? load(port, ServiceLookup.class.getClassLoader()) : found;
    } catch (ServiceConfigurationError e) {
      throw PipelineException.invalid(
          "Cannot load a %s: %s. Check that all Penstock jars have one version."
              .formatted(port.getSimpleName(), e.getMessage()));
    }
  }

  private static <T> List<T> load(Class<T> port, ClassLoader loader) {
    return ServiceLoader.load(port, loader).stream().map(ServiceLoader.Provider::get).toList();
  }

  /** The first implementation, or else the error of {@link #missing}. */
  public static <T> T require(Class<T> port, String action, String artifact) {
    return load(port).stream().findFirst().orElseThrow(() -> missing(action, artifact));
  }

  /** The error for an interface that has no implementation, which names the jar to add. */
  public static PipelineException missing(String action, String artifact) {
    return PipelineException.invalid(
        "Cannot %s: nothing on the classpath does that. Add dev.penstock:%s; in a fat jar, merge META-INF/services."
            .formatted(action, artifact));
  }

  /** The thread's loader, which under Spark or in a fat jar sees more than ours. */
  public static ClassLoader classLoader() {
    return Objects.requireNonNullElse(
        Thread.currentThread().getContextClassLoader(), ServiceLookup.class.getClassLoader());
  }
}
