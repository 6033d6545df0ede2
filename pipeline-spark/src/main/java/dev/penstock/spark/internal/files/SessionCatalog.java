package dev.penstock.spark.internal.files;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.definition.Grain;
import dev.penstock.runtime.internal.failure.FailureAnalysis;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.internal.worker.TableCatalog;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.spark.internal.frame.SparkColumns;
import dev.penstock.spark.internal.session.SparkSessions;
import dev.penstock.spark.internal.sink.hadoop.HadoopFolders;
import java.io.IOException;
import java.net.URI;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructField;

/** Points a table of the session's catalog at published folders, and makes it if there is none. */
public final class SessionCatalog implements TableCatalog {
  public SessionCatalog() {}

  @Override
  public void register(AssetLayout layout, AssetSlot slot, String folder) throws IOException {
    String name = layout.registerTable().orElseThrow();
    SparkSession spark = session(name);
    String table = quoted(name);
    String location = " LOCATION " + text(SparkPaths.qualified(folder));
    try {
      if (!spark.catalog().tableExists(table)) {
        create(spark, table, layout, folder);
      }
      requireExternal(spark, table);
      fitColumns(spark, table, layout, folder);
      String partition =
          slot.partition()
              .map(
                  each ->
                      " PARTITION ("
                          + SparkColumns.quoted(each.key())
                          + " = "
                          + text(each.value())
                          + ")")
              .orElse("");
      if (!partition.isEmpty()) {
        spark.sql("ALTER TABLE " + table + " ADD IF NOT EXISTS" + partition + location);
      }
      spark.sql("ALTER TABLE " + table + partition + " SET" + location);
      spark.catalog().refreshTable(table);
    } catch (Exception e) {
      throw new IOException(
          "the table "
              + name
              + " could not be pointed at it: "
              + FailureAnalysis.describe(e, SecretRedactor.PATTERNS, Classification.PUBLIC),
          e);
    }
  }

  @Override
  public Set<AssetSlot> astray(AssetLayout layout, Map<AssetSlot, String> folders)
      throws IOException {
    String name = layout.registerTable().orElseThrow();
    SparkSession spark = session(name);
    try {
      Map<String, URI> shown =
          TableLocations.of(spark, quoted(name), layout.partitionKey().isPresent());
      FileSystem disk =
          new Path(SparkPaths.qualified(layout.location()))
              .getFileSystem(SparkSessions.hadoop(spark));
      Set<AssetSlot> astray = new HashSet<>();
      folders.forEach(
          (slot, folder) -> {
            URI found = shown.get(slot.partition().map(Partition::value).orElse(""));
            Path wanted = new Path(SparkPaths.qualified(folder));
            if (found == null
                || !(new Path(found).equals(wanted)
                    || new Path(found).equals(disk.makeQualified(wanted)))) {
              astray.add(slot);
            }
          });
      return astray;
    } catch (Exception e) {
      throw new IOException(
          "the table "
              + name
              + " could not be looked up: "
              + FailureAnalysis.describe(e, SecretRedactor.PATTERNS, Classification.PUBLIC),
          e);
    }
  }

  private static SparkSession session(String name) throws IOException {
    return SparkSessions.running()
        .orElseThrow(
            () ->
                new IOException(
                    "the table "
                        + name
                        + " needs a Spark session; start it before the run, and stop it after"));
  }

  private static String quoted(String name) {
    return Stream.of(literal(name).split("\\.", -1))
        .map(SparkColumns::quoted)
        .collect(joining("."));
  }

  private static void create(SparkSession spark, String table, AssetLayout layout, String folder)
      throws IOException {
    FolderColumns columns = FolderColumns.of(spark, layout, folder);
    Optional<String> key = layout.partitionKey();
    Stream<String> data = columns.fields().stream().map(SessionCatalog::declaration);
    Stream<String> partition =
        key.stream()
            .map(
                column ->
                    SparkColumns.quoted(column)
                        + (layout.timeline().grain() == Grain.HOUR ? " STRING" : " DATE"));
    // A partitioned table's own folder stays empty, so that a repair of it finds no staged data.
    spark.sql(
        "CREATE TABLE IF NOT EXISTS %s (%s) USING %s%s LOCATION %s"
            .formatted(
                table,
                Stream.concat(data, partition).collect(joining(", ")),
                columns.format().source(),
                key.map(column -> " PARTITIONED BY (" + SparkColumns.quoted(column) + ")")
                    .orElse(""),
                text(
                    SparkPaths.qualified(
                        key.isEmpty() ? folder : layout.location() + "/_penstock/table"))));
  }

  /**
   * Adds the folder's new columns to the table. This comes before the table is pointed at the
   * folder, so that no reader sees the two disagree.
   */
  private static void fitColumns(
      SparkSession spark, String table, AssetLayout layout, String folder) throws IOException {
    Path path = new Path(SparkPaths.qualified(folder));
    if (new HadoopFolders(path.getFileSystem(SparkSessions.hadoop(spark)), folder)
        .files(path)
        .isEmpty()) {
      return;
    }
    FolderColumns columns = FolderColumns.of(spark, layout, folder);
    requireFormat(spark, table, columns.format());
    // Another process may have added columns since this session last looked.
    spark.catalog().refreshTable(table);
    List<StructField> missing = columns.missingFrom(spark.table(table).schema());
    if (!missing.isEmpty()) {
      spark.sql(
          "ALTER TABLE %s ADD COLUMNS (%s)"
              .formatted(
                  table, missing.stream().map(SessionCatalog::declaration).collect(joining(", "))));
    }
  }

  private static void requireFormat(SparkSession spark, String table, SparkFileFormat format) {
    SparkFileFormat other =
        format == SparkFileFormat.PARQUET ? SparkFileFormat.JSONL : SparkFileFormat.PARQUET;
    if (spark.sql("DESCRIBE TABLE EXTENDED " + table).collectAsList().stream()
        .anyMatch(
            row ->
                "Provider".equals(row.getString(0))
                    && other.source().equalsIgnoreCase(row.getString(1)))) {
      throw PipelineException.invalid(
          ("it reads %s, and the published files are %s; publish again in the format of the table,"
                  + " or publish every partition in the new one and drop the table, which the next"
                  + " launch makes anew")
              .formatted(other.source(), format.source()));
    }
  }

  private static String declaration(StructField field) {
    return literal(SparkColumns.quoted(field.name()) + " " + field.dataType().sql());
  }

  private static void requireExternal(SparkSession spark, String table) throws Exception {
    if (!spark.catalog().getTable(table).tableType().equals("EXTERNAL")) {
      throw PipelineException.invalid(
          "it is not an external table, so dropping it would delete published data");
    }
  }

  /**
   * Refuses a name that looks like a variable, since Spark would replace it with a value that may
   * be a secret.
   */
  private static String literal(String names) {
    if (names.contains("${")) {
      throw PipelineException.invalid(
          "a name has ${ in it, which Spark's SQL takes for a variable; rename it, or create the table yourself");
    }
    return names;
  }

  private static String text(String value) {
    return "'" + value.replace("\\", "\\\\").replace("'", "\\'").replace("$", "\\u0024") + "'";
  }
}
