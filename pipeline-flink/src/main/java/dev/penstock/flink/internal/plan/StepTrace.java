package dev.penstock.flink.internal.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.stream.FlinkCheckpoint;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StreamState;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/**
 * A note beside a stream's checkpoints of a step that the store has decided. Each job leaves one
 * for its first checkpoint and for each savepoint. A store that lacks that step was restored from a
 * backup, and would otherwise accept an old savepoint as the latest state.
 */
public record StepTrace(StepMarker step, FlinkCheckpoint taken) {
  /** The latest that any job of this store has left. */
  public static Optional<StepTrace> latest(String checkpoints, String pipelineId, String storeId)
      throws IOException {
    Optional<Path> file =
        files(folder(checkpoints, pipelineId, storeId)).stream().reduce((earlier, later) -> later);
    if (file.isEmpty()) {
      return Optional.empty();
    }
    try (InputStream in = file.get().getFileSystem().open(file.get())) {
      return Optional.of(JsonCodec.read(new String(in.readAllBytes(), UTF_8), StepTrace.class));
    }
  }

  /** Whether the store has lost this step. */
  public boolean isAheadOf(StreamState state) {
    return step.step() >= state.nextStep();
  }

  /** Call it before the step's checkpoint can complete. It deletes all but the one before. */
  public void write(String checkpoints, String pipelineId) throws IOException {
    Path folder = folder(checkpoints, pipelineId, step.storeId());
    FileSystem disk = folder.getFileSystem();
    List<Path> earlier = files(folder);
    Path draft = new Path(folder, step.version() + ".draft");
    try (OutputStream out = disk.create(draft, FileSystem.WriteMode.OVERWRITE)) {
      out.write(JsonCodec.write(this).getBytes(UTF_8));
    }
    if (!disk.rename(
        draft, new Path(folder, String.format(Locale.ROOT, "%019d.json", step.step())))) {
      throw new IOException("Cannot rename " + draft + ".");
    }
    for (Path file : earlier.subList(0, Math.max(0, earlier.size() - 1))) {
      disk.delete(file, false);
    }
  }

  private static Path folder(String checkpoints, String pipelineId, String storeId) {
    return new Path(checkpoints + "/penstock/" + pipelineId + "/" + storeId);
  }

  private static List<Path> files(Path folder) throws IOException {
    return CheckpointFiles.entries(folder).stream()
        .map(FileStatus::getPath)
        .filter(it -> it.getName().endsWith(".json"))
        .sorted(Comparator.comparing(Path::getName))
        .toList();
  }
}
