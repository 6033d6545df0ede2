package dev.penstock.runtime.internal.run;

import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunOutput;
import dev.penstock.runtime.internal.json.Views;
import dev.penstock.runtime.internal.model.Context;
import dev.penstock.runtime.internal.model.Names;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.text.IoErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a wrapped command is told, and the temporary files that some of it points to. */
final class CommandVariables implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);

  /** Those of an enclosing run would mislead the command, and it has no use for the password. */
  private static final Pattern NOT_INHERITED =
      Pattern.compile(
          "PIPELINE_(DATE|(INTERVAL|PARAM|INPUT|OUTPUT)_.*|REPORT_FILE|STORE_PASSWORD)");

  private final Path scratch;
  private final Deque<Path> made = new ArrayDeque<>();

  CommandVariables() throws IOException {
    scratch = keep(Files.createTempDirectory("pipeline-"));
  }

  /** Edits in place, since a copy would damage values that the locale cannot decode. */
  void addTo(Map<String, String> environment, LiveRun run) throws IOException {
    Context context = run.context();
    Map<String, String> ours = new HashMap<>();
    Path contextFile = keep(scratch.resolve("context.json"));
    ours.put("RUN_CONTEXT", Files.writeString(contextFile, context.toJson()).toString());
    ours.put("RUN_ID", context.runId());
    ours.put("ATTEMPT", Integer.toString(context.attempt()));
    ours.put("TIMEZONE", Views.zone(context.zone()));
    ours.put("CALLER_DIR", Path.of("").toAbsolutePath().toString());
    if (context.hasInterval()) {
      ours.put("DATE", context.date().toString());
      ours.put("INTERVAL_START", context.interval().start().toString());
      ours.put("INTERVAL_END", context.interval().end().toString());
    }
    context.parameters().forEach((name, text) -> ours.put("PARAM_" + Names.asVariable(name), text));
    for (InputSpec input : run.spec().inputs()) {
      ours.put("INPUT_" + Names.asVariable(input.asset()), place(input, run.input(input.asset())));
    }
    for (OutputSpec output : run.spec().outputs()) {
      String staging = stage(run.output(output.asset())).toString();
      ours.put("OUTPUT_" + Names.asVariable(output.asset()), staging);
      if (run.spec().outputs().size() == 1) {
        ours.put("OUTPUT_DIR", staging);
      }
    }
    environment.keySet().removeIf(NOT_INHERITED.asMatchPredicate());
    ours.forEach((name, value) -> environment.put("PIPELINE_" + name, value));
  }

  @Override
  public void close() {
    try {
      for (Path path : made) {
        Files.deleteIfExists(path);
      }
    } catch (IOException e) {
      LOG.warn("Cannot delete the temporary folder {}: {}.", scratch, IoErrors.describe(e));
    }
  }

  private static Path stage(RunOutput output) {
    if (output.partitions().size() > 1) {
      output.partitions().forEach(output::directory);
    }
    return output.directory();
  }

  /** A window or a snapshot is a folder of links, however many of its partitions there are. */
  private String place(InputSpec input, List<InputAsset> pins) throws IOException {
    boolean window = input.snapshot() || input.lastPartitions() > 0;
    if (pins.size() == 1 && (!window || pins.get(0).partition().isEmpty())) {
      return pins.get(0).storageRef();
    }
    Path links = Files.createDirectory(keep(scratch.resolve("input-" + input.asset())));
    for (InputAsset pin : pins) {
      Path link = keep(links.resolve(pin.partition().orElseThrow().toString()));
      Files.createSymbolicLink(link, pin.path());
    }
    return links.toString();
  }

  private Path keep(Path path) {
    made.push(path);
    return path;
  }
}
