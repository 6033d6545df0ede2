package dev.penstock.kafka;

import dev.penstock.kafka.internal.read.BatchInput;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.internal.attempt.RunServices;
import java.util.stream.Stream;

/** Reads the topics that a batch job has as inputs. */
public final class Topics {
  private Topics() {}

  /**
   * Returns the committed records of an input, one partition after another, in constant memory.
   * Records that only delete a key are left out. The runtime closes the result if the job does not.
   *
   * <p>For an asset that a stream writes, these are the pinned records whose event time is in the
   * run's interval. For an input with {@code mode: read_new}, they are the records since the last
   * published run, or the dead letters in a replay. The job must then read to the end, or the run
   * fails, since nobody could tell which records it has dealt with.
   *
   * @param type a record, a bean or {@code Map}; on a JSON topic also {@code String} or {@code
   *     byte[]}
   * @throws PipelineException if the asset is not among the inputs, or is not a topic
   * @throws JobFailure here or while reading, if offsets have expired, the topic was made anew, or
   *     Kafka does not answer
   */
  public static <T> Stream<T> read(Run run, String asset, Class<T> type) {
    return new BatchInput<>(RunServices.of(run), asset, type).rows();
  }
}
