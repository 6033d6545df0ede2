package dev.penstock.quality.internal.value;

import static java.util.stream.Collectors.toUnmodifiableSet;

import java.io.Serializable;
import java.util.Collection;
import java.util.Set;

/** The texts that stand for null in a file, such as {@code NA}. Space around them is ignored. */
public record NullSpellings(Set<String> texts) implements Serializable {
  public static final NullSpellings NONE = new NullSpellings(Set.of());

  public NullSpellings {
    texts = texts.stream().map(String::strip).collect(toUnmodifiableSet());
  }

  public static NullSpellings of(Collection<String> texts) {
    return new NullSpellings(Set.copyOf(texts));
  }

  public boolean matches(String text) {
    return !texts.isEmpty() && texts.contains(text.strip());
  }
}
