package dev.penstock.runtime.internal.spec;

import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.internal.sink.InstalledSinks;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.internal.yaml.YamlFields;
import dev.penstock.runtime.internal.yaml.YamlNode;
import dev.penstock.runtime.spi.sink.SinkType;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Reads the top level of a definition. The result is only of use if no problem was noted. */
final class SpecReader {
  private static final Duration DEFAULT_LEASE = Duration.ofMinutes(2);
  private static final int DEFAULT_ATTEMPTS = 3;
  private static final long LEAST_FOR_SPARK = 512L << 20;

  private SpecReader() {}

  static PipelineSpec read(YamlFields root, Path folder, DefinitionLoader.SiblingFiles siblings) {
    YamlFields config = root.mapping("runtime_config");
    PipelineSpec.PolicySpec policies = policies(root.mapping("policies"));
    String pipelineId = required(root, "pipeline", ValueParsers::name);
    String owner = required(root, "owner", ValueParsers::literal);
    Optional<String> version = root.parsed("version", ValueParsers::literal);
    Optional<String> runtime =
        root.choice(
            "runtime",
            List.of("java-batch", "spark", "command", "kafka", "flink", "kafka-streams", "beam"));
    PipelineSpec.ProgramSpec program = program(root, config, runtime);
    Optional<StreamSpec> stream = StreamReader.read(root, runtime);
    List<InputSpec> inputs =
        each(root, "inputs", input -> InputReader.read(input, folder, stream.isPresent()));
    List<SinkType> sinks = InstalledSinks.types();
    OutputReader reader = new OutputReader(root, policies, siblings, stream);
    List<OutputSpec> outputs = each(root, "outputs", output -> reader.read(output, sinks));
    ScheduleReader times = new ScheduleReader(root.mapping("schedule"));
    ScheduleSpec schedule = times.read(inputs, outputs);
    PipelineSpec spec =
        new PipelineSpec(
            pipelineId,
            owner,
            version,
            program,
            inputs,
            outputs,
            times.timeline(),
            schedule,
            policies,
            limits(config),
            SideEffectReader.deadLetters(root),
            SideEffectReader.afterPublish(root),
            Optional.of(NotifyReader.read(root, stream.isPresent())),
            LogSpec.read(root),
            stream);
    if (outputs.stream().map(OutputSpec::isTopic).distinct().count() <= 1) {
      SinkReader.requireAtomic(root, outputs, sinks);
    }
    InputReader.requireOneLog(root, spec);
    if (spec.isStream()) {
      StreamReader.requireOneCluster(root, inputs, outputs);
    } else if (!spec.isIncremental() && inputs.stream().anyMatch(it -> it.topic().isPresent())) {
      root.problem(
          "inputs",
          "'mode: read_new' keeps its cursor with a table; give the pipeline an output with mode append or merge");
    }
    config.refuseUnknownKeys();
    root.refuseUnknownKeys();
    return spec;
  }

  static String required(YamlFields fields, String key, Function<String, String> parser) {
    return fields.requiredText(key).isBlank() ? "" : fields.parsed(key, parser).orElse("");
  }

  private static <T> List<T> each(YamlFields root, String key, Function<YamlFields, T> reader) {
    Map<String, String> byVariable = new HashMap<>();
    List<T> read = new ArrayList<>();
    for (YamlFields item : root.mappings(key)) {
      read.add(reader.apply(item));
      item.refuseUnknownKeys();
      String asset =
          item.has("asset") ? item.text("asset").filter(NameRules::isValid).orElse("") : "";
      String twin = asset.isEmpty() ? null : byVariable.put(NameRules.asVariable(asset), asset);
      if (asset.equals(twin)) {
        item.problem("asset", asset + " is in '" + key + "' twice");
      } else if (twin != null) {
        item.problem("asset", asset + " and " + twin + " differ only in case or punctuation");
      }
    }
    return read;
  }

