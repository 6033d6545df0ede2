package dev.penstock.examples.stream.demo;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** Plays the weather stations, which send the lines of a CSV file to a topic as JSON. */
public final class ReadingFeed {
  private static final ZoneId ZONE = ZoneId.of("America/New_York");

  /** One record for the topic. */
  public record StationMessage(String station, Instant time, String json) {}

  private ReadingFeed() {}

  /** Reads a file with the columns of the weather example's sample, oldest reading first. */
  public static List<StationMessage> read(Path csv) throws IOException {
    List<String> lines = Files.readAllLines(csv);
    List<String> header = List.of(lines.get(0).split(",", -1));
    return lines.stream()
        .skip(1)
        .map(line -> message(header, line.split(",", -1)))
        .sorted(Comparator.comparing(StationMessage::time))
        .toList();
  }

  /** Returns once the broker has all the messages. */
  public static void send(String broker, String topic, List<StationMessage> messages)
      throws InterruptedException, ExecutionException {
    try (var producer =
        new KafkaProducer<>(
            Map.<String, Object>of("bootstrap.servers", broker),
            new StringSerializer(),
            new StringSerializer())) {
      for (Future<?> sent :
          messages.stream()
              .map(it -> producer.send(new ProducerRecord<>(topic, it.station(), it.json())))
              .toList()) {
        sent.get();
      }
    }
  }

  private static StationMessage message(List<String> header, String[] cells) {
    int[] parts =
        List.of("year", "month", "day", "hour").stream()
            .mapToInt(name -> Integer.parseInt(cells[header.indexOf(name)]))
            .toArray();
    Instant time =
        LocalDateTime.of(parts[0], parts[1], parts[2], parts[3], 0).atZone(ZONE).toInstant();
    String station = cells[header.indexOf("origin")];
    return new StationMessage(
        station,
        time,
        "{\"station\":\"%s\",\"time\":\"%s\",\"fahrenheit\":%s,\"wind\":%s}"
            .formatted(
                station,
                time,
                cells[header.indexOf("temp")].replace("NA", "null"),
                cells[header.indexOf("wind_speed")].replace("NA", "null")));
  }
}
