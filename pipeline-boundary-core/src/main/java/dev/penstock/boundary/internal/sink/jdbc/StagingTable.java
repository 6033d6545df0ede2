package dev.penstock.boundary.internal.sink.jdbc;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.SinkMessages;
import dev.penstock.runtime.spi.sink.WriteMode;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;

/** The table in which one attempt stages its rows, from its creation until it is dropped. */
final class StagingTable {
  // Two checksums of unchanged rows must agree, and must not wait for a transaction that the job
  // has open.
  private static final String STEADY_SCAN =
      """
      SET LOCAL synchronize_seqscans = off;
      SET LOCAL max_parallel_workers_per_gather = 0;
      SET LOCAL lock_timeout = '100ms'
      """;
  private static final String CHECKSUM =
      """
      SELECT coalesce(sum(hashtext(CAST(ctid AS text) || xmin)), 0)
      FROM (SELECT ctid, xmin FROM %s LIMIT 20000) first_rows
      """;

  private final SinkTransaction sql;
  private final TargetTable target;
  private final String version;
  private final TablePrivileges privileges;
  private final CrashSentinel sentinel;

  StagingTable(SinkTransaction sql, TargetTable target, String version) {
    this.sql = sql;
    this.target = target;
    this.version = version;
    privileges = new TablePrivileges(sql, target);
    sentinel = new CrashSentinel(sql, target, version);
  }

  /**
   * Makes the table, with the target's columns, defaults and NOT NULLs, but no index or other
   * constraint.
   */
  String create() throws SQLException, IOException {
    List<TargetTable.TableColumn> columns = target.requireColumns(sql);
    new SinkMetadataSchema(sql, target).create();
    new SinkMetadataTables(sql, target).addAttempt(version);
    String name = target.staging(version);
    if (TargetTable.columns(sql, name).isEmpty()) {
      String createTable = new LogicalReplication(sql, target).createTable();
      sql.execute(createTable + name + " (LIKE " + target.name() + " INCLUDING DEFAULTS)");
      new RowSecurity(sql, target).warnOfBackupRoles(privileges.openForStaging(name));
      sentinel.create();
      privileges.makePrivate(sentinel.name());
      List<String> unnumbered = privileges.unusableIdentities();
      for (TargetTable.TableColumn column : columns) {
        if (column.computed()) {
          sql.execute("ALTER TABLE " + name + " DROP " + column.quoted());
        } else if (unnumbered.contains(column.name())) {
          sql.execute("ALTER TABLE " + name + " ALTER " + column.quoted() + " DROP NOT NULL");
        } else if (column.identity().isPresent()) {
          sql.execute(
              "ALTER TABLE "
                  + name
                  + " ALTER "
                  + column.quoted()
                  + " SET DEFAULT "
                  + column.identity().get());
        }
      }
      new SinkMetadataTables(sql, target).noteRelation(version);
      if (isMerge()) {
        new MergeStaging(sql, target, version).create(createTable);
      }
    }
    return name;
  }

  long checksum() throws SQLException {
    sql.execute(STEADY_SCAN);
    return sql.count(CHECKSUM.formatted(target.staging(version)))
        + (isMerge() ? sql.count(CHECKSUM.formatted(target.deletions(version))) : 0);
  }

  /**
   * Renames the table, and fingerprints each slot's rows. The rename waits for writers that are in
   * a transaction, and shuts out all that come later.
   */
  List<Sink.Sealed> seal(List<AssetSlot> slots) throws SQLException, SinkException {
    sql.execute(
        "ALTER TABLE IF EXISTS "
            + target.staging(version)
            + " RENAME TO "
            + SinkTransaction.quote(target.sealedName(version)));
    String sealed = target.sealed(version);
    if (!new SinkMetadataTables(sql, target).isOwnRelation(version, sealed)) {
      throw new SinkException(
          FailureClass.CONFIG_OR_BUG,
          "its staging table was dropped while the job ran, so rows may be missing. Have the job add to that table and not replace it, and launch again");
    }
    requireNoCrash();
    sentinel.dropUnlessNeeded();
    privileges.closeSealed(sealed);
    if (isMerge()) {
      new MergeStaging(sql, target, version).seal();
    }
    sql.fixSpelling();
    Optional<String> deletions =
        isMerge()
            ? Optional.of(RowFingerprint.digest(sql, target.sealedDeletions(version), "TRUE"))
            : Optional.empty();
    List<TargetTable.TableColumn> columns = TargetTable.columns(sql, sealed);
    List<Sink.Sealed> versions = new ArrayList<>();
    long outside = slots.get(0).partition().isEmpty() ? 0 : sql.rows(sealed, "TRUE");
    for (AssetSlot slot : slots) {
      String filter = PartitionFilter.of(target, columns, slot);
      long rows = sql.rows(sealed, filter);
      RowFingerprint fingerprint =
          new RowFingerprint(
              filter, Optional.of(RowFingerprint.digest(sql, sealed, filter)), deletions);
      outside -= rows;
      versions.add(
          new Sink.Sealed(slot, sealed, new TreeMap<>(), Optional.of(rows), fingerprint.text()));
    }
    if (outside > 0) {
      throw new SinkException(
          FailureClass.BAD_DATA,
          "it has %s outside %s. For late data, set partitions: {last: N}"
              .formatted(SinkMessages.count(outside, "row"), AssetSlot.range(slots)));
    }
    return versions;
  }

  /**
   * Fails as TRANSIENT if the database has crashed, since an attempt that is still running can be
   * made again.
   */
  void requireNoCrash() throws SQLException, SinkException {
    if (sentinel.sawCrash()) {
      throw new SinkException(
          FailureClass.TRANSIENT,
          "the database crashed or failed over during this attempt, so staged rows may be missing. Launch it again");
    }
  }

  /**
   * Compares the sealed rows with their fingerprint. It reads their values only if {@code thorough}
   * is set.
   */
  List<String> damage(Sink.Sealed sealed, boolean thorough) throws SQLException {
    if (sentinel.sawCrash()) {
      return List.of(CrashSentinel.EMPTIED);
    }
    sql.fixSpelling();
    RowFingerprint kept = RowFingerprint.parse(sealed.fingerprint());
    List<String> damage = new ArrayList<>();
    long rows = sql.rows(sealed.storageRef(), kept.filter());
    if (rows != sealed.rows().orElseThrow()) {
      damage.add(
          "its sealed table has %s, and had %s"
              .formatted(SinkMessages.count(rows, "row"), sealed.rows().orElseThrow()));
    } else if (thorough && differs(sealed.storageRef(), kept.filter(), kept.rows())) {
      damage.add("rows of its sealed table have changed");
    }
    if (differs(target.sealedDeletions(version), "TRUE", kept.deletions())) {
      damage.add("its sealed deletions have changed");
    }
    return damage;
  }

  void drop() throws SQLException {
    new StagedColumnDetector(sql, target, version).abandon();
    sql.execute(
        "DROP TABLE IF EXISTS "
            + String.join(
                ", ",
                target.staging(version),
                target.sealed(version),
                target.deletions(version),
                target.sealedDeletions(version),
                sentinel.name()));
    new SinkMetadataTables(sql, target).removeAttempt(version);
  }

  private boolean differs(String table, String filter, Optional<String> digest)
      throws SQLException {
    return digest.isPresent()
        && !(sql.exists(table) && digest.get().equals(RowFingerprint.digest(sql, table, filter)));
  }

  private boolean isMerge() {
    return target.destination().mode() == WriteMode.MERGE;
  }
}
