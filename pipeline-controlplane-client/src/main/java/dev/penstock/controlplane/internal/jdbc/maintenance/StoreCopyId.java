package dev.penstock.controlplane.internal.jdbc.maintenance;

import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreSchema;
import dev.penstock.runtime.internal.text.UniqueIds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/**
 * Makes an id that tells a store from its copies, whatever tool made them. A copy has the same
 * rows, so the id depends on where the rows are kept. An id that changes needlessly costs only one
 * look at a location's markers, whereas two copies with one id could delete each other's work.
 */
public final class StoreCopyId {
  /** The server's start time counts, since nothing else sets a clone of its disk apart. */
  private static final String POSTGRES =
      """
      SELECT concat_ws(' ', store_id, current_database(), tableoid, extract(EPOCH FROM pg_postmaster_start_time()))
      FROM pipeline_store
      """;

  private static final String SQLITE = "SELECT file FROM pragma_database_list WHERE name = 'main'";

  private StoreCopyId() {}

  public static String id(StoreDatabase database) {
    String place =
        database.read(
            tx ->
                database.dialect().isShared()
                    ? tx.query(POSTGRES).mapTo(String.class).one()
                    : StoreSchema.storeId(tx)
                        + " "
                        + describe(tx.query(SQLITE).mapTo(String.class).one()));
    return UniqueIds.digest(place).substring(0, 32);
  }

  private static String describe(String file) {
    try {
      return file + " " + Files.readAttributes(Path.of(file), BasicFileAttributes.class).fileKey();
    } catch (IOException | InvalidPathException e) {
      return file;
    }
  }
}
