package dev.penstock.runtime.internal.protocol;

import dev.penstock.runtime.internal.model.cost.MeasuredUsage;
import dev.penstock.runtime.internal.model.dataset.DatasetAccess;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The counts, datasets and dead letters that an attempt reports, however it ends.
 *
 * @param deadLetters the file of the records that it rejected
 * @param usage all that it has used so far; most heartbeats leave it out
 */
public record AttemptProgress(
    Map<String, Long> progress,
    List<DatasetAccess> touched,
    Optional<String> deadLetters,
    Optional<MeasuredUsage> usage) {
  /** A report with nothing in it. */
  public static final AttemptProgress NONE =
      new AttemptProgress(Map.of(), List.of(), Optional.empty(), Optional.empty());

  // The names in progress under which the counts of records are kept.
  public static final String READ = "records.read";
  public static final String WRITTEN = "records.written";
  public static final String FILTERED = "records.filtered";
  public static final String REJECTED = "records.rejected";

  /** Whether the run's own row has nothing to learn from it. Usage is kept with the attempt. */
  public boolean isEmpty() {
    return progress.isEmpty() && touched.isEmpty() && deadLetters.isEmpty();
  }
}
