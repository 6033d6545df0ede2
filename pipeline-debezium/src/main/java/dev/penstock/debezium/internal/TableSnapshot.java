package dev.penstock.debezium.internal;

import dev.penstock.kafka.RowChange;
import dev.penstock.kafka.internal.step.ChangeRecords;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows that tables already have, in the order in which they are stored, a few pages to a
 * transaction. It can go on after a crash, from a cursor that holds no cell.
 *
 * <p>The replication slot is made first. So a row that is moved or changed meanwhile also comes
 * from the log, afterwards, and any other row stays in its place. A table that is rewritten, as by
 * VACUUM FULL, is read again.
 */
final class TableSnapshot {
  static final String CURSOR = "snapshot";
  private static final int PAGES = 128;
  private static final int FETCHED_ROWS = 200;

  /** A place is the number of a page, and then these bits for the row's number in it. */
  private static final int ROW_BITS = 16;

  private static final String FILE =
      "SELECT pg_relation_filenode(?::regclass)::bigint, pg_relation_size(?::regclass) / current_setting('block_size')::int";

  /** The log has no computed columns, so the snapshot has none either. */
  private static final String COLUMNS =
      "SELECT attname, atttypid::bigint FROM pg_attribute WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum";

  private final Connection connection;
  private final List<SourceTable> tables;
  private final CellEncoder cells;
  private int index;
  private TableFile file;
  private long place;

  /** Takes a row, and says whether it wants another. */
  interface RowTaker {
    boolean take(SourceTable table, long place, ChangeRecords.EncodedChange change)
        throws InterruptedException;
  }

  /**
   * A table's file, with the pages that it had when its reading began. Later ones hold only rows
   * that the log has.
   */
  private record TableFile(long id, long pages) {}

  TableSnapshot(
      Connection connection,
      List<SourceTable> tables,
      CellEncoder cells,
      Map<String, String> cursor) {
    this.connection = connection;
    this.tables = tables;
    this.cells = cells;
    long[] saved =
        Stream.of(cursor.getOrDefault(CURSOR, "0 0 0 0").split(" ", -1))
            .mapToLong(Long::parseLong)
            .toArray();
    index = (int) saved[0];
    file = new TableFile(saved[1], saved[2]);
    place = saved[3];
  }

  /** Where it has come to, for a step's restore point. */
  Map<String, String> cursor() {
    return Map.of(CURSOR, index + " " + file.id() + " " + file.pages() + " " + place);
  }

  /** The number of the file that is being read. A place names a row only within one file. */
  long fileId() {
    return file.id();
  }

  /** Hands over the rows of the next pages, and returns whether all tables are read. */
  boolean read(RowTaker taker) throws SQLException, InterruptedException {
    SourceTable table = tables.get(index);
    connection.setAutoCommit(false);
    SourceDatabase.execute(
        connection, "LOCK TABLE ONLY " + table.qualified() + " IN ACCESS SHARE MODE");
    TableFile now =
        SourceDatabase.query(
                connection,
                FILE,
                row -> new TableFile(row.getLong(1), row.getLong(2)),
                table.qualified(),
                table.qualified())
            .get(0);
    if (now.id() != file.id()) {
      file = now;
      place = 0;
    }
    readUntil(Math.min((place >>> ROW_BITS) + PAGES, file.pages()) << ROW_BITS, table, taker);
    connection.setAutoCommit(true);
    if (place >>> ROW_BITS >= file.pages()) {
      index++;
      file = new TableFile(0, 0);
    }
    return index == tables.size();
  }

  private void readUntil(long end, SourceTable table, RowTaker taker)
      throws SQLException, InterruptedException {
    List<CellEncoder.SourceColumn> columns =
        SourceDatabase.query(
            connection,
            COLUMNS,
            row -> new CellEncoder.SourceColumn(row.getString(1), row.getLong(2)),
            table.qualified());
    String sql =
        "SELECT t.ctid, %s FROM ONLY %s t WHERE t.ctid > '%s' AND t.ctid < '%s' ORDER BY 1"
            .formatted(
                String.join(
                    ", ",
                    columns.stream()
                        .map(
                            it ->
                                SourceDatabase.quoted(it.name())
                                    + (cells.isMoney(it.type()) ? "::numeric" : ""))
                        .toList()),
                table.qualified(),
                tid(place),
                tid(end));
    long now = System.currentTimeMillis();
    try (Statement select = connection.createStatement()) {
      select.setFetchSize(FETCHED_ROWS);
      try (ResultSet rows = select.executeQuery(sql)) {
        while (rows.next()) {
          List<@Nullable String> texts = new ArrayList<>(columns.size());
          for (int i = 0; i < columns.size(); i++) {
            texts.add(rows.getString(i + 2));
          }
          place = placeOf(rows.getString(1));
          if (!taker.take(
              table,
              place,
              cells.change(table, RowChange.Operation.SNAPSHOT, now, columns, texts))) {
            return;
          }
        }
      }
    }
    place = end;
  }

  private static String tid(long place) {
    return "(" + (place >>> ROW_BITS) + "," + (place & ((1 << ROW_BITS) - 1)) + ")";
  }

  private static long placeOf(String tid) {
    int comma = tid.indexOf(',');
    return Long.parseLong(tid, 1, comma, 10) << ROW_BITS
        | Long.parseLong(tid, comma + 1, tid.length() - 1, 10);
  }
}
