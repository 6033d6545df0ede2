package dev.penstock.flink.crash;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Properties;
import java.util.UUID;
import org.apache.flink.connector.kafka.sink.internal.FlinkKafkaInternalProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;

/** A restored job repeats a commit, and must learn from the broker how the first one went. */
class CommitOutcomeTest {
  private final String name = "o" + UUID.randomUUID().toString().substring(0, 8);

  @Test
  void aCommitIsKnownAfterAResumedProducerHasRaisedTheEpochAndAnAbortIsNoCommit() throws Exception {
    try (OwnedTopics topics = new OwnedTopics(name)) {
      topics.create(List.of(name), 1);
      assertThat(hasCommitted(topics, true)).isTrue();
      assertThat(hasCommitted(topics, false)).isFalse();
      topics.awaitClosed(List.of(name));
      assertThat(topics.records(name)).hasSize(1);
    }
  }

  private boolean hasCommitted(OwnedTopics topics, boolean commits) throws InterruptedException {
    String id = name + "-" + commits;
    Properties settings = new Properties();
    settings.putAll(topics.cluster.connection().producerSettings());
    settings.put("key.serializer", ByteArraySerializer.class.getName());
    settings.put("value.serializer", ByteArraySerializer.class.getName());
    try (var first = new FlinkKafkaInternalProducer<byte[], byte[]>(settings, id);
        var resumed = new FlinkKafkaInternalProducer<byte[], byte[]>(settings, id)) {
      first.initTransactions();
      first.beginTransaction();
      var unused = first.send(new ProducerRecord<>(name, new byte[1]));
      first.flush();
      if (commits) {
        // It raises the epoch only if it has met the broker before it commits.
        assertThat(resumed.partitionsFor(name)).hasSize(1);
        resumed.resumeTransaction(first.getProducerId(), first.getEpoch());
        resumed.commitTransaction();
      } else {
        topics.cluster.abort(List.of(id));
      }
      return topics.cluster.hasCommitted(id, first.getProducerId(), first.getEpoch());
    }
  }
}
