package dev.penstock.kafkastreams.internal;

import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.recording.JoinedWorker;
import dev.penstock.kafka.internal.recording.StepRecorder;
import dev.penstock.kafkastreams.KafkaStreamsJob;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.runtime.internal.stream.JoinedAttempt;
import dev.penstock.runtime.internal.stream.SharedStreamJob;
import java.util.Map;

/** A stream on Kafka Streams, in the process that holds its lease and in those that join it. */
public record TopologyJob(KafkaStreamsJob stream) implements SharedStreamJob {
  @Override
  public void run(Run run) throws Exception {
    StepRecorder.run(
        run,
        StreamSpec.StreamEngine.KAFKA_STREAMS,
        recorder -> {
          try (StreamsApplication application =
              new StreamsApplication(stream, recorder.plan(), recorder.cluster().connection())) {
            ApplicationGroup group = new ApplicationGroup(recorder, application.id());
            StreamsEngine engine =
                new StreamsEngine(application, group, recorder.kept().orElse(Map.of()));
            recorder.follow(group.place(engine), engine);
          }
        });
  }

  @Override
  public void join(JoinedAttempt attempt) throws Exception {
    StepRecorder.requireEngine(attempt.spec(), StreamSpec.StreamEngine.KAFKA_STREAMS);
    JoinedWorker worker = JoinedWorker.await(attempt).orElse(null);
    if (worker == null) {
      return;
    }
    try (StreamsApplication application =
        new StreamsApplication(stream, worker.plan(), worker.connection())) {
      String holders = worker.kept().get(StreamsEngine.APPLICATION);
      if (!application.id().equals(holders)) {
        throw PipelineException.invalid(
            "Cannot join %s: its application.id is %s, and this process has %s, so each row would appear twice. Set the same in all."
                .formatted(attempt.spec().pipelineId(), holders, application.id()));
      }
      try (KafkaCluster cluster = new KafkaCluster(worker.connection())) {
        if (!StreamsEngine.hasDismissed(cluster, worker.plan(), worker.kept())) {
          application.start();
        }
        while (attempt.goesOn()
            && !StreamsEngine.hasDismissed(cluster, worker.plan(), worker.kept())) {
          application.check();
          Thread.sleep(attempt.pause().toMillis());
        }
      }
    }
  }
}
