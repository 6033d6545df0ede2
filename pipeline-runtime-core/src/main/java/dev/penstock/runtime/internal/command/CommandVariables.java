package dev.penstock.runtime.internal.command;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.PipelineState;
import dev.penstock.runtime.RunOutput;
import dev.penstock.runtime.internal.attempt.DefaultRun;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.runtime.internal.model.context.LineageRun;
import dev.penstock.runtime.internal.orchestrator.DagsterSession;
import dev.penstock.runtime.internal.orchestrator.LineageParents;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.publish.DefaultRunOutput;
import dev.penstock.runtime.internal.spec.BackfillIsolation;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.LocationSyntax;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.TextFile;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Materialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds the variables of a wrapped command, and owns the temporary files that they point to. */
final class CommandVariables implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);

  /** The variables of an enclosing run, which would mislead the command. */
  private static final Pattern NOT_INHERITED =
      Pattern.compile(
          "PIPELINE_(DATE|(INTERVAL|PARAM|INPUT|OFFSETS|EVENT_TIME|OUTPUT|DELETIONS|STATE)_.*|NEXT_STATE|CHECKS|USAGE|(REPORT|LOG_REQUEST)_FILE)");

  private final Path scratch;
  private final Deque<Path> made = new ArrayDeque<>();

  CommandVariables() throws IOException {
    scratch = deleteOnClose(Files.createTempDirectory("pipeline-"));
  }

  /**
   * Sets a job's variables in place, since a copy would damage values that the locale cannot
   * decode.
   */
  void addTo(Map<String, String> environment, DefaultRun run) throws IOException {
    Map<String, String> ours = describe(run.context());
    for (InputSpec input : run.spec().inputs()) {
      if (input.topic().isPresent()) {
        throw PipelineException.invalid(
            "Cannot read the topic of %s in a wrapped command: only a Java or Spark job keeps a topic's cursor. Declare it as an external location, and keep your own offsets in PIPELINE_NEXT_STATE."
                .formatted(input.asset()));
      }
      boolean window = input.snapshot() || input.lastPartitions() > 0;
      ours.put(
          "INPUT_" + NameRules.asVariable(input.asset()),
          place("input-" + input.asset(), run.input(input.asset()), window));
    }
    for (PinnedInput pin : run.context().pins()) {
      String name = NameRules.asVariable(pin.asset());
      pin.stream()
          .ifPresent(
              stream -> {
                ours.put("OFFSETS_" + name, stream.describeRanges());
                stream
                    .eventTime()
                    .filter(any -> stream.interval().isPresent())
                    .ifPresent(column -> ours.put("EVENT_TIME_" + name, column));
              });
    }
    for (OutputSpec output : run.spec().outputs()) {
      DefaultRunOutput staged = run.outputs().get(output.asset());
      boolean isTable = !output.staging().isFolder();
      addOutput(
          ours,
          output.asset(),
          isTable ? staged.table() : stage(staged).toString(),
          isTable,
          run.spec().outputs().size());
      if (staged.findDeletionsTable().isPresent()) {
        ours.put(
            "DELETIONS_" + NameRules.asVariable(BackfillIsolation.declared(output.asset())),
            staged.deletionsTable());
        if (run.spec().outputs().size() == 1) {
          ours.put("DELETIONS_TABLE", staged.deletionsTable());
        }
      }
    }
    if (!run.spec().outputs().isEmpty()) {
      ours.put("CHECKS", Files.createFile(deleteOnClose(checks())).toString());
    }
    ours.put("USAGE", Files.createFile(deleteOnClose(usage())).toString());
    if (run.spec().isIncremental()) {
      run.state()
          .values()
          .forEach((name, value) -> ours.put("STATE_" + NameRules.asVariable(name), value));
      ours.put("NEXT_STATE", Files.createFile(deleteOnClose(nextState())).toString());
    }
    replace(environment, ours);
    LineageParents.passOn(LineageRun.of(run.context(), run.namespace()), environment);
  }

  /** Sets the variables of {@code after_publish}, whose outputs are the published ones. */
  void addPublished(
      Map<String, String> environment,
      DefaultRunContext context,
      List<AssetLayout> layouts,
      List<Materialization> outputs)
      throws IOException {
    Map<String, String> ours = describe(context);
    for (AssetLayout layout : layouts) {
      List<Materialization> all =
          outputs.stream().filter(output -> output.asset().equals(layout.asset())).toList();
      List<InputAsset> published =
          all.stream()
              .filter(Materialization::isCurrent)
              .<InputAsset>map(
                  output ->
                      new PinnedInput(
                          AssetSlot.of(output), Optional.of(output.version()), output.storageRef()))
              .toList();
      String place =
          layout.isInPlace()
              ? layout.location()
              : place("output-" + layout.asset(), published, all.size() > 1);
      addOutput(ours, layout.asset(), place, layout.isInPlace(), layouts.size());
    }
    replace(environment, ours);
  }

  /** Reads the {@code name=value} lines that the command left for the next run. */
  void readNextState(PipelineState state) throws IOException {
    for (String line :
        TextFile.read(nextState()).lines().filter(text -> !text.isBlank()).toList()) {
      String[] pair = line.split("=", 2);
      if (pair.length < 2 || !NameRules.isValid(pair[0].strip())) {
        throw PipelineException.invalid(
            "Cannot read PIPELINE_NEXT_STATE: each line must be NAME=VALUE.");
      }
      // Names reach the command in upper case, so both spellings must mean the same state.
      state.put(pair[0].strip().toLowerCase(Locale.ROOT), pair[1].strip());
    }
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

  private Map<String, String> describe(DefaultRunContext context) throws IOException {
    Map<String, String> ours = new HashMap<>();
    Path contextFile = deleteOnClose(scratch.resolve("context.json"));
    ours.put("RUN_CONTEXT", Files.writeString(contextFile, context.toJson()).toString());
    ours.put("RUN_ID", context.runId());
    ours.put("ATTEMPT", Integer.toString(context.attempt()));
    ours.put("TIMEZONE", PartitionTimeline.zoneName(context.timezone()));
    ours.put("CALLER_DIR", Path.of("").toAbsolutePath().toString());
    if (context.hasInterval()) {
      ours.put("DATE", context.date().toString());
      ours.put("INTERVAL_START", context.interval().start().toString());
      ours.put("INTERVAL_END", context.interval().end().toString());
    }
    context
        .parameters()
        .forEach((name, text) -> ours.put("PARAM_" + NameRules.asVariable(name), text));
    return ours;
  }

  private static void addOutput(
      Map<String, String> ours, String asset, String place, boolean isTable, int outputs) {
    ours.put("OUTPUT_" + NameRules.asVariable(BackfillIsolation.declared(asset)), place);
    if (outputs == 1) {
      ours.put(isTable ? "OUTPUT_TABLE" : "OUTPUT_DIR", place);
    }
  }

  private static void replace(Map<String, String> environment, Map<String, String> ours) {
    DagsterSession.hideFrom(environment);
    StoreSecrets.hideFrom(environment);
    environment.keySet().removeIf(NOT_INHERITED.asMatchPredicate());
    ours.forEach((name, value) -> environment.put("PIPELINE_" + name, value));
  }

  Path checks() {
    return scratch.resolve("checks.json");
  }

  Path usage() {
    return scratch.resolve("usage");
  }

  private Path nextState() {
    return scratch.resolve("next-state");
  }

  /**
   * The value that tells a command where data is. A window of partitions becomes a folder of links,
   * however few they are, or one URI on each line. A table is given by its name.
   */
  private String place(String name, List<InputAsset> pins, boolean window) throws IOException {
    boolean onePlace = pins.stream().map(InputAsset::storageRef).distinct().count() == 1;
    if (onePlace
        && (!window
            || pins.get(0).partition().isEmpty()
            || !pins.get(0).storageRef().startsWith("/"))) {
      return pins.get(0).storageRef();
    }
    if (pins.stream().map(InputAsset::storageRef).anyMatch(LocationSyntax::isUri)) {
      return pins.stream().map(InputAsset::storageRef).collect(joining("\n"));
    }
    Path links = Files.createDirectory(deleteOnClose(scratch.resolve(name)));
    for (InputAsset pin : pins) {
      Path link = deleteOnClose(links.resolve(pin.partition().orElseThrow().toString()));
      Files.createSymbolicLink(link, pin.path());
    }
    return links.toString();
  }

  private Path deleteOnClose(Path path) {
    made.push(path);
    return path;
  }
}
