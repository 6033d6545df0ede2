package dev.penstock.runtime.internal.handoff;

import static dev.penstock.runtime.internal.handoff.ForeignJson.text;

import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.Origin;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.TextFile;
import dev.penstock.runtime.internal.text.Times;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What Dagster Pipes says of the step that launched this process. */
public final class DagsterContext {
  public static final String SYSTEM = "dagster";

  static final String VARIABLE = "DAGSTER_PIPES_CONTEXT";

  private final JsonNode data;
  private final Origin.Launcher launcher;
  private final DagsterAssets assets;

  private DagsterContext(JsonNode data) throws IOException {
    this.data = data;
    JsonNode retries = data.path("retry_number");
    launcher =
        new Origin.Launcher(
            SYSTEM,
            text(data.path("job_name")).orElse(""),
            text(data.path("run_id")).orElseThrow(() -> new IOException("it has no run_id")),
            retries.isInt() ? Optional.of(retries.intValue() + 1) : Optional.empty());
    assets = DagsterAssets.read(data);
  }

  /**
   * Empty unless Dagster launched this process.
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
      throw wrong(IoErrors.describe(e));
    } catch (InvalidPathException e) {
      throw IoErrors.badPath(e);
    }
  }

  public Origin.Launcher launcher() {
    return launcher;
  }

  /** The time window of the step's partitions, if they have one. */
  public Optional<Interval> interval(ZoneId zone) {
    if (!hasWindow()) {
      return Optional.empty();
    }
    JsonNode window = data.path("partition_time_window");
    return Optional.of(
        new Interval(
            Times.instant(window.path("start").asText(), zone),
            Times.instant(window.path("end").asText(), zone)));
  }

  /** The offset that the time window is written in, if there is one. */
  public Optional<ZoneId> offset() {
    JsonNode window = data.path("partition_time_window");
    return Times.offset(Stream.of("start", "end").map(edge -> window.path(edge).asText()));
  }

  /** The extras, and a partition key that says more than the time window does. */
  public Map<String, String> parameters() {
    Map<String, String> parameters = new TreeMap<>();
    // Without it, a second partition would be taken for the first, and found to be done.
    partitionKey()
        .filter(key -> !hasWindow() || key.contains("|"))
        .ifPresent(key -> parameters.put("partition_key", key));
    for (Map.Entry<String, JsonNode> extra : data.path("extras").properties()) {
      JsonNode value = extra.getValue();
      if (!value.isNull() && !extra.getKey().equals(DagsterAssets.EXTRA)) {
        parameters.put(extra.getKey(), value.isValueNode() ? value.asText() : value.toString());
      }
    }
    return parameters;
  }

  DagsterAssets assets() {
    return assets;
  }

  private boolean hasWindow() {
    return data.hasNonNull("partition_time_window");
  }

  private Optional<String> partitionKey() {
    JsonNode range = data.path("partition_key_range");
    Optional<String> first = text(range.path("start"));
    Optional<String> last = text(range.path("end"));
    return first.isPresent() && last.isPresent() && !first.equals(last)
        ? Optional.of(first.get() + "..." + last.get())
        : text(data.path("partition_key")).or(() -> first);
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

  private static PipelineException wrong(String cause) {
    return PipelineException.invalid(
        "Cannot read Dagster's context from " + VARIABLE + ": " + cause + ".");
  }
}
