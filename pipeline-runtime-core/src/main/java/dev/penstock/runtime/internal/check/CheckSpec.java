package dev.penstock.runtime.internal.check;

import dev.penstock.runtime.spi.quality.CheckProvider;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One item of an output's {@code checks}.
 *
 * @param name that of the {@link CheckProvider}
 * @param id distinct among the output's checks; it starts the id of each of the check's results
 * @param options the values of each option, as they were written
 */
public record CheckSpec(String name, String id, Map<String, List<String>> options) {
  /** The name of the provider that checks an output's {@code contract}. */
  public static final String CONTRACT = "contract";

  public CheckSpec {
    // The order is fixed, since a definition's digest is that of its JSON.
    options = Collections.unmodifiableMap(new TreeMap<>(options));
  }

  /** The id under which one of this check's results is stored. */
  public String resultId(String ownId) {
    return id + "." + ownId;
  }
}
