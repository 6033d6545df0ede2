package dev.penstock.runtime.internal.attempt;

import dev.penstock.runtime.DeadLetter;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Records;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.model.run.StoredRun;
import dev.penstock.runtime.internal.protocol.AttemptProgress;
import dev.penstock.runtime.internal.protocol.GateSubmission.SubmittedVersion;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.spec.PipelineSpec.DeadLetters;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.worker.ClaimedAttempt;
import dev.penstock.runtime.store.RunRecord;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The {@link Records} that a job is handed. */
final class DefaultRecords implements Records {

  private final ClaimedAttempt claim;
  private final LeaseHeartbeat heartbeat;
  private final RuntimeStore store;
  private final Optional<DeadLetterFile> deadLetters;
  private volatile boolean replayRead;
  private volatile boolean overLimit;

  DefaultRecords(ClaimedAttempt claim, LeaseHeartbeat heartbeat, RuntimeStore store) {
    this.claim = claim;
    this.heartbeat = heartbeat;
    this.store = store;
    deadLetters =
        claim
            .spec()
            .deadLetters()
            .filter(declared -> !claim.spec().isStream())
            .map(declared -> new DeadLetterFile(claim, store.upkeep()));
  }

  @Override
  public void read(long count) {
    add(AttemptProgress.READ, count);
  }

  @Override
  public void written(long count) {
    add(AttemptProgress.WRITTEN, count);
  }

  @Override
  public void filtered(long count) {
    add(AttemptProgress.FILTERED, count);
  }

  @Override
  public void reject(String position, String reason, String content) {
    DeadLetterFile letters =
        deadLetters.orElseThrow(
            () ->
                PipelineException.invalid(
                    "Cannot reject a record: the definition has no dead_letters. Add, say, 'dead_letters: {max_rejected: 100}'."));
    letters.add(position, reason, content);
    requireCount(add(AttemptProgress.REJECTED, 1));
  }

  @Override
  public boolean isReplay() {
    return claim.context().writtenParameters().containsKey(RunOptions.REPLAY);
  }

  @Override
  public Stream<DeadLetter> replayed() {
    if (!isReplay() || deadLetters.isEmpty()) {
      throw PipelineException.invalid(
          "Cannot read dead letters: this run is no replay. Ask isReplay() first.");
    }
    replayRead = true;
    String source = claim.context().parameter(RunOptions.REPLAY);
    RunRecord run = StoreRetry.briefly(() -> store.runs().find(source)).orElseThrow();
    return deadLetters
        .get()
        .read(
            Path.of(run.deadLetterFile().orElseThrow()),
            run.progress().getOrDefault(AttemptProgress.REJECTED, 0L));
  }

  /** Fails a job that has returned, if it rejected too much or ignored what it was to replay. */
  void requireAcceptable() {
    if (isReplay() && !replayRead) {
      throw PipelineException.invalid(
          "Cannot replay: the job did not read run.records().replayed(). Have it do so when isReplay().");
    }
    Map<String, Long> counts = heartbeat.progress();
    long rejected = counts.getOrDefault(AttemptProgress.REJECTED, 0L);
    long read = counts.getOrDefault(AttemptProgress.READ, 0L);
    requireCount(rejected);
    Optional<BigDecimal> limit = claim.spec().deadLetters().flatMap(DeadLetters::maxPercent);
    if (limit.isPresent() && rejected > read) {
      throw PipelineException.invalid(
          "Cannot apply max_percent: the job rejected more records than it counted as read. Call run.records().read(count).");
    }
    if (limit.isPresent()
        && BigDecimal.valueOf(rejected)
                .movePointRight(2)
                .compareTo(limit.get().multiply(BigDecimal.valueOf(read)))
            > 0) {
      throw tooMany(
          rejected + " of " + SafeText.count(read, "record"), limit.get().toPlainString() + "%");
    }
  }

  /** Commits the dead letters, and returns the final counts of an attempt that goes to the gate. */
  AttemptProgress progressReport(List<SubmittedVersion> outputs) throws IOException {
    heartbeat.usage().wrote(outputs);
    Set<String> counted = heartbeat.progress().keySet();
    if (deadLetters.isPresent()
        || counted.contains(AttemptProgress.READ)
        || counted.contains(AttemptProgress.WRITTEN)) {
      add(AttemptProgress.READ, 0);
      add(AttemptProgress.REJECTED, 0);
      if (!counted.contains(AttemptProgress.WRITTEN)
          && outputs.stream().allMatch(output -> output.recordCount().isPresent())) {
        add(
            AttemptProgress.WRITTEN,
            outputs.stream().mapToLong(output -> output.recordCount().orElseThrow()).sum());
      }
    }
    return heartbeat.progressReport(
        deadLetters.isEmpty() ? Optional.empty() : deadLetters.get().commit());
  }

  /** Keeps the dead letters only if they caused the failure; a retry reads the records again. */
  AttemptProgress progressOfFailure() {
    Optional<String> evidence = Optional.empty();
    try {
      if (overLimit) {
        evidence = deadLetters.orElseThrow().commit();
      }
    } catch (IOException e) {
      // The failure is recorded without the dead letters.
    }
    return heartbeat.progressReport(evidence);
  }

  /** Deletes the dead letters unless the store has recorded them. */
  void close(StoredRun ended) {
    deadLetters.ifPresent(letters -> letters.close(ended.deadLetterFile()));
  }

  private long add(String name, long count) {
    if (count < 0) {
      throw PipelineException.invalid("Cannot count a negative number of records.");
    }
    return heartbeat.add(name, count);
  }

  private void requireCount(long rejected) {
    Optional<Integer> limit = claim.spec().deadLetters().flatMap(DeadLetters::maxRejected);
    if (limit.isPresent() && rejected > limit.get()) {
      throw tooMany(SafeText.count(rejected, "record"), limit.get().toString());
    }
  }

  private JobFailure tooMany(String rejected, String limit) {
    overLimit = true;
    return new JobFailure(
        FailureClass.BAD_DATA,
        "The job rejected %s, and dead_letters allows %s. Their reasons are in its dead letters."
            .formatted(rejected, limit));
  }
}
