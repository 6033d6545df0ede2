package dev.penstock.runtime.internal.spec;

import dev.penstock.runtime.internal.yaml.YamlFields;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A definition's {@code logs}: whether, where and for how long its attempts' output is kept. */
public record LogSpec(boolean enabled, Optional<String> location, long maxBytes, Duration keepFor) {
  public static final LogSpec DEFAULT =
      new LogSpec(true, Optional.empty(), 10 << 20, Duration.ofDays(30));

  private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,6}) ?([km])i?b?");
  private static final long SMALLEST = 64 << 10;
  private static final long LARGEST = 128 << 20;

  /**
   * The settings under which a pipeline's logs are kept, if they are. Output may quote the data, so
   * a pipeline with sensitive or personal data keeps logs only if its definition asks for them.
   */
  public static Optional<LogSpec> of(PipelineSpec spec) {
    boolean guarded = spec.policies().isSensitive() || !spec.policies().allowsPiiLogging();
    return spec.logs()
        .or(() -> guarded ? Optional.empty() : Optional.of(DEFAULT))
        .filter(LogSpec::enabled);
  }

  /** The same settings, with the logs in the home. */
  public LogSpec inHome() {
    return at(Optional.empty());
  }

  public LogSpec at(Optional<String> other) {
    return new LogSpec(enabled, other, maxBytes, keepFor);
  }

  /** The settings by their keys in a definition, for comparing two of them. */
  Map<String, Object> byKey() {
    return Map.of(
        "logs.enabled", enabled,
        "logs.location", location,
        "logs.max_size", (maxBytes >> 10) + "Ki",
        "logs.keep_for", keepFor);
  }

  static Optional<LogSpec> read(YamlFields root) {
    if (!root.has("logs")) {
      return Optional.empty();
    }
    YamlFields fields = root.mapping("logs");
    LogSpec logs =
        new LogSpec(
            fields.bool("enabled").orElse(true),
            fields.parsed("location", ValueParsers::place),
            fields.parsed("max_size", LogSpec::size).orElse(DEFAULT.maxBytes),
            fields.parsed("keep_for", LogSpec::lifetime).orElse(DEFAULT.keepFor));
    for (String key : List.of("location", "max_size", "keep_for")) {
      if (!logs.enabled && fields.has(key)) {
        fields.problem(key, "'" + key + "' has no use, since logs.enabled is false");
      }
    }
    fields.refuseUnknownKeys();
    return Optional.of(logs);
  }

  private static long size(String text) {
    Matcher size = SIZE.matcher(text);
    long bytes =
        size.matches()
            ? Long.parseLong(size.group(1)) << (size.group(2).equalsIgnoreCase("m") ? 20 : 10)
            : 0;
    if (bytes < SMALLEST || bytes > LARGEST) {
      throw new IllegalArgumentException("is not a size from 64Ki to 128Mi, such as 20Mi");
    }
    return bytes;
  }

  private static Duration lifetime(String text) {
    return ValueParsers.duration(text, Duration.ofDays(1), Duration.ofDays(36_500));
  }
}
