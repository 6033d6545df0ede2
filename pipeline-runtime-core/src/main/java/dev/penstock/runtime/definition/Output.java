package dev.penstock.runtime.definition;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** An output of a definition built in Java. Immutable: each method returns a changed copy. */
public final class Output {
  private final DefinitionKeys keys;

  private Output(DefinitionKeys keys) {
    this.keys = keys;
  }

  /** An asset that each run replaces whole, kept under {@code PIPELINE_HOME/assets}. */
  public static Output of(String asset) {
    return new Output(DefinitionKeys.forAsset(asset));
  }

  /** Makes each run replace only the partitions of its interval. */
  public Output partitionKey(String key) {
    return new Output(keys.with("partition_key", key));
  }

  /** Replaces the last {@code count} partitions, to take in late data. */
  public Output lastPartitions(int count) {
    return new Output(keys.with("partitions", "last", count));
  }

  /** The local folder that holds its versions. Give each asset one of its own. */
  public Output location(Path location) {
    return new Output(keys.with("location", location));
  }

  /**
   * A folder on a Hadoop file system, such as {@code s3a://lake/orders}, for a Spark job; or a
   * location whose scheme an installed sink takes.
   */
  public Output location(URI location) {
    return new Output(keys.with("location", location));
  }

  /** Has Spark point this table of its catalog at each published folder. */
  public Output registerTable(String table) {
    return new Output(keys.with("register_table", table));
  }

  /** Publishes to an existing PostgreSQL table, whose rows each run replaces. */
  public Output table(String connection, String table) {
    return new Output(keys.with("connection", connection).with("table", table));
  }

  /**
   * Publishes to an existing Iceberg table, whose rows each run replaces.
   *
   * @param table {@code catalog.database.name}, with the catalog as Spark knows it
   */
  public Output icebergTable(String table) {
    return new Output(keys.with("sink", "iceberg").with("table", table));
  }

  /** Publishes through the installed sink of this name. */
  public Output sink(String name) {
    return new Output(keys.with("sink", name));
  }

  /**
   * Sets one of the sink's own options. The value is stored as it is, so it cannot be a secret or a
   * reference to a variable.
   */
  public Output option(String name, String value) {
    return new Output(keys.with("options", name, value));
  }

  /** Names what a {@link #sink} changes in place, where that sink needs no connection. */
  public Output table(String table) {
    return new Output(keys.with("table", table));
  }

  /** Adds each run's rows to the table. */
  public Output append() {
    return new Output(keys.with("mode", "append"));
  }

  /** Updates the table's rows that have the same values in these columns, and adds the rest. */
  public Output merge(String... keyColumns) {
    return new Output(keys.with("mode", "merge").with("keys", List.of(keyColumns)));
  }

  /**
   * The columns that a merge stages, with its keys. Existing rows keep their values in all others.
   */
  public Output columns(String... columns) {
    return new Output(keys.with("columns", List.of(columns)));
  }

  /** Makes a merge keep, of two rows with one key, the one that is higher in this column. */
  public Output versionColumn(String column) {
    return new Output(keys.with("version_column", column));
  }

  /**
   * Lets this PostgreSQL role fill the staging table, which otherwise only the connection's can.
   */
  public Output stagingRole(String role) {
    return new Output(keys.with("staging_role", role));
  }

  /** An ODCS contract file. */
  public Output contract(Path file) {
    return new Output(keys.with("contract", file));
  }

  /** An ODCS contract on the classpath. */
  public Output contractResource(String name) {
    return new Output(keys.with("contract", "classpath:" + name));
  }

  /** An ODCS contract as YAML text, such as {@code DataContract.toYaml()} gives. */
  public Output contractText(String yaml) {
    return new Output(keys.with("contract", Map.of("text", yaml)));
  }

  /** Leaves the contract's custom rules for these engines, such as {@code soda}, to them. */
  public Output checkedElsewhere(String... engines) {
    return new Output(keys.with("checked_elsewhere", List.of(engines)));
  }

  /** Adds a check of an installed {@code CheckProvider}, with no options. */
  public Output check(String name) {
    return check(name, Map.of());
  }

  /** Adds a check of an installed {@code CheckProvider}. An option is a single value or a list. */
  public Output check(String name, Map<String, ?> options) {
    return check(name, name, options);
  }

  /** As {@link #check(String, Map)}, with an id that tells two checks of one provider apart. */
  public Output check(String name, String id, Map<String, ?> options) {
    List<Object> checks = new ArrayList<>((List<?>) keys.toMap().getOrDefault("checks", List.of()));
    checks.add(Map.of("name", name, "id", id, "options", Map.copyOf(options)));
    return new Output(keys.with("checks", List.copyOf(checks)));
  }

  /** How the contract's engine reads the files, where their names do not say. */
  public Output format(String format) {
    return new Output(keys.with("format", format));
  }

  /**
   * Of text files that have no byte order mark, such as {@code windows-1252}. The default is UTF-8.
   */
  public Output encoding(String name) {
    return new Output(keys.with("encoding", name));
  }

  /** Spellings of null in text files, such as {@code NA}. */
  public Output nullValues(String... spellings) {
    return new Output(keys.with("null_values", List.of(spellings)));
  }

  /**
   * Keeps each partition's newest {@code versions}, and any replaced less than {@code time} ago.
   */
  public Output retain(int versions, Duration time) {
    return new Output(keys.with("retain", "versions", versions).with("retain", "for", time));
  }

  DefinitionKeys keys() {
    return keys;
  }
}
