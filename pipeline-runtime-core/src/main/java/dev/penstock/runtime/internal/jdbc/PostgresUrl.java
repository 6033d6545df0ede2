package dev.penstock.runtime.internal.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;

/**
 * A PostgreSQL URL, split so that its password can be kept from the driver's messages and logs,
 * which quote a malformed URL whole.
 *
 * @param address the URL without its query, safe to show
 */
public record PostgresUrl(String address, Properties properties) {
  public static final String PREFIX = "jdbc:postgresql:";

  private static final String HOST = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::[1-9]\\d{0,4})?";
  private static final Pattern ADDRESS =
      Pattern.compile(PREFIX + "(?://" + HOST + "(?:," + HOST + "){0,20}/)?[\\p{L}\\w.%+$-]*");

  /** Empty if the URL is malformed. */
  public static Optional<PostgresUrl> parse(String url, Optional<String> password) {
    String[] parts = url.split("\\?", 2);
    if (!ADDRESS.matcher(parts[0]).matches()) {
      return Optional.empty();
    }
    Properties properties = new Properties();
    properties.putAll(
        Map.of(
            "ApplicationName", "penstock " + ProcessHandle.current().pid(),
            "connectTimeout", "10",
            "tcpKeepAlive", "true"));
    for (String pair : parts.length == 1 ? new String[0] : parts[1].split("&", -1)) {
      String[] option = pair.split("=", 2);
      try {
        properties.put(option[0], option.length == 1 ? "" : URLDecoder.decode(option[1], UTF_8));
      } catch (IllegalArgumentException e) {
        return Optional.empty();
      }
    }
    password.ifPresent(secret -> properties.put("password", secret));
    return Optional.of(new PostgresUrl(parts[0], properties));
  }

  @Override
  public String toString() {
    return address;
  }
}