  private static PipelineSpec.ProgramSpec program(
      YamlFields root, YamlFields config, Optional<String> runtime) {
    boolean isCommand = runtime.map("command"::equals).orElse(root.has("command"));
    boolean onSpark = runtime.equals(Optional.of("spark"));
    List<String> command = root.texts("command");
    if (SecretRedactor.commandHoldsCredential(command)) {
      root.problem("command", "command holds a credential; write ${env:NAME} in its place");
    }
    if (isCommand) {
      if (root.node("command").filter(node -> !isEmptyList(node)).isEmpty()) {
        root.problem("runtime", "runtime 'command' needs a command, such as [sh, job.sh]");
      }
      onlyForJava(root, "entrypoint", "classpath");
      onlyForJava(config, "memory", "max_parallelism");
    } else if (root.has("command")) {
      root.problem("command", "'command' needs 'runtime: command'");
    }
    Optional<Long> memory = config.parsed("memory", ValueParsers::memory);
    if (onSpark && memory.filter(bytes -> bytes < LEAST_FOR_SPARK).isPresent()) {
      config.problem("memory", "memory is too little for Spark to start; give it at least 512Mi");
    }
    return new PipelineSpec.ProgramSpec(
        command,
        onSpark,
        root.parsed("entrypoint", SpecReader::className),
        classpath(root),
        memory,
        config.integer("max_parallelism", 1, 4_096));
  }

  private static List<String> classpath(YamlFields root) {
    List<String> entries = root.texts("classpath");
    for (String entry : entries) {
      try {
        String unused = ValueParsers.place(entry);
      } catch (IllegalArgumentException e) {
        root.problem(
            "classpath", "classpath entry " + SafeText.quote(entry) + " " + e.getMessage());
      }
    }
    return entries;
  }

  static boolean isEmptyList(YamlNode node) {
    return node instanceof YamlNode.YamlSequence list && list.items().isEmpty();
  }

  private static void onlyForJava(YamlFields fields, String... keys) {
    for (String key : keys) {
      if (fields.has(key)) {
        fields.problem(key, "'" + key + "' applies to a Java job, not to a command; remove it");
      }
    }
  }

  private static String className(String text) {
    if (!text.matches("\\p{javaJavaIdentifierStart}[\\p{javaJavaIdentifierPart}.]*")) {
      throw new IllegalArgumentException("is not a class name such as com.acme.DailyJob");
    }
    return text;
  }

  private static PipelineSpec.PolicySpec policies(YamlFields fields) {
    PipelineSpec.PolicySpec policies =
        new PipelineSpec.PolicySpec(
            fields.choice("data_classification", Classification.class),
            fields.bool("requires_quality_gate").orElse(false),
            fields.choice("gate", List.of("block", "report")).orElse("block").equals("report"),
            fields.bool("publish_requires_reconciliation").orElse(false),
            fields.bool("pii_logging_allowed"),
            fields.integer("max_backfill_days_without_approval", 0, 1_000_000),
            fields.parsed("closed_after", ValueParsers::period));
    if (policies.requiresReconciliation() && policies.reportOnly()) {
      fields.problem(
          "gate", "gate 'report' blocks nothing, but publish_requires_reconciliation is true");
    }
    if (policies.requiresGate() && policies.reportOnly()) {
      fields.problem("gate", "gate 'report' blocks nothing, but requires_quality_gate is true");
    }
    fields.refuseUnknownKeys();
    return policies;
  }

  private static PipelineSpec.RunLimits limits(YamlFields config) {
    return new PipelineSpec.RunLimits(
        config.parsed(
            "timeout",
            text -> ValueParsers.duration(text, Duration.ofMillis(1), Duration.ofDays(365))),
        config
            .parsed(
                "lease",
                text -> ValueParsers.duration(text, Duration.ofSeconds(1), Duration.ofDays(1)))
            .orElse(DEFAULT_LEASE),
        config.integer("max_attempts", 1, 100).orElse(DEFAULT_ATTEMPTS),
        config.parsed("pool", ValueParsers::name));
  }
}
