package dev.penstock.beam.internal;

import dev.penstock.beam.BeamJob;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.recording.StepRecorder;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.spec.StreamSpec;
import java.util.Optional;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.kafka.common.utils.AppInfoParser;

/**
 * A stream on Beam, as the job of a run. This process submits the pipeline, and holds the lease.
 */
public record BeamStreamJob(PipelineOptions options, BeamJob stream) implements Job {
  @Override
  public void run(Run run) throws Exception {
    String pipelineId = RunServices.of(run).spec().pipelineId();
    KafkaConnection.requireClients();
    RunnerSettings.requireClients(pipelineId, AppInfoParser.getVersion());
    boolean restores = RunnerSettings.prepare(pipelineId, options);
    StepRecorder.run(
        run,
        StreamSpec.StreamEngine.BEAM,
        recorder -> {
          ScreenedPipeline defined =
              new ScreenedPipeline(
                  Pipeline.create(options), recorder.plan(), recorder.cluster().connection());
          stream.define(defined);
          boolean keepsState = StateFinder.findsAny(defined.pipeline());
          defined.finish();
          requireState(recorder, restores);
          StreamPosition start = recorder.start(recorder.position(), Optional.empty());
          try (BeamEngine engine =
              new BeamEngine(recorder, defined.pipeline(), start, keepsState, restores)) {
            recorder.follow(start, engine);
          }
        });
  }

  /** The position is past records that may be only in the runner's state. */
  private static void requireState(StepRecorder recorder, boolean restores) {
    String pipelineId = recorder.plan().spec().pipelineId();
    if (restores && recorder.reset().isPresent()) {
      throw PipelineException.invalid(
          "Cannot reset %s: a savepoint has offsets of its own. Launch it once without --savepointPath."
              .formatted(pipelineId));
    }
    if (!restores
        && recorder.reset().isEmpty()
        && recorder.kept().filter(BeamEngine::hadState).isPresent()) {
      throw new JobFailure(
          FailureClass.CONFIG_OR_BUG,
          "Cannot go on with %s: its open windows or other state would be lost. On Flink, give its last checkpoint or savepoint as --savepointPath. Otherwise compute the state again: pipeline streams reset %1$s --to earliest|TIME --reason TEXT"
              .formatted(pipelineId));
    }
  }
}
