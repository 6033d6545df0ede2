package dev.penstock.kafka.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.kafka.internal.codec.BadRecordException;
import dev.penstock.kafka.internal.codec.RecordDecoder;
import dev.penstock.runtime.DeadLetter;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.StreamSpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * Keeps the undecodable records of one input in a batch run's dead letters, and reads them again.
 */
public record TopicLetters(RunServices run, String asset) {
  private static final String BINARY = "base64:";

  /** JSON stays text if that loses nothing, so that it can be mended in the file. */
  public void reject(
      ConsumerRecord<byte[], byte[]> record,
      StreamSpec.RecordFormat format,
      BadRecordException why) {
    String text = new String(record.value(), UTF_8);
    boolean plain =
        format == StreamSpec.RecordFormat.JSON
            && !text.startsWith(BINARY)
            && Arrays.equals(text.getBytes(UTF_8), record.value());
    reject(
        "%s %s:%s".formatted(asset, record.partition(), record.offset()),
        why.reason(),
        plain ? text : BINARY + Base64.getEncoder().encodeToString(record.value()));
  }

  /** The letters that can now be decoded. The others are rejected again. */
  public <T> Iterator<T> replay(RecordDecoder<T> binary, RecordDecoder<T> json) {
    return run.records()
        .replayed()
        .filter(this::isOwn)
        .<T>mapMulti(
            (letter, rows) -> {
              String content = letter.content();
              try {
                rows.accept(
                    content.startsWith(BINARY)
                        ? binary.decode(bytes(content)).value()
                        : json.decode(content.getBytes(UTF_8)).value());
              } catch (BadRecordException e) {
                reject(letter.position(), e.reason(), content);
              }
            })
        .iterator();
  }

  /**
   * What the job has rejected itself names no input, and goes to the first so that it is not lost.
   */
  private boolean isOwn(DeadLetter letter) {
    List<String> topics =
        run.spec().inputs().stream()
            .filter(input -> input.topic().isPresent())
            .map(InputSpec::asset)
            .toList();
    return topics.stream()
        .filter(name -> letter.position().startsWith(name + " "))
        .findFirst()
        .orElse(topics.get(0))
        .equals(asset);
  }

  private void reject(String position, String reason, String content) {
    run.records().read(1);
    run.records().reject(position, reason, content);
  }

  private static byte[] bytes(String content) {
    try {
      return Base64.getDecoder().decode(content.substring(BINARY.length()));
    } catch (IllegalArgumentException e) {
      throw new BadRecordException("it is not valid Base64");
    }
  }
}
