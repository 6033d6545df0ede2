package dev.penstock.runtime.internal.model.dataset;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Names a table behind a JDBC URL, with the schemes and default ports of openlineage-java. */
final class JdbcDatasetNames {
  private static final String HOST = "(?:\\[[\\p{XDigit}:.]+]|[\\w.-]+)(?::\\d{1,5})?";

  /** A second word in the scheme is a mode, as in {@code mysql:replication://}. */
  private static final Pattern URL =
      Pattern.compile(
          "(?is)(?<scheme>[a-z][a-z0-9]*)(?:[+:]\\w+){0,3}://(?:[^/?#;]*@)?"
              + "(?<hosts>(?:%1$s(?:,%1$s){0,63})?)".formatted(HOST)
              + "(?:\\\\(?<instance>\\w+)(?::(?<port>\\d{1,5}))?)?(?<path>/[^?;]*)?(?:[?;].*)?");

  private static final Pattern ORACLE =
      Pattern.compile(
          "(?is)(?:\\w*:?//)?(?<hosts>%1$s(?:,%1$s){0,63})(?:[:/](?<service>[\\w.-]+))?(?:[?:/;].*)?"
              .formatted(HOST));
  private static final Pattern ORACLE_ADDRESS =
      Pattern.compile("(?i)\\(\\s*ADDRESS\\s*=(?:\\s*\\([^()]*\\)){1,16}");
  private static final Pattern ORACLE_OPTION =
      Pattern.compile("\\(\\s*(\\w+)\\s*=\\s*([\\w.$-]+)\\s*\\)");
  private static final Pattern SQL_SERVER_OPTION =
      Pattern.compile(";([^=;]*+)=\\s*+(\\{(?:[^}]++|}})*+}?|[^;]*)");
  private static final Pattern TERADATA_OPTION =
      Pattern.compile("[/,](\\w++)=('(?:[^']++|'')*+'?|[^,]*)");
  private static final Pattern QUERY_OPTION = Pattern.compile("[?&]([^=&]*+)=([^&]*)");
  private static final Pattern PART = Pattern.compile("\"((?:[^\"]|\"\")++)\"|[^.\"]++");
  private static final Map<String, String> SCHEMES =
      Map.of("postgresql", "postgres", "ch", "clickhouse");
  private static final Map<String, String> PORTS =
      Map.of(
          "postgres",
          "5432",
          "mysql",
          "3306",
          "oracle",
          "1521",
          "teradata",
          "1025",
          "db2",
          "6789",
          "trino",
          "443",
          "clickhouse",
          "8123",
          "cassandra",
          "9042",
          "crate",
          "5432",
          "oceanbase",
          "2881");

  /** The parts of a JDBC URL. The database may be empty, and only SQL Server has an instance. */
  private record JdbcAddress(String scheme, String hosts, String instance, String database) {
    String namespace() {
      String port = PORTS.containsKey(scheme) ? ":" + PORTS.get(scheme) : "";
      return Stream.of(hosts.toLowerCase(Locale.ROOT).split(",", -1))
          .map(host -> host.matches(".*:\\d+") ? host : host + port)
          .collect(joining(",", scheme + "://", instance.isEmpty() ? "" : "/" + instance));
    }
  }

  private JdbcDatasetNames() {}

  static DatasetName of(String jdbcUrl, String table) {
    String url =
        jdbcUrl
            .replaceFirst("(?i)^jdbc:(jtds:)?", "")
            .replaceFirst("^postgresql:(///|(?!//))", "postgresql://localhost/");
    if (url.matches("(?s)(sqlite|duckdb):.*")) {
      return new DatasetName(
          url.split("[?;]", 2)[0].replaceFirst(":file:(//)?", ":"),
          table.isEmpty() ? "main" : table);
    }
    return (url.startsWith("oracle:") ? oracle(url) : address(url))
        .filter(address -> !address.hosts().isEmpty())
        .map(address -> new DatasetName(address.namespace(), name(address, url, table)))
        .orElseGet(
            () ->
                new DatasetName(
                    url.replaceFirst("(?s)\\W.*", ""), table.isEmpty() ? "unknown" : table));
  }

