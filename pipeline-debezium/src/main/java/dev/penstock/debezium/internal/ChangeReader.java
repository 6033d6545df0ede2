package dev.penstock.debezium.internal;

import dev.penstock.kafka.internal.loop.StepReader;
import dev.penstock.kafka.internal.step.ChangeRecords;
import dev.penstock.kafka.internal.step.RecordProcessor;
import dev.penstock.kafka.internal.step.StepContent;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.model.stream.LogPosition;
import dev.penstock.runtime.internal.model.stream.StepRange;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.stream.StreamSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads what is left of the snapshot, and then the log.
 *
 * <p>A change's own LSN is no version, since the log has changes in the order of their writing and
 * sends them in that of their commits, and since one entry may hold many rows. So a version is that
 * LSN or the previous version plus one, whichever is higher. That comes out the same each time the
 * log is read, which also tells how much of a large transaction an earlier step has taken.
 */
final class ChangeReader implements StepReader {
  /** The partition in the origin of a dead letter, whose offset is then the change's version. */
  private static final int FROM_LOG = 0;

  private final RunServices run;
  private final StreamSession session;
  private final SourceDatabase database;
  private final SourcePublication publication;
  private final ReplicationSlot slot;
  private final LogPosition start;
  private final Connection connection;
  private final CellEncoder cells;
  private final TableSnapshot snapshot;
  private final ColumnWatch columns;
  private final Duration heartbeatPause;
  private @Nullable DebeziumLog log;
  private LogEvent.@Nullable TruncateEvent truncated;
  private Optional<LogPosition> limit = Optional.empty();
  private Optional<Instant> watermark;
  private long nextHeartbeat = System.nanoTime();
  private long lsn;
  private long versionAtLsn;
  private long version;
  private long copiedRows;
  private boolean copied;

  /**
   * The version of the last change that the log has sent. It is behind {@link #version} while
   * changes come a second time.
   */
  private long sentVersion;

  private boolean slotChecked;
  private boolean targetsUnchecked;
  private boolean snapshotEndsStep;

  ChangeReader(
      RunServices run,
      SourceDatabase database,
      SourcePublication publication,
      ReplicationSlot slot,
      LogPosition start,
      Map<String, String> restorePoint)
      throws SQLException {
    this.run = run;
    this.database = database;
    this.publication = publication;
    this.slot = slot;
    this.start = start;
    session = run.stream();
    // The outputs are incomplete until a snapshot ends, whatever they were before a reset.
    watermark = session.state().watermark().filter(any -> start.copied());
    heartbeatPause = Collections.min(List.of(session.settings().idle(), session.reportPause()));
    lsn = start.lsn();
    versionAtLsn = start.versionAtLsn();
    sentVersion = start.versionAtLsn();
    version = start.version();
    copiedRows = start.copiedRows();
    copied = start.copied();
    cells = new CellEncoder(database);
    targetsUnchecked = !copied && restorePoint.containsKey(MergeTargets.UNCHECKED);
    columns = new ColumnWatch(database, publication.tables(), restorePoint);
    connection = database.connect();
    try {
      columns.requireSame(connection);
    } catch (SQLException | RuntimeException e) {
      SourceDatabase.close(connection);
      throw e;
    }

    snapshot = new TableSnapshot(connection, publication.tables(), cells, restorePoint);
  }

  @Override
  public StepEnd start() {
    return end();
  }

  @Override
  public StreamPosition position() {
    return new LogPosition(
            start.tables(), start.sourceId(), lsn, versionAtLsn, version, copiedRows, copied)
        .stored();
  }

  /** A snapshot that is read again may have fewer rows, so its end counts as the limit. */
  @Override
  public boolean limit(Optional<StreamPosition> until) {
    limit = until.flatMap(LogPosition::in).filter(end -> !hasReached(end));
    return limit.isPresent();
  }

  @Override
  public boolean isAtLimit() {
    return snapshotEndsStep
        || (limit.isPresent() && (truncated != null || hasReached(limit.get())));
  }

  @Override
  public boolean isBefore(StepContent.RecordPlace place, StreamPosition confirmed) {
    return LogPosition.in(confirmed)
        .filter(
            at -> at.copied() && (place.partition() != FROM_LOG || place.offset() <= at.version()))
        .isPresent();
  }

  @Override
  public void read(Duration wait, RecordProcessor processor, BooleanSupplier isFull)
      throws InterruptedException {
    try {
      if (!copied) {
        readSnapshot(processor, isFull);
      } else if (truncated != null) {
        stopAt(truncated, wait);
      } else {
        readLog(wait, processor, isFull);
      }
    } catch (SQLException e) {
      throw database.failure(e);
    }
    processor.screen();
  }

  @Override
  public Supplier<StepEnd> endStep(StepContent content, Map<String, StepRange> upstream) {
    snapshotEndsStep = false;
    if (!position().equals(session.state().position())) {
      try {
        publication.requireSame(database, connection, start.sourceId());
        columns.requireSame(connection);
      } catch (SQLException e) {
        throw database.failure(e);
      }
    }
    StepEnd end = end();
    return () -> end;
  }

