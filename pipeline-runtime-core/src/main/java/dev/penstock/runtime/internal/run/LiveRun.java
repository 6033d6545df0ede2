package dev.penstock.runtime.internal.run;

import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.RunOutput;
import dev.penstock.runtime.internal.model.Context;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.Closest;
import java.util.List;

/** The {@link Run} that a job is handed. */
final class LiveRun implements Run {
  private final PipelineSpec spec;
  private final Context context;
  private final StagedOutputs outputs;
  private final Heartbeat heartbeat;
  private final Stop stop;

  LiveRun(
      PipelineSpec spec, Context context, StagedOutputs outputs, Heartbeat heartbeat, Stop stop) {
    this.spec = spec;
    this.context = context;
    this.outputs = outputs;
    this.heartbeat = heartbeat;
    this.stop = stop;
  }

  PipelineSpec spec() {
    return spec;
  }

  @Override
  public Context context() {
    return context;
  }

  @Override
  public List<InputAsset> input(String asset) {
    requireDeclared("inputs", asset, spec.inputs().stream().map(InputSpec::asset).toList());
    return context.inputAssets().stream().filter(pin -> pin.asset().equals(asset)).toList();
  }

  @Override
  public RunOutput output(String asset) {
    requireDeclared("outputs", asset, spec.outputs().stream().map(OutputSpec::asset).toList());
    return outputs.get(asset);
  }

  @Override
  public void progress(String name, long value) {
    heartbeat.progress(name, value);
  }

  @Override
  public void throwIfStopped() {
    stop.throwIfRequested();
  }

  @Override
  public boolean isLeaseInDoubt() {
    return heartbeat.isInDoubt();
  }

  private static void requireDeclared(String section, String asset, List<String> declared) {
    if (!declared.contains(asset)) {
      throw PipelineException.invalid(
          "Cannot use '%s': it is not among the definition's %s%s."
              .formatted(asset, section, Closest.hint(asset, declared)));
    }
  }
}
