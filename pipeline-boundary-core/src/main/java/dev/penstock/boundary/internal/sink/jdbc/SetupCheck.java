package dev.penstock.boundary.internal.sink.jdbc;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.WriteMode;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds what in a database's set-up would stop a publication, or make it do harm. */
record SetupCheck(SinkTransaction sql, TargetTable target) {
  /**
   * How many characters of SQL fit in a message. A run's failure is cut at 2,000, and the refusal's
   * own words take the rest.
   */
  private static final int PRINTABLE = 1_550;

  /**
   * Fails if the set-up is wrong, and changes nothing. A missing table passes, since the job may
   * still make it.
   *
   * @param outputs all tables of the run
   */
  void run(List<TargetTable> outputs) throws SQLException, SinkException {
    if (!sql.exists(target.name())) {
      return;
    }
    TablePrivileges privileges = new TablePrivileges(sql, target);
    privileges.requireAccess();
    privileges.requireStaging();
    WriteMode mode = target.destination().mode();
    if (mode == WriteMode.REPLACE) {
      requireNoCascade(outputs);
    }
    LogicalReplication replication = new LogicalReplication(sql, target);
    if (mode != WriteMode.APPEND && replication.lacksIdentity(mode == WriteMode.MERGE)) {
      throw new SinkException(
          FailureClass.CONFIG_OR_BUG,
          "it is in a publication and has no replica identity, so PostgreSQL would refuse to change its rows. Give it a primary key, or REPLICA IDENTITY FULL");
    }
    List<String> missing = missingTables();
    if (!missing.isEmpty()) {
      String all = String.join("; ", missing);
      String names =
          target.destination().asset()
              + target.destination().location()
              + target.destination().connection().orElseThrow();
      replication.requireNoSubscriber(
          names.length() + all.length() <= PRINTABLE ? all : missing.get(0),
          new SinkMetadataSchema(sql, target).format() == 1
              ? SinkMetadataSchema.CHANGED
              : List.of());
    }
  }

  private void requireNoCascade(List<TargetTable> outputs) throws SQLException, SinkException {
    ForeignKey.requireNoCascadeBehindView(sql, target);
    for (ForeignKey key : ForeignKey.referringTo(sql, outputs)) {
      if (key.parentOutput().equals(target)
          && ForeignKey.changesChildren(key.onDelete())
          && key.childOutput()
              .filter(child -> child.destination().mode() == WriteMode.REPLACE)
              .isEmpty()) {
        throw new SinkException(
            FailureClass.CONFIG_OR_BUG,
            "the foreign key %s is ON DELETE %s, so replacing these rows would change %s, which this run does not replace. Replace both in one pipeline, use mode merge, or make the key NO ACTION"
                .formatted(key.name(), key.onDelete(), key.child().table()));
      }
    }
  }

  /** The statements that make the lasting tables which this output needs and lacks. */
  private List<String> missingTables() throws SQLException, SinkException {
    List<String> statements = new ArrayList<>();
    SinkMetadataSchema metadata = new SinkMetadataSchema(sql, target);
    if (metadata.format() < 2) {
      statements.add(metadata.ddl().strip());
    }
    Optional<TombstoneTable> tombstones = MergeStaging.tombstones(sql, target);
    if (tombstones.isPresent() && !tombstones.get().exist()) {
      statements.add(tombstones.get().ddl());
    }
    return statements;
  }
}
