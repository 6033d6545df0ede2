package dev.penstock.cli.internal.launch;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The option of the commands that may start a job on Spark. */
public final class SparkOptions {
  @Option(
      names = "--spark-conf",
      paramLabel = "KEY=VALUE",
      description = "A setting for spark-submit, such as spark.master=yarn; may be repeated.")
  private List<String> settings = new ArrayList<>();

  public List<String> settings() {
    return settings;
  }

  /** Returns the settings, or refuses them if this pipeline does not run on Spark. */
  public List<String> settingsFor(LoadedDefinition definition) {
    if (!definition.spec().program().onSpark() && !settings.isEmpty()) {
      throw PipelineException.invalid(
          "Cannot use --spark-conf: %s is not started by spark-submit. Give it 'runtime: spark'."
              .formatted(definition.pipelineId()));
    }
    return settings;
  }
}
