package dev.penstock.spark.internal.sink.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.runtime.Run;
import dev.penstock.spark.internal.session.SparkSessions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.spark.SparkCatalog;
import org.apache.iceberg.types.Types;

/** The catalog {@code lake}, on SQLite. The workers that a test starts share it. */
public final class Lake {
  static final Schema ORDERS =
      new Schema(
          Types.NestedField.optional(1, "day", Types.DateType.get()),
          Types.NestedField.optional(2, "id", Types.IntegerType.get()),
          Types.NestedField.optional(3, "note", Types.StringType.get()));

  static final PartitionSpec BY_DAY = PartitionSpec.builderFor(ORDERS).identity("day").build();

  private static final String HOME = "TEST_LAKE";
  private static final String FOLDER =
      Optional.ofNullable(System.getenv(HOME)).orElseGet(Lake::newFolder);

  private static final Map<String, String> OPTIONS =
      Map.of(
          "catalog-impl",
          WatchedCatalog.class.getName(),
          "uri",
          "jdbc:sqlite:" + FOLDER + "/catalog.db?journal_mode=WAL&busy_timeout=30000",
          "warehouse",
          FOLDER,
          // The checksummed file system starts a process for each file that it makes.
          "hadoop.fs.file.impl",
          PlainDisk.class.getName(),
          "hadoop.fs.file.impl.disable.cache",
          "true");

  private static Catalog catalog;

  private Lake() {}

  /** As {@code spark-submit} would; and for a session that another test has started. */
  public static void configure() {
    Map<String, String> settings = new HashMap<>();
    settings.put("spark.sql.catalog.lake", SparkCatalog.class.getName());
    OPTIONS.forEach((key, value) -> settings.put("spark.sql.catalog.lake." + key, value));
    settings.forEach(System::setProperty);
    SparkSessions.running()
        .ifPresent(spark -> settings.forEach((key, value) -> spark.conf().set(key, value)));
  }

  static Map<String, String> variables() {
    return Map.of(HOME, FOLDER);
  }

  /** The full name of a table that only the test with this folder has. */
  public static String name(Path folder, String asset) {
    UUID database = UUID.nameUUIDFromBytes(folder.toString().getBytes(UTF_8));
    return "lake.db"
        + Long.toHexString(database.getMostSignificantBits())
        + "."
        + asset.replace('.', '_');
  }

  public static void create(
      String name, Schema schema, PartitionSpec spec, Map<String, String> properties) {
    configure();
    if (!catalog().tableExists(identifier(name))) {
      catalog().createTable(identifier(name), schema, spec, properties);
    }
  }

  /** As a user who knows nothing of Penstock gets it. */
  public static Table table(String name) {
    return catalog().loadTable(identifier(name));
  }

  /** Main's rows, each with commas between its values. */
  static List<String> read(String name) {
    List<String> lines = new ArrayList<>();
    try (CloseableIterable<Record> rows = IcebergGenerics.read(table(name)).build()) {
      rows.forEach(row -> lines.add(row.get(0) + "," + row.get(1) + "," + row.get(2)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return lines;
  }

  /** Adds rows of {@link #ORDERS} with Iceberg's own writers. */
  static void append(String name, String branch, List<String> rows) throws IOException {
    Table table = table(name);
    AppendFiles append = table.newAppend().toBranch(branch);
    for (List<String> ofDay :
        rows.stream().collect(Collectors.groupingBy(row -> row.split(",", -1)[0])).values()) {
      List<Record> records = ofDay.stream().map(Lake::parse).toList();
      PartitionKey partition = new PartitionKey(table.spec(), ORDERS);
      partition.partition(new InternalRecordWrapper(ORDERS.asStruct()).wrap(records.get(0)));
      DataWriter<Record> writer =
          new GenericFileWriterFactory.Builder(table)
              .build()
              .newDataWriter(
                  OutputFileFactory.builderFor(table, 0, 0).build().newOutputFile(),
                  table.spec(),
                  partition);
      try (writer) {
        writer.write(records);
      }
      append.appendFile(writer.toDataFile());
    }
    append.commit();
  }

  /** Deletes rows of {@link #ORDERS} as the merges of store format 1 did. */
  static void deleteByEquality(String name, int... ids) {
    DeleteFile file = equalityDeletes(name, ids);
    table(name).newRowDelta().addDeletes(file).commit();
  }

  /** The file reaches every partition, through a spec that is added to the table for it. */
  static DeleteFile equalityDeletes(String name, int... ids) {
    TableOperations operations = ((BaseTable) table(name)).operations();
    TableMetadata base = operations.current();
    operations.commit(
        base,
        TableMetadata.buildFrom(base).addPartitionSpec(PartitionSpec.unpartitioned()).build());
    Table table = table(name);
    Schema key = ORDERS.select("id");
    EqualityDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .equalityDeleteRowSchema(key)
            .equalityFieldIds(new int[] {key.findField("id").fieldId()})
            .build()
            .newEqualityDeleteWriter(
                OutputFileFactory.builderFor(table, 0, 0).build().newOutputFile(),
                table.specs().values().stream()
                    .filter(PartitionSpec::isUnpartitioned)
                    .findFirst()
                    .orElseThrow(),
                null);
    try (writer) {
      for (int id : ids) {
        writer.write(GenericRecord.create(key).copy("id", id));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return writer.toDeleteFile();
  }

  /** Stages rows with no Spark, on the branch that the sink has made. */
  static void stage(Run run, String asset, List<String> rows) throws IOException {
    String[] parts = run.output(asset).table().replace("`", "").split("\\.branch_", -1);
    append(parts[0], parts[1], rows);
  }

  static List<String> refs(String name, String prefix) {
    return table(name).refs().keySet().stream().filter(ref -> ref.startsWith(prefix)).toList();
  }

  private static Record parse(String row) {
    String[] cells = row.split(",", -1);
    return GenericRecord.create(ORDERS)
        .copy("day", LocalDate.parse(cells[0]), "id", Integer.valueOf(cells[1]), "note", cells[2]);
  }

  private static synchronized Catalog catalog() {
    if (catalog == null) {
      Configuration hadoop = new Configuration();
      OPTIONS.forEach((key, value) -> hadoop.set(key.replaceFirst("^hadoop\\.", ""), value));
      Map<String, String> options = new HashMap<>(OPTIONS);
      options.put("catalog-impl", JdbcCatalog.class.getName());
      catalog = CatalogUtil.buildIcebergCatalog("lake", options, hadoop);
    }
    return catalog;
  }

  private static TableIdentifier identifier(String name) {
    return TableIdentifier.parse(name.substring("lake.".length()));
  }

  private static String newFolder() {
    try {
      return Files.createTempDirectory(Path.of("target").toAbsolutePath(), "lake").toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
