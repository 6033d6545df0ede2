package dev.penstock.controlplane.internal.jdbc.asset;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.internal.text.UniqueIds;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Normalises the names of datasets and jobs, so that two producers' names for one thing are equal,
 * and are safe to store and to show. Each has a slash, which no asset or pipeline can have, except
 * for a bare {@link #table} name.
 */
public final class DatasetNameSpelling {
  /** Leaves room in an entry of a PostgreSQL index, whatever the script. */
  private static final int MAX_LENGTH = 500;

  private static final String TABLE_PREFIX = "table:";
  private static final Pattern TABLE = Pattern.compile("[\\w$-]{1,128}(\\.[\\w$-]{1,128}){1,2}");
  private static final Pattern FILE = Pattern.compile("^file(:(//[^/]*)?|$)");
  private static final Pattern VERSION =
      Pattern.compile(
          "(?s)/(versions|staging)/\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}(/.*)?$");

  /** A last part of a path that differs from run to run, while the dataset is the same. */
  private static final Pattern VARYING_PART = Pattern.compile("[^=]+=\\d.*|.*\\*.*|part-\\d.*");

  private DatasetNameSpelling() {}

  public static boolean isForeign(String node) {
    return node.contains("/");
  }

  public static String job(String namespace, String name) {
    return bounded(server(namespace) + "/" + SecretRedactor.PATTERNS.apply(name));
  }

  public static String dataset(DatasetName dataset) {
    Matcher file = FILE.matcher(dataset.namespace());
    String name = SecretRedactor.PATTERNS.apply(dataset.name());
    return bounded(
        file.find()
            ? "file:"
                + path(
                    SecretRedactor.PATTERNS.apply(file.replaceFirst(""))
                        + "/"
                        + name.replaceFirst("^file:", ""))
            : server(dataset.namespace()) + path(name));
  }

  /** The name of a table that a definition gives no server for, if it has at least a schema. */
  static Optional<String> table(String name) {
    return Optional.of(name)
        .filter(TABLE.asMatchPredicate())
        .map(table -> TABLE_PREFIX + table.toLowerCase(Locale.ROOT));
  }

  /** The {@link #table} names that the dataset could have: with its database, and without. */
  public static Stream<String> tables(DatasetName dataset) {
    String name = dataset.name();
    return dataset.namespace().equals(DatasetName.OURS) || table(name).isEmpty()
        ? Stream.empty()
        : Stream.of(name, name.substring(name.indexOf('.') + 1))
            .flatMap(each -> table(each).stream());
  }

  /** Drops the user, the password and the options, and adds the default port. */
  private static String server(String namespace) {
    String address = namespace.replaceFirst("^jdbc:", "");
    if (!address.contains("://")) {
      return SecretRedactor.PATTERNS.apply(address);
    }
    DatasetName parsed = DatasetName.ofLocation(address);
    String plain =
        parsed.namespace().equals(DatasetName.OURS)
            ? address.replaceFirst("(?s)//.*@", "//").replaceFirst("(?s)[?;].*", "")
            : parsed.namespace().toLowerCase(Locale.ROOT) + path(parsed.name());
    return SecretRedactor.PATTERNS.apply(plain).replaceFirst("(://)?/$", "");
  }

  private static String path(String name) {
    List<String> parts =
        Stream.of(VERSION.matcher(name).replaceFirst("").split("/"))
            .filter(part -> !part.isEmpty())
            .toList();
    int kept = parts.size();
    while (kept > 1 && VARYING_PART.matcher(parts.get(kept - 1)).matches()) {
      kept--;
    }
    return "/" + String.join("/", parts.subList(0, kept));
  }

  /**
   * Ends a long name with its digest, and replaces half a surrogate pair, which a store cannot
   * keep.
   */
  private static String bounded(String name) {
    String cut =
        name.length() <= MAX_LENGTH
            ? name
            : name.substring(0, MAX_LENGTH - 20) + "/..." + UniqueIds.digest(name).substring(0, 16);
    return new String(SafeText.line(cut).getBytes(UTF_8), UTF_8);
  }
}
