package dev.penstock.beam.internal;

import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.recording.WorkerPlan;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.beam.sdk.values.KV;

/** Screens and sends the rows of an output. It emits nothing but its watermark. */
final class ScreenFn<T> extends ReportingFn<T, KV<Long, Long>> {
  private static final long serialVersionUID = 1;

  private final String asset;

  ScreenFn(WorkerPlan plan, KafkaConnection connection, String asset) {
    super(plan, connection);
    this.asset = asset;
  }

  @ProcessElement
  public void process(ProcessContext context) {
    link().send(link().tally().screen(asset).write(context.element()));
  }

  @FinishBundle
  public void finish() throws ExecutionException, InterruptedException {
    link().finishBundle(Map.of());
  }
}
