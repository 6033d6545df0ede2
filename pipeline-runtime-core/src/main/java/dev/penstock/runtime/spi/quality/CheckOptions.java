package dev.penstock.runtime.spi.quality;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The {@code options} that a definition gives one check. Each is a text or a list of texts, exactly
 * as it was written. Read them during {@link CheckProvider#create}.
 */
public interface CheckOptions {
  /** The asset that the check is for, as the definition names it. */
  String asset();

  /**
   * An option that has one value, or empty if the option is not given. The parser, such as {@code
   * Long::parseLong}, refuses a value by throwing an {@link IllegalArgumentException}.
   *
   * @throws IllegalArgumentException if the option is a list, or the parser refuses its value
   */
  <T> Optional<T> optional(String key, Function<String, T> parser);

  /** As {@link #optional}, but an option that is not given is refused too. */
  <T> T required(String key, Function<String, T> parser);

  /** The values of an option that may be a list; none if the option is not given. */
  List<String> list(String key);
}
