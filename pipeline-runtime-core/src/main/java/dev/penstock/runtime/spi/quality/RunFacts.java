package dev.penstock.runtime.spi.quality;

import dev.penstock.runtime.Partition;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** What a check may compare an output with: its history, the job's figures and the run's data. */
public interface RunFacts {
  /**
   * The known row counts of up to {@code last} earlier publications: those of the partitions before
   * this one, or of the earlier versions of an asset that has no partitions.
   */
  List<Long> earlierCounts(Optional<Partition> partition, int last);

  /** Empty unless the job counted what it read. */
  Optional<RecordCounts> counts();

  /** The control total of this name that the job states, or else the run's parameter. */
  Optional<BigDecimal> total(String name);

  /**
   * The data of the run's other output, or else of its input, that has one of the names; none if
   * there is no such asset. A name may be the asset's whole name or its last part, in any case.
   */
  List<DataLocation> related(List<String> names);

  /** The encoding of the text files that {@link #related} gives; empty for UTF-8. */
  default Optional<String> relatedEncoding(List<String> names) {
    return Optional.empty();
  }

  /** The name of the asset that {@link #related} finds, if that asset is an input. */
  default Optional<String> relatedInput(List<String> names) {
    return Optional.empty();
  }

  /**
   * How many records the job says that it handled.
   *
   * @param writtenElsewhere whether the run has other outputs, so that only the job knows how many
   *     records it wrote in all
   */
  record RecordCounts(
      long read, long rejected, long filtered, Optional<Long> written, boolean writtenElsewhere) {}
}
