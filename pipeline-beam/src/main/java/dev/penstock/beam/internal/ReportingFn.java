package dev.penstock.beam.internal;

import static java.util.Objects.requireNonNull;

import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.recording.WorkerPlan;
import dev.penstock.kafka.internal.recording.WorkerReport;
import dev.penstock.kafka.internal.recording.WorkerTally;
import dev.penstock.runtime.internal.json.JsonCodec;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** A function on a worker that sends records, and reports them once Kafka has them all. */
abstract class ReportingFn<I, O> extends DoFn<I, O> {
  private static final long serialVersionUID = 1;

  private final String planJson;
  private final KafkaConnection connection;
  private transient @Nullable WorkerLink link;

  /** What a function has once it is on its worker. */
  record WorkerLink(
      WorkerPlan plan,
      KafkaConnection connection,
      WorkerTally tally,
      Producer<byte[], byte[]> producer) {
    void send(ProducerRecord<byte[], byte[]> record) {
      // The tally throws if a send has failed.
      Future<?> unused = producer.send(record, tally::sent);
    }

    /** Beam moves no watermark past a bundle before this has returned. */
    void finishBundle(Map<TopicPartition, Long> consumed)
        throws ExecutionException, InterruptedException {
      producer.flush();
      WorkerReport report = tally.finish(consumed, 0);
      if (!report.consumed().isEmpty() || !report.written().isEmpty() || report.letters() > 0) {
        report(report);
      }
    }

    void report(WorkerReport report) throws ExecutionException, InterruptedException {
      var unused = producer.send(report.toRecord(plan.progressTopic())).get();
    }
  }

  ReportingFn(WorkerPlan plan, KafkaConnection connection) {
    planJson = JsonCodec.write(plan);
    this.connection = connection;
  }

  static Producer<byte[], byte[]> producer(KafkaConnection connection) {
    return new KafkaProducer<>(
        new HashMap<String, Object>(connection.producerSettings()),
        new ByteArraySerializer(),
        new ByteArraySerializer());
  }

  final WorkerLink link() {
    return requireNonNull(link);
  }

  @Setup
  public final void open() {
    WorkerPlan plan = JsonCodec.read(planJson, WorkerPlan.class);
    link =
        new WorkerLink(plan, connection, new WorkerTally(plan, connection), producer(connection));
  }

  @Teardown
  public final void close() {
    if (link != null) {
      KafkaCluster.discard(link.producer());
    }
  }
}
