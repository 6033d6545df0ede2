package dev.penstock.debezium.internal;

import dev.penstock.kafka.Streaming;
import dev.penstock.kafka.internal.loop.InputMonitor;
import dev.penstock.kafka.internal.loop.StepInput;
import dev.penstock.kafka.internal.loop.StepReader;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.model.stream.LogPosition;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.text.UniqueIds;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Works out where a stream goes on in its tables' changes, and sets the database up for that. */
final class ChangeStepInput implements StepInput {
  private static final Logger LOG = LoggerFactory.getLogger(Streaming.class);

  /** PostgreSQL's names have 63 characters at most. */
  private static final int MAX_STEM = 40;

  private final RunServices run;
  private final List<InputSpec> inputs;
  private final SourceDatabase database;

  ChangeStepInput(RunServices run) {
    this.run = run;
    inputs = run.spec().inputs().stream().filter(it -> it.changes().isPresent()).toList();
    database =
        new SourceDatabase(
            run.spec().pipelineId(),
            run.stream().plugins().connections(),
            inputs.get(0).changes().orElseThrow().connection());
  }

  @Override
  public void verify() {
    List<SourceTable> unused =
        database.call(connection -> SourceTable.allOf(database, connection, inputs));
  }

  @Override
  public StepReader open(StreamState state, Optional<StreamPosition> committed) {
    return database.call(
        connection -> {
          SourcePublication publication =
              new SourcePublication(name(), SourceTable.allOf(database, connection, inputs));
          ReplicationSlot slot = new ReplicationSlot(database, name());
          Optional<LogPosition> head = LogPosition.in(state.position());
          Optional<LogPosition> marked = committed.flatMap(LogPosition::in);
          Optional<ResetTarget.ResetKind> reset =
              state.orders().approvedReset().map(order -> order.target().kind());
          boolean toMarker = reset.equals(Optional.of(ResetTarget.ResetKind.COMMITTED));
          if (toMarker && marked.isEmpty()) {
            throw database.gap("it was reset to committed, and its sink shows no step");
          }
          Optional<LogPosition> known = toMarker ? marked : head.filter(any -> reset.isEmpty());
          if (known.isPresent()) {
            requireSameSource(connection, publication, known.get());
            slot.takeOver(connection, known.get().lsn());
            Map<String, String> restorePoint = new HashMap<>();
            if (known.map(LogPosition::sourceId).equals(head.map(LogPosition::sourceId))) {
              restorePoint.putAll(state.latest().orElseThrow().restorePoint());
            }
            if (!known.equals(head)) {
              // The store's place in the snapshot is of use only together with its own position.
              restorePoint.remove(TableSnapshot.CURSOR);
            }
            return new ChangeReader(run, database, publication, slot, known.get(), restorePoint);
          }
          String sourceId = publication.prepare(database, connection);
          long lsn = slot.recreate(connection);
          LOG.info(
              "PostgreSQL keeps the changes of {} in the replication slot {}.",
              SourceTable.names(publication.tables()),
              slot.name());
          long version =
              Math.max(
                  lsn,
                  Stream.concat(head.stream(), marked.stream())
                      .mapToLong(it -> it.version() + 1)
                      .max()
                      .orElse(0));
          boolean skipsSnapshot =
              reset
                  .map(kind -> kind == ResetTarget.ResetKind.LATEST)
                  .orElse(run.stream().settings().startsAtLatest());
          return new ChangeReader(
              run,
              database,
              publication,
              slot,
              new LogPosition(
                  SourceTable.names(publication.tables()),
                  sourceId,
                  lsn,
                  version,
                  version,
                  0,
                  skipsSnapshot),
              head.isPresent() || marked.isPresent()
                  ? Map.of(MergeTargets.UNCHECKED, "true")
                  : Map.of());
        });
  }

  @Override
  public InputMonitor monitor() {
    return new InputMonitor(run, this::ends, position -> {});
  }

  private StreamPosition ends() {
    return LogPosition.in(run.stream().state().position())
        .orElseThrow()
        .endingAt(database.call(ReplicationSlot::endOfLog));
  }

  private void requireSameSource(
      Connection connection, SourcePublication publication, LogPosition position)
      throws SQLException {
    String tables = SourceTable.names(publication.tables());
    if (!tables.equals(position.tables())) {
      throw database.gap(
          "it has read the changes of %s, and its definition now names %s"
              .formatted(position.tables(), tables));
    }
    publication.requireSame(database, connection, position.sourceId());
  }

  /** That of the slot and of the publication. Streams of one name in two stores do not share it. */
  private String name() {
    String pipelineId = run.spec().pipelineId();
    String stem = pipelineId.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
    return "penstock_%s_%s"
        .formatted(
            stem.substring(0, Math.min(stem.length(), MAX_STEM)),
            UniqueIds.digest(run.stream().storeId() + " " + pipelineId).substring(0, 8));
  }
}
