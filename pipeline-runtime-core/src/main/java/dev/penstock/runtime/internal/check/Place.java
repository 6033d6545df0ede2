package dev.penstock.runtime.internal.check;

import java.nio.file.Path;
import java.util.List;
import javax.sql.DataSource;

/** Where an engine finds rows. */
public interface Place {
  /** Files on this machine, all below the directory. */
  record Files(Path directory, List<Path> files) implements Place {}

  /** A file, or all below a folder, on this machine. */
  record Location(Path path) implements Place {}

  /**
   * Files on a Hadoop file system.
   *
   * @param files their names below the folder; empty for whatever is there
   */
  record Remote(String folder, List<String> files) implements Place {}

  /**
   * Rows of a PostgreSQL table.
   *
   * @param name as SQL spells it
   * @param filter an SQL condition
   */
  record Table(DataSource database, String name, String filter) implements Place {}
}
