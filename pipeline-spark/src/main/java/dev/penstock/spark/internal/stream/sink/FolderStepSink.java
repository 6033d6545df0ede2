package dev.penstock.spark.internal.stream.sink;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.stream.StreamSession;
import dev.penstock.spark.internal.files.FileOutput;
import dev.penstock.spark.internal.files.RenamingDisk;
import dev.penstock.spark.internal.files.SparkPaths;
import dev.penstock.spark.internal.files.StepFolders;
import dev.penstock.spark.internal.frame.SparkColumns;
import dev.penstock.spark.internal.session.SparkSessions;
import dev.penstock.spark.internal.stream.screen.ScreenedRows;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Adds a folder {@code penstock_step=N} to each output for each step that has rows for it.
 *
 * <p>Rows and a pending marker are staged in the hidden folder {@code _penstock}, before the store
 * decides. Renaming the first output's pending marker commits the step. Each output's rows then
 * appear by one rename, which a successor makes if the job dies first. A successor fences by
 * deleting the pending marker, so either its delete or the job's rename finds nothing.
 */
public final class FolderStepSink implements SparkStepSink {

  /** The folder of an output that readers pass over. */
  public static final String HIDDEN = "_penstock";

  private static final String ROWS = ".rows";
  private static final String PENDING = ".pending";
  private static final String MARKER = ".marker";
  private static final Pattern ENTRY = Pattern.compile("(\\d{1,18})_.*\\.(rows|pending|marker)");

  private record StreamedFolder(OutputSpec spec, RenamingDisk disk) {
    Path hidden() {
      return new Path(disk.root(), HIDDEN);
    }

    Path entry(StepMarker step, String kind) {
      return new Path(hidden(), step.step() + "_" + step.version() + kind);
    }

    /** The hidden entries of each step, newest first. */
    List<MatchResult> entries() throws IOException {
      return disk.names(hidden()).stream()
          .map(ENTRY::matcher)
          .filter(Matcher::matches)
          .map(Matcher::toMatchResult)
          .sorted(Comparator.comparingLong(FolderStepSink::step).reversed())
          .toList();
    }
  }

  private final StreamSession session;
  private final List<StreamedFolder> folders = new ArrayList<>();

  public FolderStepSink(StreamSession session, SparkSession spark) throws IOException {
    this.session = session;
    List<OutputSpec> outputs = session.claim().spec().outputs();
    List<AssetLayout> layouts = session.claim().launched().layouts();
    for (int i = 0; i < outputs.size(); i++) {
      AssetLayout layout = layouts.get(i);
      SparkPaths.requireShared(spark, "write " + layout.asset(), layout.location());
      RenamingDisk disk = RenamingDisk.at(layout.location(), SparkSessions.hadoop(spark));
      if (!disk.renamesAtomically()) {
        throw PipelineException.invalid(
            "Cannot stream %s to %s: that file system has no atomic rename, so readers could see part of a step. Write to an Iceberg table there."
                .formatted(layout.asset(), layout.location()));
      }
      folders.add(new StreamedFolder(outputs.get(i), disk));
    }
  }

  @Override
  public StreamState recover() throws IOException {
    return session.recover(this::fence);
  }

  @Override
  public Optional<StepMarker> marker() throws IOException {
    return fence(session.storeId(), session.state());
  }

  private Optional<StepMarker> fence(String storeId, StreamState state) throws IOException {
    for (DecidedStep step : state.decided()) {
      for (StreamedFolder folder : folders) {
        folder.disk().delete(folder.entry(step.marker(storeId, Map.of()), PENDING));
      }
    }
    List<StepMarker> markers = new ArrayList<>();
    for (StreamedFolder folder : folders) {
      for (MatchResult entry : folder.entries()) {
        if (entry.group().endsWith(MARKER)) {
          folder
              .disk()
              .read(new Path(folder.hidden(), entry.group()))
              .ifPresent(json -> markers.add(JsonCodec.read(json, StepMarker.class)));
        }
      }
    }
    Optional<StepMarker> latest = markers.stream().max(Comparator.comparingLong(StepMarker::step));
    if (latest.isPresent()) {
      show(latest.get());
    }
    return latest;
  }

  @Override
  public StagedStep stage(StepMarker marker, Map<String, ScreenedRows> rows) throws IOException {
    for (StreamedFolder folder : folders) {
      ScreenedRows screened = rows.get(folder.spec().asset());
      if (screened != null) {
        Dataset<Row> own = screened.passed();
        if (SparkColumns.find(own.schema(), StepFolders.COLUMN).isPresent()) {
          throw PipelineException.invalid(
              "Cannot write %s: the name %s is taken by the folders of its steps. Drop or rename that column."
                  .formatted(folder.spec().asset(), StepFolders.COLUMN));
        }
        FileOutput.writeStep(folder.spec(), own, folder.disk().files(), folder.entry(marker, ROWS));
        folder.disk().syncFolder(folder.entry(marker, ROWS));
      }
      folder.disk().write(folder.entry(marker, PENDING), JsonCodec.write(marker));
    }
    return new StagedStep() {
      @Override
      public Optional<Map<String, OffsetRanges>> commit(DecidedStep step) throws IOException {
        return commitStaged(marker, rows.keySet()) ? Optional.of(Map.of()) : Optional.empty();
      }

      @Override
      public void discard() throws IOException {
        for (StreamedFolder folder : folders) {
          folder.disk().delete(folder.entry(marker, PENDING));
          folder.disk().delete(folder.entry(marker, ROWS));
        }
      }
    };
  }

  private boolean commitStaged(StepMarker marker, Set<String> withRows) throws IOException {
    for (StreamedFolder folder : folders) {
      if (withRows.contains(folder.spec().asset())
          && !folder.disk().files().exists(folder.entry(marker, ROWS))) {
        return false;
      }
    }
    for (StreamedFolder folder : folders) {
      boolean renamed =
          folder.disk().rename(folder.entry(marker, PENDING), folder.entry(marker, MARKER));
      // The other outputs have markers only so that a later definition may drop the first.
      if (!renamed && folder.equals(folders.get(0))) {
        return false;
      }
    }
    show(marker);
    for (StreamedFolder folder : folders) {
      for (MatchResult entry : folder.entries()) {
        if (step(entry) < marker.step()
            || (step(entry) == marker.step() && !entry.group().contains(marker.version()))) {
          folder.disk().delete(new Path(folder.hidden(), entry.group()));
        }
      }
    }
    return true;
  }

  /** Moves the rows of a committed step into sight. Any process may do so, and may repeat it. */
  private void show(StepMarker marker) throws IOException {
    for (StreamedFolder folder : folders) {
      Path shown = new Path(folder.disk().root(), StepFolders.name(marker.step()));
      if (!folder.disk().files().exists(shown)) {
        folder.disk().rename(folder.entry(marker, ROWS), shown);
      } else if (folder.disk().files().exists(folder.entry(marker, ROWS))) {
        throw new JobFailure(
            FailureClass.CONFLICT,
            "Cannot show step %s of %s: %s exists already, from an earlier stream. Move those folders away, and launch the stream again."
                .formatted(marker.step(), folder.spec().asset(), shown));
      }
    }
  }

  private static long step(MatchResult entry) {
    return Long.parseLong(entry.group(1));
  }
}
