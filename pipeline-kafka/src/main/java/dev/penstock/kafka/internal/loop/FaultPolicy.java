package dev.penstock.kafka.internal.loop;

import dev.penstock.kafka.Streaming;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.failure.FailureAnalysis;
import dev.penstock.runtime.spi.FailureClassifier;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides whether the loop recovers from a fault or ends with it, and makes the pause before it
 * recovers.
 */
final class FaultPolicy {
  private static final Logger LOG = LoggerFactory.getLogger(Streaming.class);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(50);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(15);

  /**
   * A fault that a fence may mend, and that is not known to pass, is given this many tries in a
   * row.
   */
  private static final int MAX_DOUBTFUL = 3;

  private final RunServices run;
  private final Optional<KafkaCluster> cluster;
  private long confirmedAtLastFault = -1;
  private int inARow;
  private int doubtful;

  FaultPolicy(RunServices run, Optional<KafkaCluster> cluster) {
    this.run = run;
    this.cluster = cluster;
  }

  /** The exception with which a fault ends the job. */
  Exception explained(Exception thrown) {
    boolean ofCommit = thrown instanceof FailedCommitException;
    Exception fault = ofCommit && thrown.getCause() instanceof Exception cause ? cause : thrown;
    return fault instanceof KafkaException && cluster.isPresent()
        ? cluster
            .get()
            .failure(
                (ofCommit ? "commit a step of " : "go on with ") + run.spec().pipelineId(), fault)
        : fault;
  }

  /**
   * Returns false if the job must end. Otherwise it returns after a pause, which grows while no
   * step is confirmed.
   *
   * @param confirmed how many steps are confirmed so far
   */
  boolean waitOut(Exception thrown, long confirmed) throws InterruptedException {
    if (confirmed != confirmedAtLastFault) {
      confirmedAtLastFault = confirmed;
      inARow = 0;
      doubtful = 0;
    }
    Exception fault = explained(thrown);
    FailureClass kind =
        FailureAnalysis.classify(fault, FailureClassifier.Phase.EXECUTE, false)
            .orElse(FailureClass.UNCLASSIFIED);
    boolean ofCommit = thrown instanceof FailedCommitException;
    boolean passes =
        kind.isRetryable()
            || kind == FailureClass.OUTCOME_UNKNOWN
            || (ofCommit && kind == FailureClass.CONFLICT);
    // Recovery names expired offsets. It also finds orders that were given while the lease had
    // lapsed, for which the store refuses a step.
    boolean mayBeMended =
        ofCommit || thrown instanceof OffsetOutOfRangeException || isOutOfTurn(thrown);
    if (!passes && !(mayBeMended && ++doubtful < MAX_DOUBTFUL)) {
      return false;
    }
    if (passes || ofCommit) {
      LOG.warn(
          "The stream pauses, and then goes on from its last step. {}",
          FailureAnalysis.describe(fault, run.redactor(), run.classification()));
    }
    run.sleep(
        Collections.min(
            List.of(FIRST_PAUSE.multipliedBy(1L << Math.min(inARow++, 10)), LONGEST_PAUSE)));
    return true;
  }

  private static boolean isOutOfTurn(Exception thrown) {
    return thrown instanceof PipelineException
        && String.valueOf(thrown.getMessage()).startsWith("Cannot decide step");
  }
}
