package dev.penstock.cli.internal.project;

import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.runtime.internal.text.NameRules;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "add-output", description = "Add an output to a definition.")
public final class AddOutputCommand extends AddCommand {
  @Parameters(index = "0", paramLabel = "ASSET", description = "What the pipeline is to write.")
  private String asset = "";

  @Parameters(index = "1", arity = "0..1", paramLabel = "DEFINITION", description = DEFINITION)
  private @Nullable Path definition;

  @Option(
      names = "--partition-key",
      paramLabel = "KEY",
      description = "Such as day. Default: unpartitioned.")
  private Optional<String> partitionKey = Optional.empty();

  @Option(
      names = "--last",
      paramLabel = "N",
      description = "Replace at least this many partitions.")
  private Optional<Integer> last = Optional.empty();

  @Option(names = "--format", paramLabel = "NAME", description = "csv, jsonl or parquet.")
  private Optional<String> format = Optional.empty();

  @Option(
      names = "--location",
      paramLabel = "WHERE",
      description = "Its folder or URI. Default: in the home.")
  private Optional<String> location = Optional.empty();

  @Option(names = "--sink", paramLabel = "NAME", description = "directory, jdbc or iceberg.")
  private Optional<String> sink = Optional.empty();

  @Option(names = "--table", paramLabel = "NAME", description = "A table, in place of a folder.")
  private Optional<String> table = Optional.empty();

  @Option(
      names = "--connection",
      paramLabel = "NAME",
      description = "The database of a PostgreSQL table, or the Kafka cluster of a topic.")
  private Optional<String> connection = Optional.empty();

  @Option(
      names = "--mode",
      paramLabel = "NAME",
      description = "For a table: replace, append or merge.")
  private Optional<String> mode = Optional.empty();

  @Option(
      names = "--keys",
      paramLabel = "COLUMN",
      split = ",",
      description = "The columns that a merge matches on.")
  private List<String> mergeKeys = new ArrayList<>();

  @Mixin private final TopicOptions topic = new TopicOptions();

  @Option(
      names = "--key",
      paramLabel = "COLUMN",
      description = "The column that gives a topic's records their keys.")
  private Optional<String> recordKey = Optional.empty();

  @Mixin private final ContractOptions contract = new ContractOptions();

  @Override
  @Nullable Path named() {
    return definition;
  }

  @Override
  DefinitionEditor.EditResult addTo(DefinitionFile file) throws InterruptedException {
    Map<String, Object> keys = new LinkedHashMap<>();
    partitionKey.ifPresent(key -> keys.put("partition_key", key));
    last.ifPresent(count -> keys.put("partitions", Map.of("last", count)));
    format.ifPresent(word -> keys.put("format", word.toLowerCase(Locale.ROOT)));
    location.ifPresent(place -> keys.put("location", file.location(place)));
    sink.ifPresent(word -> keys.put("sink", word.toLowerCase(Locale.ROOT)));
    table.ifPresent(name -> keys.put("table", name));
    topic.addTo(keys);
    connection.ifPresent(name -> keys.put("connection", name));
    recordKey.ifPresent(column -> keys.put("key", column));
    mode.ifPresent(word -> keys.put("mode", word.toLowerCase(Locale.ROOT)));
    if (!mergeKeys.isEmpty()) {
      keys.put("keys", mergeKeys);
    }
    return DefinitionEditor.output(file, asset, keys, contract.source(), contract.text());
  }

  @Override
  String subject(String asset) {
    return "the output " + asset;
  }

  @Override
  String next(DefinitionEditor.EditResult added) {
    PipelineSpec.ProgramSpec program = added.spec().program();
    if (!program.command().isEmpty()) {
      return "The command must write it into $PIPELINE_OUTPUT_" + NameRules.asVariable(asset) + ".";
    }
    Optional<StreamSpec> stream = added.spec().stream();
    if (stream.isPresent()) {
      String call =
          switch (stream.get().engine()) {
            case KAFKA -> "out.write(\"%s\", row)";
            case SPARK -> "stream.write(rows, batch -> Map.of(\"%s\", batch, ...))";
            case FLINK, KAFKA_STREAMS -> "stream.write(\"%s\", rows)";
            case BEAM -> "rows.apply(stream.write(\"%s\"))";
          };
      return added
              .spec()
              .output(asset)
              .filter(OutputSpec::isTopic)
              .flatMap(OutputSpec::location)
              .map(name -> "Create the topic " + name + ". ")
              .orElse("")
          + "The job must write it with "
          + call.replace("%s", asset)
          + ".";
    }
    return program.onSpark() && connection.isEmpty()
        ? "The job must write it with SparkAssets.write(run, \"" + asset + "\", rows)."
        : "The job must write it into run.output(\"%s\").%s()."
            .formatted(asset, table.isPresent() ? "table" : "directory");
  }
}
