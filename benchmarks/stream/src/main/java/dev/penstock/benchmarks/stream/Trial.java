package dev.penstock.benchmarks.stream;

import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.StreamTopics;
import java.nio.file.Path;
import java.time.Duration;

/**
 * One run of one contender, which writes to topics of its own.
 *
 * @param step the commit interval
 * @param handled to be called when the first record is handled, and harmless afterwards
 */
record Trial(
    KafkaCluster cluster, Path folder, String name, String input, Duration step, Runnable handled) {
  String output() {
    return name + ".sales";
  }

  String letters() {
    return new StreamTopics(name).deadLetters();
  }
}
