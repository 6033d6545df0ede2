package dev.penstock.spark.internal.stream.checkpoint;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.spark.internal.files.RenamingDisk;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;

/**
 * Spark's checkpoint of one query, in {@code ROOT/QUERY_ID/STEP}.
 *
 * <p>Spark lets any process write to a checkpoint, so a frozen job that wakes could overwrite its
 * successor's state. Each attempt therefore moves the checkpoint to a folder of its own, named
 * after its first step. Step numbers only rise, and an attempt touches no folder with a higher
 * number than its own.
 */
public final class QueryCheckpoint {
  private static final String METADATA = "metadata";
  private static final String OFFSETS = "offsets";
  private static final String COMMITS = "commits";

  private final RenamingDisk disk;
  private final String queryId;
  private final Path folder;
  private final long step;

  /** The checkpoint of the attempt whose first step has this number. Nothing is changed yet. */
  public QueryCheckpoint(RenamingDisk disk, String queryId, long step) {
    this.disk = disk;
    this.queryId = queryId;
    this.step = step;
    folder = folder(step);
  }

  public String location() {
    return folder.toString();
  }

  /** Says why going on from the checkpoint would lose rows or state, or would double them. */
  public Optional<String> objection(long committedBatch, StreamPosition position)
      throws IOException {
    Optional<Path> found = earlier();
    if (found.isEmpty()) {
      return committedBatch == RestorePoint.NO_BATCH
          ? Optional.empty()
          : Optional.of(
              "%s has no checkpoint of the query %s. It was deleted or moved, or is another query's"
                  .formatted(disk.root(), queryId));
    }
    long planned = last(new Path(found.get(), OFFSETS));
    long finished = last(new Path(found.get(), COMMITS));
    if (planned < committedBatch) {
      return Optional.of(
          "its checkpoint %s is an older copy, which ends before batch %s"
              .formatted(found.get(), committedBatch));
    }
    if (finished > committedBatch || planned > committedBatch + 1) {
      return Optional.of(
          "its checkpoint %s has gone past the last committed step, so rows would be lost"
              .formatted(found.get()));
    }
    if (committedBatch == RestorePoint.NO_BATCH) {
      return Optional.empty();
    }
    Map<String, Map<Integer, Long>> committed = new TreeMap<>();
    position.topics().forEach((topic, it) -> committed.put(topic, it.offsets()));
    return planned(found.get(), committedBatch)
            .filter(it -> it.ends().equals(committed))
            .isPresent()
        ? Optional.empty()
        : Optional.of(
            "batch %s of its checkpoint %s is not the one that was committed"
                .formatted(committedBatch, found.get()));
  }

  /** Takes the checkpoint from the previous attempt, or starts it. Call it after the first step. */
  public void takeOver(long committedBatch) throws IOException {
    Optional<Path> found = earlier();
    if (found.isPresent()) {
      move(found.get());
    } else if (committedBatch == RestorePoint.NO_BATCH) {
      disk.write(new Path(folder, METADATA), JsonCodec.write(Map.of("id", queryId)));
    } else {
      throw taken();
    }
    for (long number : earlierSteps()) {
      disk.delete(folder(number));
    }
  }

  /** Deletes the checkpoint of a query that a reset has replaced. */
  public void deleteQuery(String replacedId) throws IOException {
    disk.delete(new Path(disk.root(), replacedId));
  }

  public PlannedBatch planned(long batch) throws IOException {
    return planned(folder, batch).orElseThrow(QueryCheckpoint::taken);
  }

  /** Whether Spark has noted that a batch is done, so that it will not run it again. */
  public boolean isFinished(long batch) throws IOException {
    return batch == RestorePoint.NO_BATCH
        || disk.files().exists(new Path(folder, COMMITS + "/" + batch));
  }

  /** The watermark that the rows of a finished batch have led to. */
  public Optional<Instant> watermarkAfter(long batch) throws IOException {
    return disk.read(new Path(folder, COMMITS + "/" + batch))
        .flatMap(text -> text.lines().skip(1).findFirst())
        .flatMap(json -> PlannedBatch.watermark(json, "nextBatchWatermarkMs"));
  }

  private Optional<PlannedBatch> planned(Path checkpoint, long batch) throws IOException {
    return disk.read(new Path(checkpoint, OFFSETS + "/" + batch)).map(PlannedBatch::parse);
  }

  /**
   * An object store gets a copy. Its metadata comes last, so that a partial copy is passed over.
   */
  private void move(Path from) throws IOException {
    if (disk.renamesAtomically()) {
      if (!disk.rename(from, folder)) {
        throw taken();
      }
      return;
    }
    List<String> names = new ArrayList<>(disk.names(from));
    names.sort(Comparator.comparing(METADATA::equals));
    for (String name : names) {
      FileUtil.copy(
          disk.files(),
          new Path(from, name),
          disk.files(),
          new Path(folder, name),
          false,
          disk.files().getConf());
    }
  }

  /** What a frozen job writes after its folder was moved has no metadata with this query's id. */
  private Optional<Path> earlier() throws IOException {
    for (long number : earlierSteps()) {
      if (disk.read(new Path(folder(number), METADATA))
          .filter(text -> text.contains(queryId))
          .isPresent()) {
        return Optional.of(folder(number));
      }
    }
    return Optional.empty();
  }

  private List<Long> earlierSteps() throws IOException {
    return numbers(folder.getParent())
        .filter(number -> number < step)
        .sorted(Comparator.reverseOrder())
        .toList();
  }

  private long last(Path log) throws IOException {
    return numbers(log).max(Comparator.naturalOrder()).orElse(RestorePoint.NO_BATCH);
  }

  private Stream<Long> numbers(Path parent) throws IOException {
    return disk.names(parent).stream().filter(name -> name.matches("\\d{1,18}")).map(Long::valueOf);
  }

  private Path folder(long number) {
    return new Path(disk.root(), queryId + "/" + number);
  }

  private static JobFailure taken() {
    return new JobFailure(
        FailureClass.TRANSIENT,
        "Cannot use Spark's checkpoint: it was moved or deleted while this job ran. Launch the stream again.");
  }
}
