package dev.penstock.runtime.internal.model.dataset;

import static java.util.Objects.requireNonNullElse;

import java.net.URL;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What OpenLineage calls some data, spelt as openlineage-java spells it. That library is not on
 * every job's classpath. Names are put together from the parts of an address, so that no user,
 * password or option of it is carried along.
 */
public record DatasetName(String namespace, String name) {
  /** The namespace of data that has no address of its own. */
  public static final String OURS = "penstock";

  private static final String HOST = "(\\[[\\p{XDigit}:.]+]|[\\w.-]+)(?::(\\d{1,5}))?";
  private static final Pattern URL =
      Pattern.compile(
          "(?i)([a-z][a-z0-9+.-]*)://(?:([^/?#;]*)@)?(?:"
              + HOST
              + "(?:,[^/?#;]*)?)?(/[^?;]*)?([?;].*)?",
          Pattern.DOTALL);
  private static final Map<String, String> SCHEMES =
      Map.of(
          "postgresql",
          "postgres",
          "s3a",
          "s3",
          "s3n",
          "s3",
          "abfs",
          "abfss",
          "wasb",
          "wasbs",
          "sqlserver",
          "mssql",
          "mariadb",
          "mysql");
  private static final Map<String, String> PORTS =
      Map.of("postgres", "5432", "mysql", "3306", "mssql", "1433", "redshift", "5439");

  /**
   * A file system that the cluster's settings locate, as in {@code hdfs:///a} or {@code dbfs:/a}.
   */
  private static final Pattern NO_SERVER =
      Pattern.compile("([a-z][a-z0-9+.-]+):(?://)?(/(?!/)[^?;@]*)");

  /** Names a path, a URI or a JDBC URL. Anything else, such as a table's name, is kept as it is. */
  public static DatasetName ofLocation(String location) {
    if (location.startsWith("jdbc:")) {
      return ofTable(location, "");
    }
    if (location.matches("(?s)(file:)?/.*")) {
      return new DatasetName("file", trimmed(location.replaceFirst("^file:(//[^/]*)?", "")));
    }
    Matcher serverless = NO_SERVER.matcher(location);
    if (serverless.matches()) {
      return new DatasetName(serverless.group(1), trimmed(serverless.group(2)));
    }
    Matcher url = URL.matcher(location);
    // With an @ further on, what looks like a host and a port may be a user and a password.
    if (!url.matches() || (url.group(4) != null && location.indexOf('@', url.end(4)) >= 0)) {
      return new DatasetName(OURS, location.matches("(?s).*(://|:.*@|=).*") ? "unknown" : location);
    }
    String scheme = scheme(url);
    String path = trimmed(requireNonNullElse(url.group(5), "/"));
    // In Azure's URLs, the part before the @ is a container and not a user.
    String container =
        scheme.matches("abfss|wasbs") && url.group(2) != null
            ? url.group(2).replaceFirst(":.*", "") + "@"
            : "";
    boolean keyed = scheme.matches("s3|gs|abfss|wasbs|kafka|postgres|mysql") && path.length() > 1;
    return new DatasetName(
        scheme + "://" + container + server(url), keyed ? path.substring(1) : path);
  }

  /**
   * Names a table behind a JDBC URL.
   *
   * @param table as SQL spells it; empty for the database as a whole
   */
  public static DatasetName ofTable(String jdbcUrl, String table) {
    return JdbcDatasetNames.of(jdbcUrl, table);
  }

  /** The same data without a last folder such as {@code day=2026-07-03}. */
  public DatasetName without(String partition) {
    String suffix = "/" + partition;
    return partition.isEmpty() || !name.endsWith(suffix)
        ? this
        : new DatasetName(namespace, name.substring(0, name.length() - suffix.length()));
  }

  private static String scheme(Matcher url) {
    String scheme = url.group(1).toLowerCase(Locale.ROOT);
    return SCHEMES.getOrDefault(scheme, scheme);
  }

  private static String server(Matcher url) {
    String port = requireNonNullElse(url.group(4), PORTS.getOrDefault(scheme(url), ""));
    return requireNonNullElse(url.group(3), "") + (port.isEmpty() ? "" : ":" + port);
  }

  private static String trimmed(String path) {
    int end = path.length();
    while (end > 1 && path.charAt(end - 1) == '/') {
      end--;
    }
    return path.substring(0, end);
  }
}
