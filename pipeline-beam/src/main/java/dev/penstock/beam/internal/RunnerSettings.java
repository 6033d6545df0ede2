package dev.penstock.beam.internal;

import dev.penstock.runtime.PipelineException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.beam.sdk.options.PipelineOptions;

/**
 * Checks what a pipeline is to run on. The runners' classes are not on our classpath when we
 * compile.
 */
final class RunnerSettings {
  private static final String DIRECT = "org.apache.beam.runners.direct.Direct";
  private static final String FLINK = "org.apache.beam.runners.flink.Flink";

  private RunnerSettings() {}

  static void requireClients(String pipelineId, String version) {
    if (version.matches("([4-9]|\\d\\d+)\\..*")) {
      throw PipelineException.invalid(
          "Cannot start %s: with kafka-clients %s, Beam's KafkaIO reads nothing and reports no error. Use org.apache.kafka:kafka-clients:3.9.1."
              .formatted(pipelineId, version));
    }
  }

  /**
   * Has the runner return once it has started the pipeline, and says whether it can restore state.
   */
  static boolean prepare(String pipelineId, PipelineOptions options)
      throws ReflectiveOperationException, IOException {
    Class<?> runner = options.getRunner();
    if (runner.getName().equals(DIRECT + "Runner")) {
      Class<? extends PipelineOptions> direct = optionsOf(runner, DIRECT + "Options");
      direct.getMethod("setBlockOnRun", boolean.class).invoke(options.as(direct), false);
      return false;
    }
    if (!runner.getName().equals(FLINK + "Runner")) {
      throw PipelineException.invalid(
          "Cannot start %s: Penstock does not know when %s has written a row. Use DirectRunner or FlinkRunner."
              .formatted(pipelineId, runner.getSimpleName()));
    }
    Class<? extends PipelineOptions> flink = optionsOf(runner, FLINK + "PipelineOptions");
    flink.getMethod("setAttachedMode", boolean.class).invoke(options.as(flink), false);
    boolean embedded =
        List.of("[auto]", "[local]")
            .contains(String.valueOf(flink.getMethod("getFlinkMaster").invoke(options.as(flink))));
    if (embedded
        && flink.getMethod("getFlinkConfDir").invoke(options.as(flink)) == null
        && System.getenv("FLINK_CONF_DIR") == null) {
      flink
          .getMethod("setFlinkConfDir", String.class)
          .invoke(options.as(flink), loopbackSettings().toString());
    }
    return true;
  }

  /**
   * An embedded Flink would take jobs from the whole network. Beam lets only a folder configure it.
   */
  private static Path loopbackSettings() throws IOException {
    Path folder = Files.createTempDirectory("penstock-flink");
    folder.toFile().deleteOnExit();
    Files.write(
            folder.resolve("config.yaml"),
            Stream.of(
                    "jobmanager.bind-host",
                    "taskmanager.bind-host",
                    "rest.bind-address",
                    "rest.address")
                .map(key -> key + ": 127.0.0.1")
                .toList())
        .toFile()
        .deleteOnExit();
    return folder;
  }

  private static Class<? extends PipelineOptions> optionsOf(Class<?> runner, String name)
      throws ClassNotFoundException {
    return Class.forName(name, true, runner.getClassLoader()).asSubclass(PipelineOptions.class);
  }
}
