package dev.penstock.runtime.internal.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.MatchResult;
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
  private static final Pattern OPTION =
      Pattern.compile("(?:-c\\s*|--)([\\w.-]+)=((?:\\\\.|\\S)*+)");
  private static final Pattern SCHEMA = Pattern.compile("\"(?:[^\"]|\"\")++\"|[^,\\s\"]+");

  /** Splits a URL. Empty if it is malformed. */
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
    if (parts[0].contains(",")) {
      // The driver would otherwise take the first host that answers, which may be a standby.
      properties.put("targetServerType", "primary");
    }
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

  /** The address that a connection reports, from which lineage reads the schema of a table. */
  String addressWithSchema() {
    String schema = properties.getProperty("currentSchema", "");
    return address + (schema.matches("[\\w$,-]+") ? "?currentSchema=" + schema : "");
  }

  /** The properties without those that the driver would send as settings of the session. */
  Properties withoutSettings() {
    Properties bare = (Properties) properties.clone();
    bare.remove("currentSchema");
    bare.remove("options");
    return bare;
  }

  /** Statements that give one transaction those settings; empty if there are none. */
  String localSettings() {
    Map<String, String> settings = new LinkedHashMap<>();
    for (MatchResult option :
        OPTION.matcher(properties.getProperty("options", "")).results().toList()) {
      settings.put(
          option.group(1).replace('-', '_').replaceFirst("^default_(?=transaction_)", ""),
          option.group(2).replaceAll("\\\\(.)", "$1"));
    }
    Optional.ofNullable(properties.getProperty("currentSchema"))
        .ifPresent(path -> settings.put("search_path", path));
    return settings.entrySet().stream()
        .map(it -> "SET LOCAL " + it.getKey() + " = " + value(it.getKey(), it.getValue()))
        .collect(joining("; "));
  }

  private static String value(String setting, String text) {
    if (!setting.equals("search_path") || !SCHEMA.matcher(text).find()) {
      return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }
    return SCHEMA
        .matcher(text)
        .results()
        .map(MatchResult::group)
        .map(name -> name.startsWith("\"") ? name : '"' + name.toLowerCase(Locale.ROOT) + '"')
        .collect(joining(", "));
  }

  @Override
  public String toString() {
    return address;
  }
}
