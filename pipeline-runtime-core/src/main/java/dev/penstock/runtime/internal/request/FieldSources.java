package dev.penstock.runtime.internal.request;

import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Remembers where each field of a request came from. The names are stored, and shown in JSON. */
public final class FieldSources {
  public static final String BUILDER = "builder";

  static final String ARGUMENT = "argument";
  static final String FILE = "context file";
  static final String VARIABLE = "variable";

  public static final String INTERVAL = "interval";
  public static final String KEY = "key";
  public static final String LAUNCHER = "launcher";
  static final String PARENT = "lineageParent";

  private final Map<String, String> byField = new HashMap<>();

  public FieldSources() {}

  /** Starts from the sources that an origin already has. */
  FieldSources(LaunchOrigin origin) {
    byField.putAll(origin.sources());
  }

  /** Returns {@code value}, and if there is one, notes that the field has it from that source. */
  public <T> Optional<T> take(String field, String source, Optional<T> value) {
    value.ifPresent(unused -> byField.put(field, source));
    return value;
  }

  public void parameter(String name, String source) {
    byField.put("parameters." + name, source);
  }

  public LaunchOrigin origin(
      Optional<LaunchOrigin.ExternalLauncher> launcher, Optional<LaunchOrigin.ParentRun> parent) {
    return new LaunchOrigin(launcher, parent, byField);
  }
}
