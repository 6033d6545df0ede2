package dev.penstock.beam;

import dev.penstock.beam.internal.BeamStreamJob;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.Pipeline;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;

/**
 * Runs a stream on Beam's direct runner or its Flink runner.
 *
 * <pre>{@code
 * BeamStreaming.main(args, stream -> stream.pipeline()
 *     .apply(stream.read("silver.case", Case.class))
 *     .apply(MapElements.into(TypeDescriptor.of(Breach.class)).via(Breach::of))
 *     .apply(stream.write("gold.breaches")));
 * }</pre>
 */
public final class BeamStreaming {
  private BeamStreaming() {}

  /**
   * Runs the stream as {@link Streaming#main} runs one on plain Kafka, until it is stopped or
   * fails.
   *
   * @param args Penstock's flags, and Beam's options such as {@code --runner=FlinkRunner}
   */
  public static void main(String[] args, BeamJob stream) {
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.log.org.apache.kafka", "warn");
    Pipeline.main(
        args,
        run ->
            job(
                    PipelineOptionsFactory.fromArgs(
                            Pipeline.jobArguments(args).toArray(String[]::new))
                        .create(),
                    stream)
                .run(run));
  }

  /**
   * The stream as a job, for a host that has a {@link PipelineRuntime}. The host ends it with
   * {@link PipelineRuntime#stopStream}.
   *
   * @param options are changed by each launch, so give each job its own
   */
  public static Job job(PipelineOptions options, BeamJob stream) {
    return new BeamStreamJob(options, stream);
  }
}
