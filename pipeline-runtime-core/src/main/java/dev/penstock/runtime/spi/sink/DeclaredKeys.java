package dev.penstock.runtime.spi.sink;

import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One mapping of a definition, as its author wrote it. Problems that are noted here are reported
 * with the key's line number, together with all other mistakes in the definition.
 */
public interface DeclaredKeys {
  boolean has(String key);

  /** The key's text, in which a reference such as <code>${env:NAME}</code> is not resolved. */
  Optional<String> text(String key);

  /**
   * Notes a mistake on the key's line, or on the mapping's if the key is absent.
   *
   * @param text a clause that names the key and the way out, and quotes no secret
   */
  void problem(String key, String text);

  /** Notes a problem if the key is absent. */
  default void require(String key) {
    if (!has(key)) {
      problem(key, "'" + key + "' is required");
    }
  }

  /**
   * Notes "'key' {@code why}" if the key's text fails the test. Text with a reference passes, since
   * its value is known only on a worker.
   */
  default void check(String key, Predicate<String> test, String why) {
    if (text(key).filter(text -> !text.contains("${") && !test.test(text)).isPresent()) {
      problem(key, "'" + key + "' " + why);
    }
  }

  /** Notes "'key' {@code why}" for each of the keys that is present. */
  default void refuse(String why, String... keys) {
    Stream.of(keys).filter(this::has).forEach(key -> problem(key, "'" + key + "' " + why));
  }
}
