package dev.penstock.cli.internal.project;

import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.runtime.internal.text.NameRules;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "add-input", description = "Add an input to a definition.")
public final class AddInputCommand extends AddCommand {
  @Parameters(index = "0", paramLabel = "ASSET", description = "What the pipeline is to read.")
  private String asset = "";

  @Parameters(index = "1", arity = "0..1", paramLabel = "DEFINITION", description = DEFINITION)
  private @Nullable Path definition;

  @Option(
      names = "--last",
      paramLabel = "N",
      description = "Read a window of this many partitions.")
  private Optional<Integer> last = Optional.empty();

  @Option(
      names = "--missing",
      paramLabel = "WHAT",
      description = "wait, fail or skip when a partition is not published. Default: wait.")
  private Optional<String> missing = Optional.empty();

  @Option(names = "--snapshot", description = "Read every published partition.")
  private boolean snapshot;

  @Option(
      names = "--external",
      description = "No pipeline here produces it. Implied by --location and --table.")
  private boolean external;

  @Option(
      names = "--location",
      paramLabel = "WHERE",
      description = "The path or URI of external data.")
  private Optional<String> location = Optional.empty();

  @Option(names = "--table", paramLabel = "NAME", description = "The table of external data.")
  private Optional<String> table = Optional.empty();

  @Mixin private final TopicOptions topic = new TopicOptions();

  @Option(
      names = "--connection",
      paramLabel = "NAME",
      description = "The Kafka cluster of the topic. Default: that of the other topics.")
  private Optional<String> connection = Optional.empty();

  @Override
  @Nullable Path named() {
    return definition;
  }

  @Override
  DefinitionEditor.EditResult addTo(DefinitionFile file) {
    Map<String, Object> window = new LinkedHashMap<>();
    last.ifPresent(count -> window.put("last", count));
    missing.ifPresent(word -> window.put("missing", word.toLowerCase(Locale.ROOT)));
    Map<String, Object> keys = new LinkedHashMap<>();
    if (snapshot) {
      keys.put("mode", "read_snapshot");
    }
    if (!window.isEmpty()) {
      keys.put("partitions", window);
    }
    if (isExternal()) {
      keys.put("external", true);
    }
    location.ifPresent(place -> keys.put("location", file.location(place)));
    table.ifPresent(name -> keys.put("table", name));
    topic.addTo(keys);
    connection.ifPresent(name -> keys.put("connection", name));
    return DefinitionEditor.input(file, asset, keys);
  }

  @Override
  String subject(String asset) {
    return "the input " + asset;
  }

  @Override
  String next(DefinitionEditor.EditResult added) {
    PipelineSpec.ProgramSpec program = added.spec().program();
    if (!program.command().isEmpty()) {
      return "The command finds it at $PIPELINE_INPUT_" + NameRules.asVariable(asset) + ".";
    }
    Optional<StreamSpec> stream = added.spec().stream();
    if (stream.isPresent() && !isExternal()) {
      String call =
          switch (stream.get().engine()) {
            case KAFKA -> "stream.each(\"%s\", type, handler)";
            case SPARK -> "stream.read(\"%s\", schema)";
            case FLINK, KAFKA_STREAMS, BEAM -> "stream.read(\"%s\", type)";
          };
      return (topic.isNamed() ? "" : "With no --topic, it must be another pipeline's output. ")
          + "The job must read its records with "
          + call.replace("%s", asset)
          + "; its test gives them with step.";
    }
    return "The job reads it with %s; its test gives it with %s."
        .formatted(
            (program.onSpark() ? "SparkAssets.read(run, spark, \"" : "run.input(\"")
                + asset
                + "\")",
            isExternal() ? "givenExternal" : "givenPublished");
  }

  private boolean isExternal() {
    return external || location.isPresent() || table.isPresent();
  }
}