  private static Optional<JdbcAddress> address(String url) {
    Matcher parts = URL.matcher(url);
    // With an @ in the path, what looks like a host and a port may be a user and a password.
    if (!parts.matches() || requireNonNullElse(parts.group("path"), "").matches("(?s)[^=]*@.*")) {
      return Optional.empty();
    }
    String written = parts.group("scheme").toLowerCase(Locale.ROOT);
    String scheme = SCHEMES.getOrDefault(written, written);
    String hosts = parts.group("hosts");
    String database =
        requireNonNullElse(parts.group("path"), "")
            .replaceFirst("(?s)^/([^/:,&=]*+)(?:[/:].*)?$|.*", "$1");
    return Optional.of(
        switch (scheme) {
          case "sqlserver" ->
              new JdbcAddress(
                  scheme,
                  withPort(
                      option(SQL_SERVER_OPTION, url, "serverName").orElse(hosts),
                      option(SQL_SERVER_OPTION, url, "portNumber")
                          .or(() -> Optional.ofNullable(parts.group("port")))),
                  Optional.ofNullable(parts.group("instance"))
                      .or(() -> option(SQL_SERVER_OPTION, url, "instance(?:Name)?"))
                      .orElse(""),
                  option(SQL_SERVER_OPTION, url, "database(?:Name)?").orElse(database));
          case "teradata" ->
              new JdbcAddress(
                  scheme,
                  withPort(hosts, option(TERADATA_OPTION, url, "DBS_PORT")),
                  "",
                  option(TERADATA_OPTION, url, "DATABASE").orElse(""));
          case "cassandra" -> new JdbcAddress(scheme, hosts.replace("--", ","), "", database);
          default -> new JdbcAddress(scheme, hosts, "", database);
        });
  }

  /** Reads Oracle's URL: credentials, then a host with a service or SID, or a descriptor. */
  private static Optional<JdbcAddress> oracle(String url) {
    int at = url.lastIndexOf('@');
    // An @ after a ? or an = may be in a password or in an option, so neither side is safe to show.
    if (at < 0 || url.substring(0, at).matches("(?s).*[?=].*")) {
      return Optional.empty();
    }
    String target = url.substring(at + 1);
    Matcher plain = ORACLE.matcher(target);
    if (plain.matches()) {
      return Optional.of(
          new JdbcAddress(
              "oracle", plain.group("hosts"), "", requireNonNullElse(plain.group("service"), "")));
    }
    String hosts =
        ORACLE_ADDRESS
            .matcher(target)
            .results()
            .flatMap(
                address ->
                    option(ORACLE_OPTION, address.group(), "HOST")
                        .map(host -> withPort(host, option(ORACLE_OPTION, address.group(), "PORT")))
                        .stream())
            .collect(joining(","));
    return Optional.of(
        new JdbcAddress(
            "oracle",
            hosts,
            "",
            option(ORACLE_OPTION, target, "SERVICE_NAME")
                .or(() -> option(ORACLE_OPTION, target, "SID"))
                .orElse("")));
  }

  private static String name(JdbcAddress address, String url, String table) {
    boolean postgres = address.scheme().matches("postgres|redshift");
    List<String> parts = new ArrayList<>();
    Matcher part = PART.matcher(table);
    while (part.find()) {
      String bare = postgres ? part.group().toLowerCase(Locale.ROOT) : part.group();
      parts.add(part.group(1) == null ? bare : part.group(1).replace("\"\"", "\""));
    }
    if (parts.size() == 1 && postgres) {
      parts.add(
          0,
          option(QUERY_OPTION, url, "currentSchema")
              .map(path -> path.split("[^\\w$-]", 2)[0])
              .filter(first -> !first.isEmpty())
              .orElse("public"));
    }
    int whole = address.scheme().matches("mysql|clickhouse") ? 2 : 3;
    if (parts.size() < whole && !address.database().isEmpty()) {
      parts.add(0, address.database());
    }
    return parts.isEmpty() ? "unknown" : String.join(".", parts);
  }

  private static String withPort(String host, Optional<String> port) {
    return port.map(number -> host.replaceFirst(":\\d+$", "") + ":" + number).orElse(host);
  }

  /** Each value is consumed whole, so nothing inside a password passes for an option. */
  private static Optional<String> option(Pattern syntax, String text, String key) {
    return syntax
        .matcher(text)
        .results()
        .filter(option -> option.group(1).strip().matches("(?i)" + key))
        .map(option -> option.group(2).strip().replaceFirst("^[{'](.*)[}']$", "$1"))
        .findFirst();
  }
}
