package dev.penstock.runtime.internal.jdbc;

import dev.penstock.runtime.internal.model.dataset.DatasetName;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Where the Kafka cluster of a named connection is.
 *
 * @param variable the name of the variable that holds it
 * @param bootstrapServers one or more {@code host:port}, with commas between them
 */
public record KafkaAddress(String variable, String bootstrapServers) {
  private static final Pattern SERVER = Pattern.compile("(\\[[\\p{XDigit}:.]+]|[\\w.-]+):\\d{1,5}");

  /** Reads {@code kafka://host:port,host:port}, where the scheme may be left out. */
  static Optional<KafkaAddress> parse(String variable, String text) {
    List<String> servers =
        Stream.of(text.strip().replaceFirst("/$", "").split(",", -1))
            .map(server -> server.strip().replaceFirst("(?i)^kafka://", ""))
            .toList();
    return servers.stream().allMatch(SERVER.asMatchPredicate())
        ? Optional.of(new KafkaAddress(variable, String.join(",", servers)))
        : Optional.empty();
  }

  /** What lineage calls a topic of this cluster. */
  public DatasetName dataset(String topic) {
    return DatasetName.ofLocation("kafka://" + bootstrapServers + "/" + topic);
  }
}
