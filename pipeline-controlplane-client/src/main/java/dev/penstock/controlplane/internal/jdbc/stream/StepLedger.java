package dev.penstock.controlplane.internal.jdbc.stream;

import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRank;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRepository;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.invalidation.InvalidInputs;
import dev.penstock.controlplane.internal.jdbc.invalidation.InvalidationCascade;
import dev.penstock.controlplane.internal.jdbc.outbox.ProgressEvents;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.scheduling.StreamReaders;
import dev.penstock.controlplane.internal.jdbc.step.StepCompaction;
import dev.penstock.controlplane.internal.jdbc.step.StepRepository;
import dev.penstock.controlplane.internal.jdbc.step.StepRow;
import dev.penstock.runtime.internal.model.asset.FileTotals;
import dev.penstock.runtime.internal.model.asset.StoredVersion;
import dev.penstock.runtime.internal.model.quality.GateVerdict;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.model.stream.StepRange;
import dev.penstock.runtime.internal.model.stream.StepRecord;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Publication;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Records what became of a stream's steps, as versions of its outputs. The caller has locked a run
 * of the stream, its pipeline, and the assets of {@link #lockAssets}, and saves the state.
 */
record StepLedger(StoreTx tx, String pipelineId) {

  /** Locks the outputs of a run and of the decided steps, which an earlier run may have made. */
  void lockAssets(RunRow run, StreamState state) {
    Stream<RunRow> earlier =
        state.decided().stream()
            .map(DecidedStep::runId)
            .distinct()
            .filter(id -> !id.equals(run.runId()))
            .map(id -> RunRepository.get(tx, id));
    tx.lock(
        "asset",
        Stream.concat(Stream.of(run), earlier)
            .flatMap(it -> it.plan().layouts().stream())
            .map(AssetLayout::asset)
            .distinct()
            .toList());
  }

  /**
   * Confirms the decided steps up to a number. Only that step's ranges are known, so an earlier one
   * gets all that lies before their ends.
   */
  StreamState confirmThrough(StreamState state, long number, Map<String, OffsetRanges> written) {
    // A new head inherits the old one's invalidation, which must not arrive in between.
    InvalidInputs.excludeInvalidations(tx);
    StreamState next = state;
    while (!next.decided().isEmpty() && next.decided().get(0).number() <= number) {
      DecidedStep step = next.decided().get(0);
      RunRow run = RunRepository.get(tx, step.runId());
      for (AssetLayout layout : run.plan().layouts()) {
        confirm(
            run,
            layout,
            step,
            next,
            Optional.ofNullable(written.get(layout.asset())),
            step.number() == number);
      }
      auditUnlessRoutine(step, next.position());
      if (run.isHeldBy(new AttemptStore.AttemptLease(step.runId(), step.attempt()))) {
        ProgressEvents.confirmed(tx, next.head(), step);
      }
      next = next.confirmingOldest(now());
    }
    return next;
  }

  /** Records that none of the decided steps after a number will commit. */
  void voidDecided(StreamState state, long after) {
    StreamPosition from = state.position();
    for (DecidedStep step : state.decided()) {
      if (step.number() > after) {
        withhold(RunRepository.get(tx, step.runId()), step, from, Publication.VOID);
        AuditTrail.change(
            tx,
            "stream.voided",
            pipelineId,
            "step %s of run %s did not commit, so its input is read again"
                .formatted(step.number(), step.runId()));
      }
      from = step.submission().position();
    }
  }

  /** Records a step that readers do not get. */
  void withhold(RunRow run, DecidedStep step, StreamPosition from, Publication publication) {
    tx.inBatch(
        writes -> {
          for (AssetLayout layout : run.plan().layouts()) {
            StepRange range = StepRange.of(step, layout.asset(), from, Optional.empty());
            StepRepository.insert(
                writes,
                record(run, layout, step, range, publication, Optional.empty()),
                Optional.empty());
          }
        });
  }

  /** A routine step joins the head if that began in the same minute. */
  private void confirm(
      RunRow run,
      AssetLayout layout,
      DecidedStep step,
      StreamState before,
      Optional<OffsetRanges> written,
      boolean exact) {
    AssetSlot slot = AssetSlot.whole(layout.asset());
    Optional<StepRow> head = StepRepository.head(tx, layout.asset());
    Optional<String> current =
        head.map(row -> row.version().version())
            .or(() -> SlotRepository.find(tx, slot).map(SlotRepository.SlotRow::version));
    Optional<OffsetRanges> ends =
        head.flatMap(row -> row.steps().written()).map(OffsetRanges::atEnd);
    StepRange plain =
        StepRange.of(
            step,
            layout.asset(),
            before.position(),
            written
                .map(own -> exact ? own : own.backTo(ends))
                .map(own -> ends.map(it -> it.through(own)).orElse(own))
                .or(() -> ends));
    boolean lostSteps =
        step.submission().reset()
            && before
                .orders()
                .approvedReset()
                .filter(
                    it -> it.lostSteps() && step.approvalId().equals(Optional.of(it.approvalId())))
                .isPresent();
    StepRange range = lostSteps ? LostSteps.cover(tx, plain, ends) : plain;
    StepRecord record = record(run, layout, step, range, Publication.PUBLISHED, current);
    Optional<StepRow> open =
        head.filter(row -> row.canTakeIn(run.runId(), range) && isLike(row, record));
    StreamReaders.notifyOf(tx, layout.asset(), head.map(StepRow::steps), range);
    StatementBatch writes = tx.batch();
    if (open.isPresent()) {
      StepRepository.rewrite(writes, open.get().id(), open.get().record().through(record));
    } else {
      StepRepository.insert(writes, record, head.flatMap(StepRow::invalidation));
      VersionRepository.replace(writes, slot, current);
    }
    if (head.isEmpty()) {
      // The table may have been loaded by batch runs, and may still hold their wrong rows.
      writes.execute();
      InvalidationCascade.passOn(tx, layout.asset(), step.version());
    }
    VersionRank rank =
        new VersionRank(range.watermark().map(EpochMicros::of), run.order().orElseThrow());
    SlotRepository.point(
        writes,
        new SlotRepository.SlotRow(slot, step.number(), step.version(), rank, true, false, false),
        Optional.empty());
    writes.execute();
    head.ifPresent(
        row -> StepCompaction.catchUp(tx, layout.asset(), row.record().endedAt(), now()));
  }

  private static boolean isLike(StepRow head, StepRecord next) {
    return head.version().verdict().status() == next.version().verdict().status()
        && head.version()
            .createdAt()
            .truncatedTo(ChronoUnit.MINUTES)
            .equals(next.endedAt().truncatedTo(ChronoUnit.MINUTES));
  }

  private StepRecord record(
      RunRow run,
      AssetLayout layout,
      DecidedStep step,
      StepRange range,
      Publication publication,
      Optional<String> supersedes) {
    GateVerdict verdict =
        new StepGate(RunRepository.definition(tx, run), step.submission()).verdict(layout.asset());
    StoredVersion version =
        new StoredVersion(
            AssetSlot.whole(layout.asset()),
            step.version(),
            Optional.of(run.runId()),
            publication,
            publication == Publication.PUBLISHED,
            supersedes,
            true,
            layout.location(),
            false,
            FileTotals.NONE,
            Optional.of(step.submission().output(layout.asset()).rows()),
            verdict,
            now());
    return new StepRecord(version, range, now());
  }

  private void auditUnlessRoutine(DecidedStep step, StreamPosition from) {
    StreamPosition to = step.submission().position();
    String which =
        "step %s of run %s, under approval %s"
            .formatted(step.number(), step.runId(), step.approvalId().orElse(""));
    if (step.submission().reset()) {
      AuditTrail.change(
          tx,
          "stream.reset",
          pipelineId,
          "%s, skips %s and reads %s again: from %s to %s"
              .formatted(
                  which,
                  SafeText.count(from.distanceTo(to.within(from)), "offset"),
                  SafeText.count(to.distanceTo(from.within(to)), "offset"),
                  from.describe(),
                  to.describe()));
    } else if (step.submission().usesWaiver()) {
      AuditTrail.change(tx, "stream.waived", pipelineId, which + ", up to " + to.describe());
    }
  }

  private Instant now() {
    return EpochMicros.toInstant(tx.now());
  }
}
