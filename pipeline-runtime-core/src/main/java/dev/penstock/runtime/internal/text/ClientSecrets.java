package dev.penstock.runtime.internal.text;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the secrets in a properties file for Kafka's clients. */
public final class ClientSecrets {
  private static final Pattern SECRET_KEY =
      Pattern.compile("(?i).*(password|secret|token|\\.key|user\\.info)");

  /** An option of a JAAS entry that is secret. The value may lack its quotes, or one of them. */
  private static final Pattern JAAS_SECRET =
      Pattern.compile("(?i)(?:password|secret|token)\\s*=\\s*(?:\"([^\"]*)|'([^']*)|([^\\s;]+))");

  private ClientSecrets() {}

  /**
   * Reads the text of a properties file.
   *
   * @throws IllegalArgumentException if it has a malformed escape
   */
  public static Map<String, String> parse(String text) {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(text));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<String, String> settings = new TreeMap<>();
    properties.forEach((key, value) -> settings.put(key.toString(), value.toString().strip()));
    return settings;
  }

  public static Set<String> among(Map<String, String> settings) {
    Set<String> secrets = new HashSet<>();
    settings.forEach(
        (key, value) -> {
          if (key.endsWith("jaas.config")) {
            JAAS_SECRET
                .matcher(value)
                .results()
                .flatMap(match -> Stream.of(match.group(1), match.group(2), match.group(3)))
                .filter(Objects::nonNull)
                .forEach(secrets::add);
          } else if (SECRET_KEY.matcher(key).matches()) {
            secrets.add(
                key.endsWith("user.info") ? value.substring(value.indexOf(':') + 1) : value);
          }
          SecretRedactor.findCredentials(
              value, (start, end) -> secrets.add(value.substring(start, end)));
        });
    return secrets;
  }
}
