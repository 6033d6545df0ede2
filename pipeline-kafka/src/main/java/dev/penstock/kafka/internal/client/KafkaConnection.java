package dev.penstock.kafka.internal.client;

import static java.util.Objects.requireNonNull;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.jdbc.KafkaAddress;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.text.ClientSecrets;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.internal.text.TextFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * The client settings of a named connection. It holds secrets, so it must not be logged. It uses no
 * class of Kafka's, and can be sent to Spark's executors.
 */
public final class KafkaConnection implements java.io.Serializable {
  /** The largest record that our producers send. */
  public static final int MAX_RECORD_BYTES = 32 << 20;

  private static final long serialVersionUID = 1;

  private static final Map<String, String> CONSUMER =
      Map.of(
          "isolation.level", "read_committed",
          "enable.auto.commit", "false",
          "auto.offset.reset", "none",
          "allow.auto.create.topics", "false");
  private static final Map<String, String> PRODUCER =
      Map.of(
          "acks",
          "all",
          "enable.idempotence",
          "true",
          "max.request.size",
          Integer.toString(MAX_RECORD_BYTES),
          "buffer.memory",
          Integer.toString(2 * MAX_RECORD_BYTES));
  private static final Pattern RESERVED =
      Pattern.compile(
          "bootstrap\\.servers|transactional\\.id|group\\.(instance\\.)?id|(key|value)\\.(de)?serializer");
  private static final Pattern OF_REGISTRY =
      Pattern.compile(
          "(schema\\.registry|basic\\.auth|bearer\\.auth)\\..*|auto\\.register\\.schemas");

  private final String name;
  private final String variable;
  private final TreeMap<String, String> settings;

  private KafkaConnection(String name, String variable, Map<String, String> settings) {
    this.name = name;
    this.variable = variable;
    this.settings = new TreeMap<>(settings);
  }

  /**
   * Reads a connection's address and its file of settings, without connecting.
   *
   * @throws PipelineException if it is not set up, a setting would break a guarantee, or Kafka's
   *     client is not on the classpath
   */
  public static KafkaConnection of(NamedConnections connections, String name) {
    requireClients();
    KafkaAddress address = connections.kafka(name);
    String variable = address.variable() + "_CONFIG";
    String cannot =
        "Cannot use the connection '" + name + "': the file that " + variable + " names ";
    Map<String, String> settings =
        read(connections.environment().getOrDefault(variable, ""), cannot);
    settings.remove("bootstrap.servers", address.bootstrapServers());
    settings.remove("acks", "-1");
    CONSUMER.forEach(settings::remove);
    PRODUCER.forEach(settings::remove);
    List<String> refused =
        settings.keySet().stream()
            .filter(
                key ->
                    CONSUMER.containsKey(key)
                        || PRODUCER.containsKey(key)
                        || RESERVED.matcher(key).matches())
            .toList();
    if (!refused.isEmpty()) {
      throw PipelineException.invalid(
          cannot
              + "sets "
              + String.join(", ", refused)
              + ", which Penstock sets itself so that no record is lost or doubled. Remove that from the file.");
    }
    settings.put("bootstrap.servers", address.bootstrapServers());
    return new KafkaConnection(name, address.variable(), settings);
  }

  /** Refuses to go on without Kafka's client, before any class that needs it is loaded. */
  public static void requireClients() {
    try {
      Class.forName(
          "org.apache.kafka.clients.admin.Admin", false, KafkaConnection.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw PipelineException.invalid(
          "Cannot use Kafka: its client is not on the classpath. Add org.apache.kafka:kafka-clients, 3.4 or later.");
    }
  }

  public String name() {
    return name;
  }

  /** The name of the variable that holds the address. */
  public String variable() {
    return variable;
  }

  public String bootstrapServers() {
    return requireNonNull(settings.get("bootstrap.servers"));
  }

  /**
   * The address and the file's settings for Kafka's clients, in a map that the caller may change.
   */
  public Map<String, String> clientSettings() {
    Map<String, String> own = new TreeMap<>(settings);
    own.keySet().removeIf(OF_REGISTRY.asMatchPredicate());
    return own;
  }

  /** The settings of a consumer that reads only committed records, and never moves by itself. */
  public Map<String, String> consumerSettings() {
    Map<String, String> own = clientSettings();
    own.putIfAbsent("max.poll.records", "2000");
    own.putIfAbsent("fetch.max.bytes", Integer.toString(8 << 20));
    own.putIfAbsent("receive.buffer.bytes", "-1");
    own.putAll(CONSUMER);
    return own;
  }

  public Map<String, String> producerSettings() {
    Map<String, String> own = clientSettings();
    own.putAll(PRODUCER);
    return own;
  }

  /**
   * The settings of a producer that commits steps.
   *
   * @param smallest the lowest limit among its topics. A producer whose batches are larger splits
   *     them without end
   */
  public Map<String, String> transactionSettings(TopicLimits smallest) {
    Map<String, String> own = producerSettings();
    // A commit sends what is waiting at once, so lingering only makes batches fuller.
    own.putIfAbsent("linger.ms", "100");
    own.putIfAbsent("retry.backoff.ms", "10");
    own.putIfAbsent("send.buffer.bytes", "-1");
    int batch = Integer.parseInt(own.getOrDefault("batch.size", "131072"));
    own.put("batch.size", Integer.toString(Math.min(batch, smallest.recordBytes())));
    return own;
  }

  /** The settings for the schema registry, under the names that Confluent's clients use. */
  public Map<String, String> registrySettings() {
    Map<String, String> own = new TreeMap<>(settings);
    own.keySet().removeIf(OF_REGISTRY.asMatchPredicate().negate());
    return own;
  }

  /** Masks the secrets of the file, which Kafka quotes in some of its errors. */
  public SecretRedactor redactor() {
    return new SecretRedactor(ClientSecrets.among(settings));
  }

  private static Map<String, String> read(String file, String cannot) {
    try {
      return file.isBlank() ? new TreeMap<>() : ClientSecrets.parse(TextFile.read(Path.of(file)));
    } catch (IOException | IllegalArgumentException e) {
      // Someone may have put the settings themselves where the file's name goes.
      throw PipelineException.invalid(
          cannot + "cannot be read. It must be a properties file for Kafka's clients.");
    }
  }
}
