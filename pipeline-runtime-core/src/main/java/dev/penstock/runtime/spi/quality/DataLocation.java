package dev.penstock.runtime.spi.quality;

import java.nio.file.Path;
import java.util.List;
import javax.sql.DataSource;

/**
 * Where a check finds data. Later versions and other sinks add kinds, so a check must fail on a
 * kind that it does not know.
 */
public interface DataLocation {
  /** Files on this machine. Each of the paths lies below the directory. */
  record LocalFiles(Path directory, List<Path> files) implements DataLocation {}

  /** One file on this machine, or all the files below a folder. */
  record LocalPath(Path path) implements DataLocation {}

  /**
   * Files on a Hadoop file system.
   *
   * @param files their names below the folder; empty for whatever is there
   */
  record RemoteFiles(String folder, List<String> files) implements DataLocation {}

  /**
   * Rows of a PostgreSQL table: {@code SELECT * FROM name WHERE filter}.
   *
   * @param name the name, quoted as SQL needs it
   * @param filter an SQL condition, which is {@code TRUE} for the whole table
   */
  record JdbcTable(DataSource database, String name, String filter) implements DataLocation {}
}
