package dev.penstock.kafka.internal.loop;

import dev.penstock.kafka.internal.step.RecordProcessor;
import dev.penstock.kafka.internal.step.StepContent;
import dev.penstock.runtime.internal.model.stream.StepRange;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Reads a {@link StepInput} from one fence to the next. It is for the job's thread. */
public interface StepReader extends AutoCloseable {
  /** A step ends early once it takes this much of the heap. Two are held at a time. */
  long MAX_STEP_BYTES = Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 16);

  /** What a step records of its input. */
  record StepEnd(
      StreamPosition position, Optional<Instant> watermark, Map<String, String> restorePoint) {}

  /** Where the reading begins. */
  StepEnd start();

  /** How far the records have been processed. */
  StreamPosition position();

  /** Has the reading end at a later position, or go on freely, and returns whether it will end. */
  boolean limit(Optional<StreamPosition> until);

  boolean isAtLimit();

  /** Whether a record lies before a confirmed position, and so is not read again. */
  boolean isBefore(StepContent.RecordPlace place, StreamPosition confirmed);

  /**
   * Processes the records that are at hand.
   *
   * @param wait how long to wait if there are none
   * @param isFull asked after every few records, and after each once they have made many bytes
   */
  void read(Duration wait, RecordProcessor processor, BooleanSupplier isFull)
      throws InterruptedException;

  /**
   * Ends a step, while no commit is under way. The result is asked on the thread that commits.
   * Either fails if the input was replaced.
   *
   * @param upstream the heads of the streams that write inputs, as of the last report
   */
  Supplier<StepEnd> endStep(StepContent content, Map<String, StepRange> upstream);

  @Override
  void close();
}
