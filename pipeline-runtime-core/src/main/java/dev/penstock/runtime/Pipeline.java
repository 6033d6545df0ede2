package dev.penstock.runtime;

import dev.penstock.runtime.internal.launch.JobProcess;
import dev.penstock.runtime.internal.worker.JobArguments;
import java.util.List;
import java.util.Map;

/** The entry point of a job that owns its JVM. */
public final class Pipeline {
  private Pipeline() {}

  /**
   * Runs a job as the {@code pipeline.yaml} on the classpath defines it, and prints a summary to
   * standard error. Returns on {@link ExitCode#OK}, and otherwise exits the JVM with the run's
   * code. A host that must not exit uses {@link PipelineRuntime}.
   *
   * @param args among any of the job's own, the flags of {@code pipeline run} other than {@code
   *     --spark-conf}, with the prefix {@code --pipeline.}; and {@code --pipeline.definition}, if
   *     the definition is not {@code pipeline.yaml} on the class path
   */
  public static void main(String[] args, Job job) {
    ExitCode code = JobProcess.run(args, job);
    if (code != ExitCode.OK) {
      System.exit(code.value());
    }
  }

  /**
   * The arguments without Penstock's, for the job's own parser.
   *
   * @throws PipelineException if a {@code --pipeline.} flag is malformed
   */
  public static List<String> jobArguments(String[] args) {
    return List.copyOf(JobArguments.parse(args, Map.of()).others());
  }
}
