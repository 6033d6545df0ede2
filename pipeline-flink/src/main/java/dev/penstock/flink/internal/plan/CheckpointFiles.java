package dev.penstock.flink.internal.plan;

import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.FlinkCheckpoint;
import dev.penstock.runtime.internal.model.stream.StreamState;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.Path;

/** Finds the checkpoints and savepoints that Flink has completed, by their metadata files. */
public final class CheckpointFiles {
  private static final int MAX_LISTINGS = 10;
  private static final Pattern CHECKPOINT = Pattern.compile("chk-(\\d{1,18})");

  private CheckpointFiles() {}

  /** The newest state that has a stream's head, and so can be restored. */
  public static Optional<String> newest(StreamState state) throws IOException {
    List<DecidedStep> steps = new ArrayList<>(state.decided());
    Collections.reverse(steps);
    state.head().ifPresent(steps::add);
    for (DecidedStep step : steps) {
      FlinkCheckpoint taken = FlinkCheckpoint.of(step.submission()).orElse(null);
      Optional<String> found =
          taken == null
              ? Optional.empty()
              : state.decided().contains(step) ? committing(state, taken) : completed(taken);
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  public static boolean isComplete(String state) throws IOException {
    return metadata(new Path(state)).isPresent();
  }

  /**
   * Keeps a step's checkpoint from completing, if it has not. A stale job that completed it would
   * delete the one before, which its successor has restored. Flink refuses to write a checkpoint's
   * metadata where a folder of that name is.
   */
  public static void obstruct(FlinkCheckpoint step) throws IOException {
    Path state =
        step.kind().isSavepoint()
            ? new Path(step.path())
            : new Path(step.folder(), "chk-" + step.number());
    try {
      state.getFileSystem().mkdirs(new Path(state, "_metadata"));
    } catch (IOException e) {
      if (metadata(state).isEmpty()) {
        throw e;
      }
    }
  }

  /** The newest state that has this step. */
  public static Optional<String> completed(FlinkCheckpoint step) throws IOException {
    if (step.kind() != FlinkCheckpoint.CheckpointKind.OPENING) {
      Optional<FileStatus> later = newestIn(new Path(step.folder()), step.number());
      if (later.isPresent()) {
        return later.map(CheckpointFiles::folderOf);
      }
    }
    return step.path().isEmpty()
        ? Optional.empty()
        : metadata(new Path(step.path())).map(CheckpointFiles::folderOf);
  }

  /**
   * As {@link #completed}, for a decided step, if Flink may have committed its rows by that state.
   */
  public static Optional<String> committing(StreamState state, FlinkCheckpoint step)
      throws IOException {
    return step.commitsNothing(state)
        ? newestIn(new Path(step.folder()), step.number()).map(CheckpointFiles::folderOf)
        : completed(step);
  }

  /**
   * A job that still runs deletes each checkpoint once the next is complete, which may happen
   * during the search. So there is none only if two searches of the same listing have found none.
   */
  private static Optional<FileStatus> newestIn(Path folder, long least) throws IOException {
    List<Path> searched = null;
    while (true) {
      List<Path> checkpoints = newestFirst(folder, least);
      for (Path checkpoint : checkpoints) {
        Optional<FileStatus> found = metadata(checkpoint);
        if (found.isPresent()) {
          return found;
        }
      }
      if (checkpoints.equals(searched)) {
        return Optional.empty();
      }
      searched = checkpoints;
    }
  }

  private static List<Path> newestFirst(Path folder, long least) throws IOException {
    NavigableMap<Long, Path> checkpoints = new TreeMap<>();
    for (FileStatus entry : entries(folder)) {
      Matcher name = CHECKPOINT.matcher(entry.getPath().getName());
      if (name.matches()) {
        checkpoints.put(Long.parseLong(name.group(1)), entry.getPath());
      }
    }
    return List.copyOf(checkpoints.tailMap(least, true).descendingMap().values());
  }

  static List<FileStatus> entries(Path folder) throws IOException {
    for (int tries = 1; folder.getFileSystem().exists(folder); tries++) {
      try {
        return List.of(folder.getFileSystem().listStatus(folder));
      } catch (FileNotFoundException e) {
        // A listing fails if one of its entries is deleted meanwhile.
        if (tries == MAX_LISTINGS) {
          throw e;
        }
      }
    }
    return List.of();
  }

  private static Optional<FileStatus> metadata(Path state) throws IOException {
    Path file = state.getName().equals("_metadata") ? state : new Path(state, "_metadata");
    try {
      return Optional.of(file.getFileSystem().getFileStatus(file)).filter(it -> !it.isDir());
    } catch (FileNotFoundException e) {
      return Optional.empty();
    }
  }

  private static String folderOf(FileStatus metadata) {
    return metadata.getPath().getParent().toString();
  }
}
