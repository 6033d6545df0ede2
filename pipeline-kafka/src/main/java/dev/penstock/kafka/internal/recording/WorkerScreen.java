package dev.penstock.kafka.internal.recording;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.codec.BadRecordException;
import dev.penstock.kafka.internal.codec.RecordCodecs;
import dev.penstock.kafka.internal.codec.RowJson;
import dev.penstock.kafka.internal.letter.DeadLetterRecord;
import dev.penstock.kafka.internal.sink.TopicEncoder;
import dev.penstock.kafka.internal.step.RowScreener;
import dev.penstock.quality.internal.stream.PackedTallies;
import dev.penstock.quality.internal.stream.StreamRules;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/**
 * Turns the rows of one output into the records to send, which are rows or dead letters. It is for
 * one thread.
 */
public final class WorkerScreen {
  private final WorkerPlan plan;
  private final String asset;
  private final StreamRules rules;
  private final String digest;
  private final boolean keyed;
  private final RowScreener<Optional<Object>> screener;
  private final Set<Class<?>> complete = new HashSet<>();
  private PackedTallies tallies = PackedTallies.NONE;

  public WorkerScreen(WorkerPlan plan, KafkaConnection connection, String asset) {
    this.plan = plan;
    this.asset = asset;
    String topic = plan.topicOf(asset);
    TopicEncoder encoder =
        TopicEncoder.of(
            plan.spec().output(asset).orElseThrow(),
            topic,
            RecordCodecs.of(connection, plan.spec().timeline().zone()),
            requireNonNull(plan.limits().get(topic)));
    keyed = encoder.keyed();
    rules = requireNonNull(StreamRules.of(plan.spec()).get(asset));
    digest = rules.digest();
    screener = new RowScreener<>(plan.spec(), asset, encoder);
  }

  /**
   * Screens a row at once, since the engine may commit its input at any time.
   *
   * @throws PipelineException if its class lacks a column of the contract
   */
  public ProducerRecord<byte[], byte[]> write(@Nullable Object row) {
    screener.write(Optional.ofNullable(row), row);
    ProducerRecord<byte[], byte[]> record = screened();
    if (row != null
        && !complete.contains(row.getClass())
        && !record.topic().equals(plan.letterTopic())) {
      tallies = tally();
      rules
          .lackedColumn(tallies.unpack(rules).values())
          .ifPresent(
              why -> {
                throw PipelineException.invalid(
                    "Cannot write a %s to %s: it breaks %s. Mend the class or the contract."
                        .formatted(row.getClass().getName(), asset, why));
              });
      complete.add(row.getClass());
    }
    return record;
  }

  /**
   * Deletes a key, to which the rules on values do not apply. On an output with no key, it gives a
   * dead letter.
   */
  public ProducerRecord<byte[], byte[]> delete(@Nullable Object key) {
    if (!keyed) {
      return letter(Optional.ofNullable(key), "it deletes a key, and the output has no 'key'");
    }
    screener.delete(Optional.ofNullable(key), key);
    return screened();
  }

  /** Returns the tallies of the rows that have passed since the last call. */
  WorkerReport.OutputTallies finish() {
    PackedTallies all = tally();
    tallies = PackedTallies.NONE;
    return new WorkerReport.OutputTallies(
        digest, plan.spec().stream().orElseThrow().judgedAfterwards(), all);
  }

  private PackedTallies tally() {
    try {
      return tallies.plus(screener.finish());
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  private ProducerRecord<byte[], byte[]> screened() {
    List<ProducerRecord<byte[], byte[]>> one = new ArrayList<>(1);
    try {
      screener.screen(
          (row, encoded) -> {
            TopicEncoder.TopicRow passed = (TopicEncoder.TopicRow) encoded;
            one.add(new ProducerRecord<>(passed.topic(), passed.key(), passed.value()));
          },
          (row, reason) -> one.add(letter(row, reason)));
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
    return one.get(0);
  }

  /** No other topic has the row, so a letter without it would lose it. */
  private ProducerRecord<byte[], byte[]> letter(Optional<Object> row, String reason) {
    DeadLetterRecord letter =
        DeadLetterRecord.ofRow(
            asset,
            plan.epoch(),
            System.currentTimeMillis(),
            row.map(WorkerScreen::json).orElseGet(() -> "null".getBytes(UTF_8)),
            reason);
    int room = requireNonNull(plan.limits().get(plan.letterTopic())).recordBytes();
    if (letter.bytes() > room) {
      throw PipelineException.invalid(
          "Cannot set a row of %s aside: it takes %s, and the topic %s has room for %s. Raise that topic's max.message.bytes, or write smaller rows."
              .formatted(
                  asset,
                  SafeText.count(letter.bytes(), "byte"),
                  plan.letterTopic(),
                  SafeText.count(room, "byte")));
    }
    return letter.toRecord(plan.letterTopic());
  }

  private static byte[] json(Object row) {
    try {
      return RowJson.write(row);
    } catch (BadRecordException | PipelineException e) {
      return RowJson.write(row.toString());
    }
  }
}
