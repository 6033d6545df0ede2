package dev.penstock.runtime.internal.spec;

import dev.penstock.runtime.internal.yaml.YamlFields;
import java.util.Map;
import java.util.Optional;

/** A definition's {@code logs}: where the output of its attempts is kept. */
public record LogSpec(Optional<String> location) {
  /** The same settings, with the logs in the home. */
  public LogSpec inHome() {
    return new LogSpec(Optional.empty());
  }

  /** The settings by their keys in a definition, for comparing two of them. */
  Map<String, Object> byKey() {
    return Map.of("logs.location", location);
  }

  static Optional<LogSpec> read(YamlFields root) {
    if (!root.has("logs")) {
      return Optional.empty();
    }
    YamlFields fields = root.mapping("logs");
    LogSpec logs = new LogSpec(fields.parsed("location", ValueParsers::place));
    fields.refuseUnknownKeys();
    return Optional.of(logs);
  }
}
