package dev.penstock.runtime.internal.check;

import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.quality.CheckOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Gives a provider its options, and remembers which of them it asked for. */
final class DefaultCheckOptions implements CheckOptions {
  private final String asset;
  private final Map<String, List<String>> values;
  private final Set<String> asked = new TreeSet<>();

  DefaultCheckOptions(String asset, Map<String, List<String>> values) {
    this.asset = asset;
    this.values = values;
  }

  @Override
  public String asset() {
    return asset;
  }

  @Override
  public <T> Optional<T> optional(String key, Function<String, T> parser) {
    List<String> texts = list(key);
    if (values.containsKey(key) && texts.size() != 1) {
      throw new IllegalArgumentException("'" + key + "' takes one value, not a list");
    }
    try {
      return texts.stream().findFirst().map(parser);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "%s %s is not valid (%s)".formatted(key, SafeText.quote(texts.get(0)), e.getMessage()),
          e);
    }
  }

  @Override
  public <T> T required(String key, Function<String, T> parser) {
    return optional(key, parser)
        .orElseThrow(() -> new IllegalArgumentException("'" + key + "' is required"));
  }

  @Override
  public List<String> list(String key) {
    asked.add(key);
    return values.getOrDefault(key, List.of());
  }

  void refuseUnknownKeys() {
    for (String key : values.keySet()) {
      if (!asked.contains(key)) {
        throw new IllegalArgumentException(
            "unknown option %s; it takes %s"
                .formatted(
                    SafeText.quote(key), asked.isEmpty() ? "none" : String.join(", ", asked)));
      }
    }
  }
}