  @Override
  public void close() {
    SourceDatabase.close(connection);
    if (log != null) {
      log.close();
    }
  }

  private StepEnd end() {
    Map<String, String> restorePoint = new HashMap<>(columns.restorePoint());
    if (!copied) {
      restorePoint.putAll(snapshot.cursor());
    }
    if (targetsUnchecked) {
      restorePoint.put(MergeTargets.UNCHECKED, "true");
    }
    return new StepEnd(position(), watermark, restorePoint);
  }

  private boolean hasReached(LogPosition end) {
    return copied
        ? lsn >= end.lsn() && version >= end.version()
        : !end.copied() && copiedRows >= end.copiedRows();
  }

  private void readSnapshot(RecordProcessor processor, BooleanSupplier isFull)
      throws SQLException, InterruptedException {
    // The reset has withdrawn the watermark by now, so no run by interval reads an emptied table.
    if (targetsUnchecked) {
      MergeTargets.requireEmpty(run);
      targetsUnchecked = false;
    }
    copied =
        snapshot.read(
            (table, place, change) -> {
              // With the file as its partition, a refused row is not mistaken for the one that has
              // its place after a rewrite.
              int file = 1 + (int) (snapshot.fileId() % Integer.MAX_VALUE);
              accept(processor, table, file, place, change);
              copiedRows++;
              return !isAtLimit() && !isFull.getAsBoolean();
            });
    snapshotEndsStep = copied;
  }

  /** A step ends between two transactions, unless one is too large for that. */
  private void readLog(Duration wait, RecordProcessor processor, BooleanSupplier isFull)
      throws SQLException, InterruptedException {
    if (log == null) {
      log = new DebeziumLog(database, slot.name(), publication, cells, () -> confirmed().lsn());
    }
    // A row that the snapshot has missed, since it was moved meanwhile, comes before any heartbeat
    // that is sent from now on.
    if (System.nanoTime() - nextHeartbeat >= 0 && confirmed().copied()) {
      nextHeartbeat = System.nanoTime() + heartbeatPause.toNanos();
      slot.sendHeartbeat(connection);
    }
    for (Duration patience = wait; truncated == null && !isAtLimit(); ) {
      Optional<LogEvent> event = log.poll(patience);
      if (event.isPresent()) {
        take(event.get(), processor);
      }
      boolean isWhole = sentVersion == versionAtLsn || processor.bytes() >= MAX_STEP_BYTES;
      if (isWhole && (event.isEmpty() || isFull.getAsBoolean())) {
        return;
      }
      if (event.isEmpty()) {
        run.throwIfStopped();
      }
      patience = isWhole ? Duration.ZERO : wait;
    }
  }

  private void take(LogEvent event, RecordProcessor processor)
      throws SQLException, InterruptedException {
    if (!slotChecked) {
      // Debezium makes a slot that it does not find, and would then read on after a gap.
      long unused = slot.requireKept(connection, start.lsn());
      slotChecked = true;
    }
    if (event instanceof LogEvent.RowEvent row) {
      sentVersion = Math.max(sentVersion + 1, row.lsn());
      if (sentVersion > version) {
        version = sentVersion;
        accept(processor, row.table(), FROM_LOG, version, row.change());
      }
    } else if (event instanceof LogEvent.CommitEvent commit) {
      if (commit.lsn() <= lsn || sentVersion != version) {
        throw database.gap(
            "the log after LSN "
                + LogPosition.notation(lsn)
                + " is not what it was when it was first read");
      }
      lsn = commit.lsn();
      versionAtLsn = version;
    } else if (event instanceof LogEvent.HeartbeatEvent heartbeat) {
      Instant mark = heartbeat.committedAt().minus(session.settings().lateness());
      watermark = watermark.filter(mark::isBefore).or(() -> Optional.of(mark));
    } else if (event instanceof LogEvent.TruncateEvent truncate
        && !truncate.table().ignoresTruncate()) {
      truncated = truncate;
    }
  }

  private void accept(
      RecordProcessor processor,
      SourceTable table,
      int partition,
      long offset,
      ChangeRecords.EncodedChange change)
      throws InterruptedException {
    processor.accept(
        table.asset(),
        start.sourceId(),
        ChangeRecords.of(
            new StepContent.RecordPlace(table.qualified(), partition, offset), version, change));
  }

  /** Fails once all that came before is confirmed. */
  private void stopAt(LogEvent.TruncateEvent truncate, Duration wait) throws InterruptedException {
    if (position().equals(session.state().position())) {
      throw database.gap(
          "%s was truncated at LSN %s, and the log does not say which rows that removed. If the outputs are to keep them, set 'on_truncate: ignore' instead"
              .formatted(truncate.table().qualified(), LogPosition.notation(truncate.lsn())));
    }
    run.sleep(wait);
  }

  private LogPosition confirmed() {
    return LogPosition.in(session.state().position()).orElseThrow();
  }
}
