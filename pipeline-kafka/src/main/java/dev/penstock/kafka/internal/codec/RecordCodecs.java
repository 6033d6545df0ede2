package dev.penstock.kafka.internal.codec;

import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** Makes the decoders and encoders for the topics of one connection. */
public final class RecordCodecs {
  private final SchemaRegistry registry;
  private final ZoneId zone;

  /**
   * Makes no call to the registry yet.
   *
   * @param zone of the times that have no offset
   */
  public RecordCodecs(SchemaRegistry registry, ZoneId zone) {
    this.registry = registry;
    this.zone = zone;
  }

  /** Makes a decoder of JSON that comes from no connection. */
  public static <T> RecordDecoder<T> jsonDecoder(Class<T> type, ZoneId zone) {
    return new JsonDecoder<>(type, Optional.empty(), zone);
  }

  public static RecordCodecs of(KafkaConnection connection, ZoneId zone) {
    return new RecordCodecs(new HttpSchemaRegistry(connection), zone);
  }

  /**
   * Makes a decoder for a record, a bean or {@code Map}. On a JSON topic, {@code String} and {@code
   * byte[]} get the value as it is.
   *
   * @param eventTime the field from which it takes each record's time, which the class need not
   *     have
   * @throws PipelineException if the class cannot be read, or Avro is not on the classpath
   */
  public <T> RecordDecoder<T> decoder(
      StreamSpec.RecordFormat format, Class<T> type, Optional<String> eventTime) {
    JsonDecoder<T> json = new JsonDecoder<>(type, eventTime, zone);
    if (format == StreamSpec.RecordFormat.JSON) {
      return json;
    }
    requireAvro();
    AvroReader avro = new AvroReader(registry);
    return value -> json.convert(avro.read(value));
  }

  /**
   * Makes the encoder of an output that is a topic. For Avro it first finds or registers the
   * schema.
   *
   * @param topic the name of its topic
   */
  public RowEncoder encoder(OutputSpec output, String topic) {
    StreamSpec.TopicEncoding encoding =
        output.streamed().flatMap(StreamSpec.StreamedOutput::topic).orElseThrow();
    return encoder(topic, encoding, ContractNames.of(output));
  }

  /**
   * As {@link #encoder(OutputSpec, String)}.
   *
   * @param names the spellings for JSON: a property {@code orderId} is written as {@code order_id}
   *     if that is among them
   */
  public RowEncoder encoder(String topic, StreamSpec.TopicEncoding encoding, List<String> names) {
    return encoder(
        topic,
        encoding,
        new ContractNames(
            names.stream().map(name -> DataColumn.of(name, LogicalType.STRING)).toList()));
  }

  /** Makes an encoder of JSON for an output that is not a topic. */
  public RowEncoder jsonEncoder(OutputSpec output) {
    return encoder(
        "",
        new StreamSpec.TopicEncoding(
            StreamSpec.RecordFormat.JSON, Optional.empty(), Optional.empty()),
        ContractNames.of(output));
  }

  private RowEncoder encoder(String topic, StreamSpec.TopicEncoding encoding, ContractNames names) {
    RowColumns columns = new RowColumns();
    if (encoding.format() == StreamSpec.RecordFormat.JSON) {
      return new RowEncoder(columns, encoding.key(), new JsonEncoder(names, columns));
    }
    requireAvro();
    return new RowEncoder(
        columns,
        encoding.key(),
        AvroWriter.of(registry, topic, encoding.schema().orElseThrow(), columns));
  }

  private static void requireAvro() {
    try {
      Class.forName("org.apache.avro.Schema", false, RecordCodecs.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw PipelineException.invalid(
          "Cannot use 'format: avro': Avro is not on the classpath. Add org.apache.avro:avro.");
    }
  }
}
