package dev.penstock.benchmarks.flink;

import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.client.StreamTopics;
import java.nio.file.Path;
import java.time.Duration;

/**
 * What one run of a job is given.
 *
 * @param folder an empty folder of its own
 * @param step the interval between checkpoints
 */
record FlinkTrial(
    KafkaConnection connection, Path folder, String name, String input, Duration step) {
  String output() {
    return name + ".sales";
  }

  String letters() {
    return new StreamTopics(name).deadLetters();
  }
}
