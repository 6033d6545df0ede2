package dev.penstock.spark.internal.sink.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.UnappliedPublication;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.InPlaceSink;
import dev.penstock.runtime.spi.sink.PendingChange;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.spark.internal.sink.iceberg.merge.DeletedKeysFile;
import dev.penstock.spark.internal.sink.iceberg.merge.IcebergFileRows;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergCatalogs;
import dev.penstock.spark.internal.sink.iceberg.table.IcebergTarget;
import dev.penstock.spark.internal.sink.iceberg.table.SinkRefs;
import dev.penstock.spark.internal.sink.iceberg.table.SnapshotFiles;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.junit.jupiter.api.Test;

/** What a table says of its own publications, in this format and in the first. */
class IcebergMarkerTest extends OnIceberg {
  private static final AssetSlot WHOLE = AssetSlot.whole(ASSET);

  private final IcebergSink sink = new IcebergSink();

  @Test
  void aDayThatIsLaunchedAgainLeavesTheLateRowsOfALaterDay() {
    Definition.Builder daily = producing(orders().partitionKey("day").lastPartitions(3));
    RunRequest third = RunRequest.builder(daily.build()).date(DAY).build();
    RunResult failed =
        runtime.execute(
            third,
            run -> {
              throw new JobFailure(FailureClass.CONFIG_OR_BUG, "Not today.");
            });
    assertThat(failed.exitCode()).isEqualTo(ExitCode.FAILED);
    published(
        daily, DAY.plusDays(1), stages(row(2, 1, "early"), row(2, 2, "late"), row(3, 3, "newer")));

    published(daily, DAY, stages(row(1, 4, "first"), row(2, 1, "early"), row(3, 3, "older")));

    assertThat(rows())
        .containsExactlyInAnyOrder(
            row(1, 4, "first"), row(2, 1, "early"), row(2, 2, "late"), row(3, 3, "newer"));
  }

  @Test
  void markersAndAWaitingMergeOfFormat1AreStillRead() throws IOException {
    published(producing(orders().merge("id")), DAY, stages(row(3, 1, "old"), row(3, 2, "old")));
    AssetLayout layout = layout();
    sink.stage(layout, "waiting");
    Lake.append(table(), SinkRefs.STAGE + "waiting", List.of(row(4, 1, "new")));
    Sink.Sealed sealed =
        IcebergCatalogs.on(Optional.of(spark), layout, target -> sealAsFormat1(target, "waiting"));
    Lake.table(table())
        .updateProperties()
        .remove("penstock.owner")
        .remove("penstock.checkpoint")
        .set("penstock.store", "first")
        .set("penstock.marker", "void 7 lost second")
        .commit();

    assertThat(sink.markers(layout, List.of(WHOLE)))
        .containsValue(new Sink.Marker("second", 7, "lost", Optional.empty()));
    assertThat(sink.voidSlots(layout, List.of(WHOLE))).containsExactly(WHOLE);
    assertThat(sink.owner(layout)).isEmpty();
    assertThat(sink.checkpoint(layout)).isEmpty();
    assertThat(sink.findDamage(layout, sealed)).isEmpty();

    Sink.Marker next = new Sink.Marker("second", 8, "waiting", Optional.of(-5L));
    List<PendingChange> pending =
        List.of(
            new UnappliedPublication.AssetChange(
                layout, new TreeMap<>(Map.of(WHOLE, next)), Optional.of("cursor")));
    assertThat(sink.apply(pending)).isEqualTo(InPlaceSink.Outcome.APPLIED);
    assertThat(sink.markers(layout, List.of(WHOLE))).containsValue(next);
    assertThat(sink.checkpoint(layout)).contains("cursor");
    assertThat(rows()).containsExactlyInAnyOrder(row(4, 1, "new"), row(3, 2, "old"));
  }

  @Test
  void aRollbackIsSeenUnderAMarkerOfFormat1() throws IOException {
    Definition.Builder replacing = producing(orders());
    otherWriterAdds(row(1, 1, "theirs"));
    long before = Lake.table(table()).currentSnapshot().snapshotId();
    String version =
        published(replacing, DAY, stages(row(3, 1, "ours"))).outputs().get(0).version();
    Lake.table(table()).updateProperties().set("penstock.marker", "1 " + version).commit();
    assertThat(sink.rolledBackSlots(layout())).isEmpty();

    Lake.table(table()).manageSnapshots().rollbackTo(before).commit();

    assertThat(sink.rolledBackSlots(layout())).containsExactly(WHOLE);
  }

  @Test
  void aBlockedRunThatHasLostAFileIsNotApproved() throws IOException {
    RunResult blocked =
        run(
            producing(orders()),
            DAY,
            run -> {
              stages(row(3, 1, "held")).run(run);
              run.output(ASSET)
                  .emit(CheckResult.of("x", CheckOutcome.FAILED, Severity.ERROR, null, "No."));
            });
    Table table = Lake.table(table());
    long sealed = table.refs().get(Lake.refs(table(), SinkRefs.SEALED).get(0)).snapshotId();
    table.io().deleteFile(SnapshotFiles.of(table, sealed).data().get(0).location());

    assertThatThrownBy(() -> approve(blocked)).hasMessageContaining(".parquet is missing");
    assertThat(rows()).isEmpty();
  }

  private AssetLayout layout() {
    return RuntimeStore.of(store).upkeep().layout(ASSET).orElseThrow();
  }

  /** The staged rows, a delete file of their keys, and no summary. */
  private static Sink.Sealed sealAsFormat1(IcebergTarget target, String version)
      throws IOException {
    StagingBranch staging = new StagingBranch(target, version);
    Table table = target.at(target.current());
    SnapshotFiles staged = SnapshotFiles.of(table, staging.head(target.current()));
    Schema id = table.schema().select("id");
    List<DeleteFile> keys =
        DeletedKeysFile.write(
            table, id, List.of(2), out -> new IcebergFileRows(table).read(staged.data(), id, out));
    Snapshot snapshot = new SnapshotFiles(staged.data(), keys).alone(target, target.current());
    target.commit(
        base ->
            Optional.of(
                staging.seal(
                    TableMetadata.buildFrom(base).addSnapshot(snapshot), snapshot.snapshotId())));
    return new Sink.Sealed(
        WHOLE,
        target.destination().location() + ".tag_" + staging.tag(),
        new TreeMap<>(),
        Optional.of(1L),
        Long.toString(snapshot.snapshotId()));
  }
}
