package dev.penstock.beam.internal;

import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.recording.WorkerPlan;
import dev.penstock.kafka.internal.recording.WorkerReport;
import java.util.concurrent.ExecutionException;
import org.apache.beam.sdk.state.TimeDomain;
import org.apache.beam.sdk.state.Timer;
import org.apache.beam.sdk.state.TimerSpec;
import org.apache.beam.sdk.state.TimerSpecs;
import org.apache.beam.sdk.values.KV;

/** Reports a watermark once every source has sent it, and every output has let it pass. */
final class PassedWatermarkFn extends ReportingFn<KV<Long, Long>, Void> {
  private static final long serialVersionUID = 1;
  private static final String PASSED = "passed";

  @TimerId(PASSED)
  @SuppressWarnings("unused") // Beam reads it.
  private final TimerSpec passed = TimerSpecs.timer(TimeDomain.EVENT_TIME);

  PassedWatermarkFn(WorkerPlan plan, KafkaConnection connection) {
    super(plan, connection);
  }

  @ProcessElement
  public void process(@Element KV<Long, Long> watermark, @TimerId(PASSED) Timer timer) {
    timer.set(org.joda.time.Instant.ofEpochMilli(watermark.getValue() - 1));
  }

  @OnTimer(PASSED)
  public void report(@Key Long watermark) throws ExecutionException, InterruptedException {
    link().report(WorkerReport.ofPassed(link().plan().epoch(), watermark));
  }
}
