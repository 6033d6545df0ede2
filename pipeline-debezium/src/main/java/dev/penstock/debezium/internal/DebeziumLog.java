package dev.penstock.debezium.internal;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNullElse;

import dev.penstock.kafka.internal.loop.StepReader;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.failure.CauseChain;
import dev.penstock.runtime.internal.text.UniqueIds;
import io.debezium.connector.postgresql.PostgresConnector;
import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.spi.OffsetCommitPolicy;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.MemoryOffsetBackingStore;
import org.jspecify.annotations.Nullable;

/**
 * Runs Debezium's engine on a replication slot, from where that slot is. Debezium keeps no position
 * of its own, and is told of a transaction only once the store has confirmed it, so the slot is
 * never ahead of the store.
 */
final class DebeziumLog implements AutoCloseable {
  private static final Duration PAUSE = Duration.ofMillis(100);
  private static final Duration LONGEST_CLOSE = Duration.ofSeconds(3);

  /** The slot can only move to a place that is remembered, and it need not visit each. */
  private static final int MAX_UNCONFIRMED = 64;

  private final SourceDatabase database;
  private final DebeziumEvents events;
  private final LongSupplier confirmedLsn;
  private final BlockingQueue<List<LogEvent>> batches = new ArrayBlockingQueue<>(1);
  private final Deque<SentCommit> unconfirmed = new ArrayDeque<>();
  private final EngineThreads threads;
  private Iterator<LogEvent> batch = Collections.emptyIterator();
  private volatile @Nullable JobFailure failure;
  private volatile boolean closed;

  private record SentCommit(long lsn, ChangeEvent<SourceRecord, SourceRecord> record) {}

  /** Starts the engine, and does not wait for it. */
  DebeziumLog(
      SourceDatabase database,
      String slot,
      SourcePublication publication,
      CellEncoder cells,
      LongSupplier confirmedLsn) {
    this.database = database;
    this.confirmedLsn = confirmedLsn;
    events = new DebeziumEvents(database, publication.tables(), cells);
    Properties settings = settings(database, slot, publication);
    threads =
        new EngineThreads(
            () ->
                DebeziumEngine.create(Connect.class)
                    .using(settings)
                    .using(OffsetCommitPolicy.always())
                    .using((success, message, error) -> ended(error))
                    .notifying(this::take)
                    .build(),
            this::ended);
  }

  /** The next event, unless none comes in that time. */
  Optional<LogEvent> poll(Duration wait) throws InterruptedException {
    if (!batch.hasNext()) {
      JobFailure fault = failure;
      if (fault != null) {
        throw fault;
      }
      batch =
          requireNonNullElse(
                  batches.poll(wait.toNanos(), TimeUnit.NANOSECONDS), List.<LogEvent>of())
              .iterator();
    }
    return batch.hasNext() ? Optional.of(batch.next()) : Optional.empty();
  }

  @Override
  public void close() {
    closed = true;
    threads.stop(LONGEST_CLOSE);
  }

  /**
   * Runs on the engine's thread. Heartbeats see to it that it is called again after a step is
   * confirmed.
   */
  private void take(
      List<ChangeEvent<SourceRecord, SourceRecord>> records,
      DebeziumEngine.RecordCommitter<ChangeEvent<SourceRecord, SourceRecord>> committer)
      throws InterruptedException {
    List<LogEvent> read = new ArrayList<>();
    SentCommit last = null;
    for (ChangeEvent<SourceRecord, SourceRecord> record : records) {
      LogEvent event = events.read(record.value()).orElse(null);
      if (event != null) {
        read.add(event);
      }
      if (event instanceof LogEvent.CommitEvent commit) {
        last = new SentCommit(commit.lsn(), record);
      }
    }
    while (!read.isEmpty() && !batches.offer(read, PAUSE.toMillis(), TimeUnit.MILLISECONDS)) {
      if (closed) {
        return;
      }
    }
    long confirmed = confirmedLsn.getAsLong();
    SentCommit done = null;
    while (!unconfirmed.isEmpty() && unconfirmed.getFirst().lsn() <= confirmed) {
      done = unconfirmed.removeFirst();
    }
    if (done != null) {
      committer.markProcessed(done.record());
      committer.markBatchFinished();
    }
    if (last != null) {
      if (unconfirmed.size() == MAX_UNCONFIRMED) {
        unconfirmed.removeLast();
      }
      unconfirmed.add(last);
    }
  }

  private void ended(@Nullable Throwable error) {
    if (failure == null) {
      failure =
          error == null
              ? new JobFailure(FailureClass.TRANSIENT, "Debezium has stopped.")
              : CauseChain.first(error, JobFailure.class).orElseGet(() -> database.failure(error));
    }
  }

  private static Properties settings(
      SourceDatabase database, String slot, SourcePublication publication) {
    Properties settings = new Properties();
    Map<String, String> own =
        Map.of(
            "PGHOST",
            "hostname",
            "PGPORT",
            "port",
            "PGDBNAME",
            "dbname",
            "user",
            "user",
            "password",
            "password");
    Properties driver = database.settings();
    for (String name : driver.stringPropertyNames()) {
      boolean known =
          own.containsKey(name) || name.matches("ssl(mode|cert|key|password|rootcert|factory)");
      settings.put(
          known ? "database." + own.getOrDefault(name, name) : "driver." + name,
          driver.getProperty(name));
    }
    // An engine that is still ending would otherwise hold the names of this one's MBeans.
    String engine = slot + "_" + UniqueIds.digest(UniqueIds.next()).substring(0, 8);
    settings.putAll(
        Map.ofEntries(
            entry("name", engine),
            entry("topic.prefix", engine),
            entry("connector.class", PostgresConnector.class.getName()),
            entry("offset.storage", MemoryOffsetBackingStore.class.getName()),
            entry("plugin.name", "pgoutput"),
            entry("slot.name", slot),
            entry("publication.name", publication.name()),
            entry("publication.autocreate.mode", "disabled"),
            entry(
                "schema.include.list",
                String.join(
                    ",",
                    publication.tables().stream()
                        .map(it -> pattern(it.schema()))
                        .distinct()
                        .toList())),
            entry("message.prefix.include.list", slot),
            entry("snapshot.mode", "configuration_based"),
            entry("snapshot.mode.configuration.based.start.stream", "true"),
            entry("provide.transaction.metadata", "true"),
            entry("skipped.operations", "none"),
            entry("tombstones.on.delete", "false"),
            entry("include.unknown.datatypes", "true"),
            entry("converters", "text"),
            entry("text.type", CellTextConverter.class.getName()),
            entry("event.converting.failure.handling.mode", "fail"),
            entry("lsn.flush.mode", "connector"),
            entry("status.update.interval.ms", "1000"),
            entry("errors.max.retries", "0"),
            entry("slot.max.retries", "0"),
            entry("poll.interval.ms", "20"),
            entry("max.batch.size", "1024"),
            entry("max.queue.size", "4096"),
            entry("max.queue.size.in.bytes", Long.toString(StepReader.MAX_STEP_BYTES / 2)),
            entry("record.processing.threads", "1")));
    return settings;
  }

  /** A regular expression for just that name, with no comma in it. */
  private static String pattern(String name) {
    return name.codePoints().mapToObj("\\x{%x}"::formatted).collect(Collectors.joining());
  }
}
