package dev.penstock.runtime.internal.spec;

import dev.penstock.runtime.internal.yaml.YamlFields;
import dev.penstock.runtime.spi.sink.DeclaredKeys;
import dev.penstock.runtime.spi.sink.SinkType;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One mapping of an output, as a {@link SinkType} sees it. */
final class SinkKeys implements DeclaredKeys {
  private final YamlFields fields;
  private final Set<String> faulted = new HashSet<>();

  SinkKeys(YamlFields fields) {
    this.fields = fields;
  }

  @Override
  public boolean has(String key) {
    // The first test keeps an absent key out of the hints for misspelt ones.
    return fields.keys().contains(key) && fields.has(key);
  }

  @Override
  public Optional<String> text(String key) {
    return has(key) ? fields.text(key) : Optional.empty();
  }

  @Override
  public void problem(String key, String text) {
    faulted.add(key);
    fields.problem(key, text);
  }

  /**
   * Skips a key that has a problem already, since a sink's own words for it are the better ones.
   */
  @Override
  public void refuse(String why, String... keys) {
    DeclaredKeys.super.refuse(
        why, Stream.of(keys).filter(key -> !faulted.contains(key)).toArray(String[]::new));
  }
}
