package dev.penstock.beam.internal;

import dev.penstock.beam.BeamJob;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.recording.StepRecorder;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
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
    boolean canRestore = RunnerSettings.prepare(pipelineId, options);
    StepRecorder.run(
        run,
        StreamSpec.StreamEngine.BEAM,
        recorder -> {
          ScreenedPipeline defined =
              new ScreenedPipeline(
                  Pipeline.create(options), recorder.plan(), recorder.cluster().connection());
          stream.define(defined);
          StateFinder state = StateFinder.of(defined.pipeline());
          boolean keepsState = state.keepsState();
          defined.finish(state.limits());
          if (keepsState
              && recorder
                  .reset()
                  .filter(it -> !it.dropState() && it.kind() != ResetTarget.ResetKind.EARLIEST)
                  .isPresent()) {
            throw PipelineException.invalid(
                "Cannot reset %s there: its state would start from nothing, so a window that is cut would be written with a partial result. Reset it to earliest, or accept that with --drop-state."
                    .formatted(pipelineId));
          }
          if (!canRestore && BeamEngine.needsState(recorder)) {
            throw BeamEngine.wrongState(pipelineId, true);
          }
          StreamPosition start = recorder.start(recorder.position(), Optional.empty());
          try (BeamEngine engine =
              new BeamEngine(recorder, defined.pipeline(), start, keepsState)) {
            recorder.follow(start, engine);
          }
        });
  }
}
