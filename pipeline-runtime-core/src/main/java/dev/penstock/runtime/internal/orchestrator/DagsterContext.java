package dev.penstock.runtime.internal.orchestrator;

import static dev.penstock.runtime.internal.orchestrator.ForeignJson.text;

import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.RunContext;
import dev.penstock.runtime.internal.model.context.LaunchOrigin;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.TextFile;
import dev.penstock.runtime.internal.time.TimeParser;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What Dagster Pipes says of the step that launched this process. */
public final class DagsterContext {

  static final String VARIABLE = "DAGSTER_PIPES_CONTEXT";

  private final JsonNode data;
  private final LaunchOrigin.ExternalLauncher launcher;
  private final DagsterAssets assets;
  private final DagsterPartitions partitions;
  private final boolean allowReplace;

  private DagsterContext(JsonNode data) throws IOException {
    this.data = data;
    JsonNode retries = data.path("retry_number");
    launcher =
        new LaunchOrigin.ExternalLauncher(
            LaunchOrigin.DAGSTER,
            text(data.path("job_name")).orElse(""),
            text(data.path("run_id")).orElseThrow(() -> new IOException("it has no run_id")),
            retries.isInt() ? Optional.of(retries.intValue() + 1) : Optional.empty());
    DagsterSettings settings = DagsterSettings.read(data);
    assets = DagsterAssets.read(data, settings);
    partitions = DagsterPartitions.read(data, settings);
    allowReplace = settings.allowReplace();
  }

  /**
   * Reads the context. Empty unless Dagster launched this process.
   *
   * @throws PipelineException if the context cannot be read, since it says what to cover
   */
  public static Optional<DagsterContext> from(Map<String, String> environment) {
    String packed = environment.getOrDefault(VARIABLE, "");
    if (packed.isBlank()) {
      return Optional.empty();
    }
    try {
      return Optional.of(new DagsterContext(data(ForeignJson.packed(packed))));
    } catch (IOException e) {
      throw PipelineException.invalid(
          "Cannot read Dagster's context from " + VARIABLE + ": " + IoErrors.describe(e) + ".");
    } catch (InvalidPathException e) {
      throw IoErrors.badPath(e);
    }
  }

  public LaunchOrigin.ExternalLauncher launcher() {
    return launcher;
  }

  /** The time window of the step's partitions, if they have one. */
  public Optional<Interval> interval(ZoneId zone) {
    List<Instant> edges =
        partitions.window().stream().map(t -> TimeParser.instant(t, zone)).toList();
    return edges.isEmpty()
        ? Optional.empty()
        : Optional.of(new Interval(edges.get(0), edges.get(1)));
  }

  /** The offset that the time window is written in, if there is one. */
  public Optional<ZoneId> offset() {
    return TimeParser.offset(partitions.window().stream());
  }

  /** The extras, and the partition keys if they say more than the time window does. */
  public Map<String, String> parameters() {
    Map<String, String> parameters = new TreeMap<>(partitions.parameters());
    for (Map.Entry<String, JsonNode> extra : data.path("extras").properties()) {
      JsonNode value = extra.getValue();
      if (!value.isNull() && !extra.getKey().equals(DagsterSettings.EXTRA)) {
        parameters.put(extra.getKey(), value.isValueNode() ? value.asText() : value.toString());
      }
    }
    return parameters;
  }

  DagsterAssets assets() {
    return assets;
  }

  /** Whether steps for other partition keys may write the same window, and their rows must stay. */
  boolean sharesOutputs() {
    return !partitions.onlyTime() && !allowReplace;
  }

  /** The step's time window, if the run leaves out any of it. */
  Optional<Interval> windowMissedBy(RunContext run) {
    return interval(run.timezone())
        .filter(
            window ->
                !run.hasInterval()
                    || run.interval().start().isAfter(window.start())
                    || run.interval().end().isBefore(window.end()));
  }

  private static JsonNode data(JsonNode pointer) throws IOException {
    Optional<String> path = text(pointer.path("path"));
    if (path.isPresent()) {
      return ForeignJson.object(TextFile.read(Path.of(path.get())));
    }
    if (!pointer.path("data").isObject()) {
      throw new IOException(
          "it has neither a path nor data. Use PipesTempFileContextInjector or"
              + " PipesEnvContextInjector");
    }
    return pointer.path("data");
  }
}
