package dev.penstock.debezium.internal;

import dev.penstock.kafka.internal.step.ChangeRecords;
import java.time.Instant;

/** What the log says, in the order of the commits. */
sealed interface LogEvent {
  /** A row was inserted, updated or deleted. */
  record RowEvent(SourceTable table, long lsn, ChangeRecords.EncodedChange change)
      implements LogEvent {}

  /** A table was emptied. */
  record TruncateEvent(SourceTable table, long lsn) implements LogEvent {}

  /** A heartbeat of this stream has come back. */
  record HeartbeatEvent(Instant committedAt) implements LogEvent {}

  /** A transaction ends at this place, from which the log can be read again. */
  record CommitEvent(long lsn) implements LogEvent {}
}
