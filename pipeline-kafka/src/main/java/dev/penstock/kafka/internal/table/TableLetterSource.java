package dev.penstock.kafka.internal.table;

import dev.penstock.boundary.internal.sink.jdbc.StepTransaction;
import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.kafka.internal.letter.LetterSource;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.sink.SinkFailures;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.internal.worker.WorkerSinkEnvironment;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Reads a stream's table of dead letters for a replay. A letter's offset is made of its step and
 * its number in that step, so it keeps rising also after old letters were deleted.
 */
public final class TableLetterSource implements LetterSource {
  private static final int NUMBER_BITS = 28;
  private static final long NUMBER_MASK = (1L << NUMBER_BITS) - 1;

  /** A letter may be many megabytes, so only a few are fetched at a time. */
  private static final int PAGE = 100;

  private static final String END =
      """
      SELECT coalesce(obj_description(to_regclass(?), 'pg_class'), '') AS series, step, number
      FROM (VALUES (1)) one LEFT JOIN (
        SELECT step, number FROM %s ORDER BY step DESC, number DESC LIMIT 1) newest ON TRUE
      """;
  private static final String RANGE =
      """
      SELECT * FROM %s WHERE (step, number) >= (?, ?) AND (step, number) < (?, ?)
      ORDER BY step, number LIMIT ?
      """;

  private record NumberedLetter(long offset, DeadLetterRecord letter) {}

  private final LetterTable letters;
  private final StepTransaction transaction;

  public TableLetterSource(String pipelineId, List<AssetLayout> tables, WorkerPlugins plugins) {
    letters = new LetterTable(pipelineId);
    try {
      transaction =
          new StepTransaction(
              new WorkerSinkEnvironment(plugins.connections()), List.copyOf(tables));
    } catch (IOException e) {
      throw unreadable(letters, e);
    }
  }

  @Override
  public StreamPosition end() {
    return query(
        (connection, table) -> {
          try (PreparedStatement select = connection.prepareStatement(END.formatted(table))) {
            select.setString(1, table);
            try (ResultSet row = select.executeQuery()) {
              row.next();
              return at(
                  UniqueIds.digest(row.getString("series")).substring(0, 16),
                  row.getObject("step") == null ? 0 : offset(row) + 1);
            }
          }
        });
  }

  @Override
  public StreamPosition read(
      StreamPosition from, StreamPosition end, int most, Consumer<DeadLetterRecord> each) {
    String series = end.topics().values().iterator().next().topicId();
    long last = end.offset(letters.name(), 0).orElseThrow();
    long next =
        Optional.ofNullable(from.topics().get(letters.name()))
            .filter(it -> it.topicId().equals(series))
            .flatMap(any -> from.offset(letters.name(), 0))
            .orElse(0L);
    for (int count = 0; next < last && count < most; count += PAGE) {
      List<NumberedLetter> page = page(next, last);
      page.forEach(found -> each.accept(found.letter()));
      next = page.size() < PAGE ? last : page.get(PAGE - 1).offset() + 1;
    }
    return at(series, next);
  }

  @Override
  public void close() {
    transaction.close();
  }

  private List<NumberedLetter> page(long from, long to) {
    return query(
        (connection, table) -> {
          try (PreparedStatement select = connection.prepareStatement(RANGE.formatted(table))) {
            select.setLong(1, from >> NUMBER_BITS);
            select.setInt(2, (int) (from & NUMBER_MASK));
            select.setLong(3, to >> NUMBER_BITS);
            select.setInt(4, (int) (to & NUMBER_MASK));
            select.setInt(5, PAGE);
            List<NumberedLetter> page = new ArrayList<>();
            try (ResultSet rows = select.executeQuery()) {
              while (rows.next()) {
                page.add(new NumberedLetter(offset(rows), LetterTable.read(rows)));
              }
            }
            return page;
          }
        });
  }

  private <T> T query(StepTransaction.SideTableWork<T> work) {
    try {
      return letters.on(transaction, false, work);
    } catch (IOException e) {
      throw unreadable(letters, e);
    }
  }

  private StreamPosition at(String series, long offset) {
    return new StreamPosition(
        Map.of(letters.name(), new StreamPosition.TopicOffsets(series, Map.of(0, offset))));
  }

  private static long offset(ResultSet row) throws SQLException {
    return row.getLong("step") << NUMBER_BITS | row.getInt("number");
  }

  private static PipelineException unreadable(LetterTable letters, IOException e) {
    return new PipelineException(
        SinkFailures.exitCode(e),
        "Cannot read the dead letters in " + letters.name() + ": " + IoErrors.describe(e) + ".");
  }
}
