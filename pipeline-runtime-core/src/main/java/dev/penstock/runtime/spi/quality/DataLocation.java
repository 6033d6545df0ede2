package dev.penstock.runtime.spi.quality;

import java.nio.file.Path;
import java.util.List;
import javax.sql.DataSource;

/** Where an engine finds rows. */
public interface DataLocation {
  /** Files on this machine, all below the directory. */
  record LocalFiles(Path directory, List<Path> files) implements DataLocation {}

  /** A file, or all below a folder, on this machine. */
  record LocalPath(Path path) implements DataLocation {}

  /**
   * Files on a Hadoop file system.
   *
   * @param files their names below the folder; empty for whatever is there
   */
  record RemoteFiles(String folder, List<String> files) implements DataLocation {}

  /**
   * Rows of a PostgreSQL table.
   *
   * @param name as SQL spells it
   * @param filter an SQL condition
   */
  record JdbcTable(DataSource database, String name, String filter) implements DataLocation {}
}
