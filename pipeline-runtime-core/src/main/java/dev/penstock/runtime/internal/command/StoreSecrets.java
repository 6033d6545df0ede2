package dev.penstock.runtime.internal.command;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.internal.text.SecretRedactor;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Takes the credentials of stores, and the addresses of channels, out of the variables that a
 * command inherits.
 */
final class StoreSecrets {
  private static final Pattern SECRET =
      Pattern.compile("(?i)PIPELINE_(STORE_|TARGET_)?(PASSWORD|TOKEN)(_FILE)?|PIPELINE_CHANNEL_.*");
  private static final Pattern STORE_URL = Pattern.compile("(?i)PIPELINE_(STORE|TARGET)");

  /** Matches options that may be secret, including any with an escape in its name. */
  private static final Pattern SECRET_OPTION =
      Pattern.compile("(?i)^[^=]*(pass|pwd|secret|token|%)");

  private static final Pattern USER_INFO = Pattern.compile("//[^/?]*@");

  private StoreSecrets() {}

  static void hideFrom(Map<String, String> environment) {
    environment.keySet().removeIf(SECRET.asMatchPredicate());
    for (String name :
        environment.keySet().stream().filter(STORE_URL.asMatchPredicate()).toList()) {
      String url = environment.getOrDefault(name, "");
      Optional<String> safe = withoutSecrets(url);
      if (safe.isEmpty()) {
        environment.remove(name);
      } else if (!safe.get().equals(url)) {
        environment.put(name, safe.get());
      }
    }
  }

  /**
   * Removes the secrets and keeps the rest of the URL, so that a launch inside the command does not
   * fall back on another store. Empty for a malformed URL, in which a secret's end is unknown.
   */
  private static Optional<String> withoutSecrets(String url) {
    String[] parts = url.split("\\?", 2);
    String options =
        parts.length == 1
            ? ""
            : Stream.of(parts[1].split("&", -1))
                .filter(SECRET_OPTION.asPredicate().negate())
                .collect(joining("&"));
    return Optional.of(options.isEmpty() ? parts[0] : parts[0] + "?" + options)
        .filter(rest -> !USER_INFO.matcher(rest).find() && !SecretRedactor.holdsCredential(rest));
  }
}
