package dev.penstock.runtime.spi.sink;

import static dev.penstock.runtime.spi.sink.SinkCapability.APPENDS;
import static dev.penstock.runtime.spi.sink.SinkCapability.KEEPS_SNAPSHOTS;
import static dev.penstock.runtime.spi.sink.SinkCapability.KEEPS_VERSIONS;
import static dev.penstock.runtime.spi.sink.SinkCapability.MERGES;
import static dev.penstock.runtime.spi.sink.SinkCapability.REPLACES;
import static dev.penstock.runtime.spi.sink.SinkCapability.SEVERAL_TABLES;

import java.util.Set;

/**
 * The types of Penstock's own sinks. The sinks are in other jars, but their types are here, so that
 * a process without those jars can still validate and deploy a definition that uses them.
 */
public final class BuiltInSinks {
  private BuiltInSinks() {}

  /** Folders on a local or mounted disk, from pipeline-boundary-core. It is the default. */
  public static SinkType directory() {
    return new FolderType("directory", StagingKind.LOCAL_FOLDER);
  }

  /**
   * Folders on a Hadoop file system, from pipeline-spark. A definition does not name it: it takes
   * the default's place for a URI whose scheme no other sink claims.
   */
  public static SinkType hadoop() {
    return new FolderType("hadoop", StagingKind.HADOOP_FOLDER);
  }

  /** PostgreSQL tables, from pipeline-boundary-core. It is the default for a {@code table}. */
  public static SinkType jdbc() {
    return new JdbcType("jdbc", StagingKind.SQL_TABLE);
  }

  /** Iceberg tables, from pipeline-spark. */
  public static SinkType iceberg() {
    return new IcebergType("iceberg", StagingKind.SPARK_TABLE);
  }

  /** Whether the text has a catalog, a namespace of one or more levels, and a table. */
  public static boolean isIcebergName(String table) {
    return table.matches("[\\w-]{1,128}(\\.[\\w-]{1,128}){2,8}");
  }

  private record FolderType(String name, StagingKind staging) implements SinkType {
    @Override
    public Set<SinkCapability> capabilities() {
      return Set.of(KEEPS_VERSIONS);
    }

    @Override
    public void validate(DeclaredKeys output, DeclaredKeys options) {
      output.refuse("needs 'sink: jdbc'", "table", "connection", "staging_role");
    }
  }

  private record JdbcType(String name, StagingKind staging) implements SinkType {
    @Override
    public Set<SinkCapability> capabilities() {
      return Set.of(REPLACES, APPENDS, MERGES, SEVERAL_TABLES);
    }

    @Override
    public Set<String> options() {
      return Set.of("staging_role");
    }
  }

  private record IcebergType(String name, StagingKind staging) implements SinkType {
    @Override
    public Set<SinkCapability> capabilities() {
      return Set.of(REPLACES, APPENDS, MERGES, KEEPS_SNAPSHOTS);
    }

    @Override
    public void validate(DeclaredKeys output, DeclaredKeys options) {
      output.refuse("is for 'sink: jdbc'; remove it", "staging_role");
      output.refuse(
          "is for 'sink: jdbc'; an Iceberg table's name starts with its catalog", "connection");
      if (output.text("table").filter(it -> !it.contains("${") && !isIcebergName(it)).isPresent()) {
        output.problem(
            "table",
            "an Iceberg 'table' is written catalog.database.name, such as lake.gold.orders");
      }
    }

    @Override
    public String noun() {
      return "an Iceberg table";
    }

    @Override
    public String snapshotInfix() {
      return ".tag_penstock_published_";
    }
  }
}
