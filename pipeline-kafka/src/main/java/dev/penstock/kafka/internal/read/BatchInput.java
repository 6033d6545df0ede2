package dev.penstock.kafka.internal.read;

import dev.penstock.kafka.internal.client.InputTopic;
import dev.penstock.kafka.internal.client.KafkaCluster;
import dev.penstock.kafka.internal.client.KafkaConnection;
import dev.penstock.kafka.internal.codec.BadRecordException;
import dev.penstock.kafka.internal.codec.RecordCodecs;
import dev.penstock.kafka.internal.codec.RecordDecoder;
import dev.penstock.quality.internal.stream.EventTimeField;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.attempt.DefaultPipelineState;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.model.asset.StreamPin;
import dev.penstock.runtime.internal.model.context.DefaultRunContext;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.spec.StreamSpec;
import dev.penstock.runtime.internal.text.TextFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Turns one input of a batch run into rows of the job's class. */
public final class BatchInput<T> {
  private final RunServices run;
  private final String asset;
  private final Class<T> type;

  public BatchInput(RunServices run, String asset, Class<T> type) {
    this.run = run;
    this.asset = asset;
    this.type = type;
  }

  public Stream<T> rows() {
    boolean skipped = run.input(asset).isEmpty();
    if (run.spec().isStream()) {
      throw PipelineException.invalid(
          "Cannot read %s with Topics.read: %s is a stream. Read it with 'each'."
              .formatted(asset, run.spec().pipelineId()));
    }
    if (skipped) {
      return Stream.empty();
    }
    Stream<T> rows =
        run.spec().inputs().stream()
            .filter(it -> it.asset().equals(asset))
            .findFirst()
            .flatMap(it -> InputTopic.of(it, run::layoutOf))
            .map(this::fromKafka)
            .orElseGet(this::givenByTest);
    return rows.map(
        row -> {
          run.records().read(1);
          return row;
        });
  }

  private Stream<T> fromKafka(InputTopic input) {
    KafkaConnection connection = KafkaConnection.of(run.connections(), input.connection());
    return input.streamed() ? pinned(input, connection) : unread(input, connection);
  }

