package dev.penstock.runtime.spi.quality;

import dev.penstock.runtime.Partition;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** What rules may compare an output with. */
public interface RunFacts {
  /** The row counts of up to {@code last} publications before this one, where they are known. */
  List<Long> earlierCounts(Optional<Partition> partition, int last);

  /** Empty unless the job counted what it read. */
  Optional<RecordCounts> counts();

  /** A control total that the job, or else a parameter, states. */
  Optional<BigDecimal> total(String name);

  /** The data of the input or other output that goes by one of the names; empty if none does. */
  List<DataLocation> related(List<String> names);

  /** The encoding of the text files that {@link #related} gives; empty for UTF-8. */
  default Optional<String> relatedEncoding(List<String> names) {
    return Optional.empty();
  }

  /** The input that {@link #related} would give, for an engine that reads inputs in its own way. */
  default Optional<String> relatedInput(List<String> names) {
    return Optional.empty();
  }

  /**
   * The job's own counts.
   *
   * @param writtenElsewhere whether the run has other outputs, so that only the job knows how many
   *     records it wrote in all
   */
  record RecordCounts(
      long read, long rejected, long filtered, Optional<Long> written, boolean writtenElsewhere) {}
}
