package dev.penstock.flink.internal.job;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.runtime.internal.text.SafeText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.core.execution.RecoveryClaimMode;
import org.apache.flink.streaming.api.environment.LocalStreamEnvironment;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Sets up a job's checkpoints, and refuses the settings that would break a guarantee. */
record CheckpointSettings(StreamExecutionEnvironment env, PipelineSpec spec) {
  private record RequiredSetting<T>(ConfigOption<T> option, T value, String otherwise) {
    Optional<String> problem(ReadableConfig config) {
      return config
          .getOptional(option)
          .filter(given -> !given.equals(value))
          .map(
              given ->
                  "%s is %s, so %s. Set it to %s."
                      .formatted(option.key(), given, otherwise, value));
    }
  }

  private static final List<RequiredSetting<?>> REQUIRED =
      List.of(
          new RequiredSetting<>(
              CheckpointingOptions.ENABLE_UNALIGNED,
              false,
              "barriers could overtake the tallies of their rows"),
          new RequiredSetting<>(
              CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE,
              CheckpointingMode.EXACTLY_ONCE,
              "rows could be committed with a step that has not counted them"),
          new RequiredSetting<>(
              ExecutionOptions.RUNTIME_MODE,
              RuntimeExecutionMode.STREAMING,
              "sinks could commit without a checkpoint"),
          new RequiredSetting<>(
              CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH,
              true,
              "the last rows would never be judged"),
          new RequiredSetting<>(
              CheckpointingOptions.CREATE_CHECKPOINT_SUB_DIR,
              true,
              "a job's checkpoints could not be told from another's"),
          new RequiredSetting<>(
              CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
              ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION,
              "a later launch would have no state to go on from"),
          new RequiredSetting<>(
              PipelineOptions.OPERATOR_CHAINING,
              true,
              "the gate would not learn when sinks have committed"));

  /**
   * The folder of checkpoints. A job in this JVM alone keeps them in the home, unless it names
   * another.
   */
  String folder(Path home) {
    return env.getConfiguration()
        .getOptional(CheckpointingOptions.CHECKPOINTS_DIRECTORY)
        .or(
            () ->
                Optional.of(
                        "file:"
                            + home.resolve("checkpoints")
                                .resolve(spec.pipelineId())
                                .toUri()
                                .getPath())
                    .filter(any -> isLocal()))
        .map(folder -> folder.replaceFirst("(?<=[^:/])/+$", ""))
        .orElseThrow(
            () ->
                PipelineException.invalid(
                    "Cannot run %s on a cluster: %s is not set. Name a folder that the JobManager and all TaskManagers reach."
                        .formatted(
                            spec.pipelineId(), CheckpointingOptions.CHECKPOINTS_DIRECTORY.key())));
  }

  private boolean isLocal() {
    return env instanceof LocalStreamEnvironment
        || "local".equals(env.getConfiguration().get(DeploymentOptions.TARGET));
  }

  /** The state that the job was told to restore. */
  Optional<String> givenState() {
    return env.getConfiguration().getOptional(StateRecoveryOptions.SAVEPOINT_PATH);
  }

  String savepoints(String checkpoints) {
    return env.getConfiguration()
        .getOptional(CheckpointingOptions.SAVEPOINT_DIRECTORY)
        .orElse(checkpoints + "/savepoints");
  }

  /** Flink would refuse the state of our own operators for these, and name only a hash. */
  void requireDroppable(List<String> removed) {
    if (!removed.isEmpty()
        && !env.getConfiguration().get(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE)) {
      throw PipelineException.invalid(
          "Cannot restore %s: its state has a part for %s, which the definition no longer has. Set %s to true for this launch, and keep the uids of your own operators."
              .formatted(
                  spec.pipelineId(),
                  String.join(" and ", removed),
                  StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE.key()));
    }
  }

  /**
   * Turns checkpoints on.
   *
   * @param state that Flink is to restore, unless the job has named one
   * @param claimed whether Flink may delete that once it has a newer one
   */
  void apply(String checkpoints, Optional<String> state, boolean claimed) {
    Configuration settings = new Configuration();
    settings.set(CheckpointingOptions.CHECKPOINTING_INTERVAL, spec.stream().orElseThrow().step());
    settings.set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, checkpoints);
    settings.set(
        CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
        ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);
    if (givenState().isEmpty() && state.isPresent()) {
      settings.set(StateRecoveryOptions.SAVEPOINT_PATH, state.get());
      if (claimed
          && env.getConfiguration().getOptional(StateRecoveryOptions.RESTORE_MODE).isEmpty()) {
        settings.set(StateRecoveryOptions.RESTORE_MODE, RecoveryClaimMode.CLAIM);
      }
    }
    if (isLocal()) {
      // A cluster in this JVM would otherwise take jobs from the whole network, with no password.
      Stream.of(JobManagerOptions.BIND_HOST, TaskManagerOptions.BIND_HOST, RestOptions.BIND_ADDRESS)
          .filter(option -> env.getConfiguration().getOptional(option).isEmpty())
          .forEach(option -> settings.set(option, "127.0.0.1"));
    }
    env.configure(settings);
  }

  /**
   * Checks the settings.
   *
   * @param applied the folder of checkpoints, once {@link #apply} has been called
   * @throws PipelineException naming each that is wrong
   */
  void require(Optional<String> applied) {
    ReadableConfig config = env.getConfiguration();
    List<String> problems = new ArrayList<>();
    REQUIRED.forEach(setting -> setting.problem(config).ifPresent(problems::add));
    if (config
        .getOptional(CheckpointingOptions.CHECKPOINT_STORAGE)
        .filter("jobmanager"::equalsIgnoreCase)
        .isPresent()) {
      problems.add(
          CheckpointingOptions.CHECKPOINT_STORAGE.key()
              + " is jobmanager, which holds little state. Set it to filesystem.");
    }
    if (applied.isPresent()
        && !config
            .getOptional(CheckpointingOptions.CHECKPOINTING_INTERVAL)
            .equals(spec.stream().map(StreamSpec::step))) {
      problems.add(
          "the job has turned checkpoints off or changed their interval. Leave that to stream.step.");
    }
    if (applied.isPresent()
        && !config.getOptional(CheckpointingOptions.CHECKPOINTS_DIRECTORY).equals(applied)) {
      problems.add("the job has changed the folder of checkpoints. Set it before FlinkStream.of.");
    }
    if (!problems.isEmpty()) {
      throw PipelineException.invalid(
          "Cannot run %s on Flink, %s:\n  %s"
              .formatted(
                  spec.pipelineId(),
                  SafeText.count(problems.size(), "problem"),
                  String.join("\n  ", problems)));
    }
  }
}
