package dev.penstock.kafkastreams;

import java.util.Properties;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.KStream;

/** The inputs and outputs of a stream, as parts of a topology. Only Penstock implements it. */
public interface StreamTopology {
  /**
   * The builder, for state stores and for tables of topics that the definition does not declare.
   */
  StreamsBuilder builder();

  /**
   * The settings of Kafka Streams, which the job may change. They start with those of the
   * connection. One that would break a guarantee is refused before any record is read.
   */
  Properties settings();

  /** As {@link #read(String, Serde, Class)}, for keys that are text in UTF-8. */
  <V> KStream<String, V> read(String asset, Class<V> type);

  /**
   * The records of an input, each with its event time as its timestamp. A record that cannot be
   * decoded becomes a dead letter, and a tombstone has a null value.
   *
   * @param type a record, a bean or {@code Map}
   * @throws PipelineException if the definition does not declare the input, or it is read already
   */
  <K, V> KStream<K, V> read(String asset, Serde<K> keys, Class<V> type);

  /**
   * Writes records, beans or maps to an output, under the {@code key} that its definition names. A
   * row that breaks a row rule becomes a dead letter. A null value deletes the record's key.
   *
   * @throws PipelineException if the definition does not declare the output
   */
  void write(String asset, KStream<?, ?> rows);

  /** Keeps values of a class as JSON, in state stores and repartition topics. */
  <V> Serde<V> serde(Class<V> type);
}