  /** In the testkit, files of JSON lines stand in for a streamed topic. */
  private Stream<T> givenByTest() {
    if (run.harness() == null) {
      throw PipelineException.invalid(
          "Cannot read %s with Topics.read: it is not a topic. Read it from where run.input says it is."
              .formatted(asset));
    }
    RecordDecoder<T> decoder = RecordCodecs.jsonDecoder(type, run.context().timezone());
    List<T> rows = new ArrayList<>();
    for (InputAsset pin : run.input(asset)) {
      try (Stream<Path> files = Files.walk(pin.path())) {
        for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
          TextFile.read(file)
              .lines()
              .filter(line -> !line.isBlank())
              .forEach(
                  line -> rows.add(decoder.decode(line.getBytes(StandardCharsets.UTF_8)).value()));
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return rows.stream();
  }

  private Stream<T> pinned(InputTopic input, KafkaConnection connection) {
    StreamPin pin =
        ((DefaultRunContext) run.context())
            .pins().stream()
                .filter(it -> it.asset().equals(asset))
                .findFirst()
                .flatMap(PinnedInput::stream)
                .orElseThrow();
    AssetLayout layout = run.layoutOf(asset).orElseThrow();
    RecordCodecs codecs = RecordCodecs.of(connection, layout.zone());
    RecordDecoder<T> decoder = codecs.decoder(input.format(), type, Optional.empty());
    Predicate<byte[]> wanted =
        inInterval(pin, layout, codecs.decoder(input.format(), Object.class, Optional.empty()));
    Optional<TopicRanges> ranges = TopicRanges.pinned(input.topic(), pin);
    if (ranges.isEmpty()) {
      return Stream.empty();
    }
    KafkaCluster cluster = open(connection);
    ranges.get().requireReadable(cluster);
    RangeScan scan = scan(cluster, ranges.get());
    return decoded(
        scan,
        () -> {},
        record -> {
          try {
            return wanted.test(record.value()) ? decoder.decode(record.value()).value() : null;
          } catch (BadRecordException e) {
            throw undecodable(
                record, e, "Mend the class, or see that only the stream writes that topic");
          }
        });
  }

  /**
   * Reads the event time as the stream did, by its contract, and not through the job's class, which
   * a row of another interval need not fit. A row with no time is in no interval.
   */
  private Predicate<byte[]> inInterval(
      StreamPin pin, AssetLayout layout, RecordDecoder<Object> cells) {
    if (pin.interval().isEmpty()) {
      return any -> true;
    }
    Interval events = pin.interval().get();
    EventTimeField field =
        EventTimeField.of(
            layout, pin.eventTime().orElseThrow(), run.columnSources(asset).contract());
    return value -> {
      long millis = field.millis(cells.decode(value).value());
      return millis != EventTimeField.NONE && events.contains(Instant.ofEpochMilli(millis));
    };
  }

  private Stream<T> unread(InputTopic input, KafkaConnection connection) {
    RecordCodecs codecs = RecordCodecs.of(connection, run.context().timezone());
    RecordDecoder<T> decoder = codecs.decoder(input.format(), type, Optional.empty());
    TopicLetters letters = new TopicLetters(run, asset);
    Runnable release =
        ((DefaultPipelineState) run.state())
            .holdBack(
                "Cannot publish: the job did not read %s to its end, so its other records would be lost, or these be read twice. Read all that Topics.read returns."
                    .formatted(asset));
    if (run.records().isReplay()) {
      Iterator<T> replayed =
          letters.replay(
              decoder, codecs.decoder(StreamSpec.RecordFormat.JSON, type, Optional.empty()));
      return stream(() -> replayed.hasNext() ? replayed.next() : null, release);
    }
    KafkaCluster cluster = open(connection);
    TopicCursor cursor = new TopicCursor(run, input, cluster);
    RangeScan scan = scan(cluster, cursor.ranges());
    Runnable advance =
        () -> {
          cursor.advance();
          release.run();
        };
    return decoded(
        scan,
        advance,
        record -> {
          try {
            return decoder.decode(record.value()).value();
          } catch (BadRecordException e) {
            if (run.spec().deadLetters().isEmpty()) {
              throw undecodable(
                  record,
                  e,
                  "Mend the class, or set such records aside with 'dead_letters: {max_rejected: 100}'");
            }
            letters.reject(record, input.format(), e);
            return null;
          }
        });
  }

  private KafkaCluster open(KafkaConnection connection) {
    KafkaCluster cluster = new KafkaCluster(connection);
    run.companion(cluster, RunServices.AttemptResource.class, () -> cluster::close);
    return cluster;
  }

  private RangeScan scan(KafkaCluster cluster, TopicRanges ranges) {
    return run.companion(new Object(), RangeScan.class, () -> new RangeScan(run, cluster, ranges));
  }

  /** The decoder gives null for a record that is left out. */
  private Stream<T> decoded(
      RangeScan scan,
      Runnable atEnd,
      Function<ConsumerRecord<byte[], byte[]>, @Nullable T> decoder) {
    Supplier<@Nullable T> next =
        () -> {
          for (var record = scan.next(); record != null; record = scan.next()) {
            T row = record.value() == null ? null : decoder.apply(record);
            if (row != null) {
              return row;
            }
          }
          return null;
        };
    return stream(next, atEnd).onClose(scan::close);
  }

  /** The rows up to the first null. After a failure there is no end, since a row may be missing. */
  private Stream<T> stream(Supplier<@Nullable T> next, Runnable atEnd) {
    Spliterator<T> rows =
        new Spliterators.AbstractSpliterator<>(Long.MAX_VALUE, Spliterator.ORDERED) {
          private @Nullable RuntimeException failure;

          @Override
          public boolean tryAdvance(Consumer<? super T> action) {
            if (failure != null) {
              throw failure;
            }
            T row;
            try {
              row = next.get();
            } catch (RuntimeException e) {
              failure = e;
              throw e;
            }
            if (row == null) {
              atEnd.run();
              return false;
            }
            action.accept(row);
            return true;
          }

          /** Splitting would gather ever larger batches in memory. */
          @Override
          public @Nullable Spliterator<T> trySplit() {
            return null;
          }
        };
    return StreamSupport.stream(rows, false);
  }

  private JobFailure undecodable(
      ConsumerRecord<byte[], byte[]> record, BadRecordException why, String wayOut) {
    return new JobFailure(
        FailureClass.BAD_DATA,
        "Cannot read offset %s:%s of the topic %s as %s: %s. %s."
            .formatted(
                record.partition(),
                record.offset(),
                record.topic(),
                type.getSimpleName(),
                why.reason(),
                wayOut));
  }
}
