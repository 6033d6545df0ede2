package dev.penstock.flink.internal.screen;

import static java.util.Objects.requireNonNull;

import dev.penstock.flink.internal.plan.JobPlan;
import dev.penstock.kafka.internal.codec.RowEncoder;
import dev.penstock.kafka.internal.sink.EncodedRow;
import dev.penstock.kafka.internal.sink.OutputEncoder;
import dev.penstock.kafka.internal.sink.TopicEncoder;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.spec.OutputSpec;
import java.io.Serializable;
import java.util.List;

/**
 * The form in which a screen hands rows to its sink.
 *
 * @param <S> what the sink takes
 */
public sealed interface SinkForm<S> extends Serializable {
  OutputEncoder encoder(JobPlan plan, OutputSpec output);

  S element(Object row, EncodedRow encoded);

  /** Whether the sink takes the job's own objects. */
  default boolean takesObjects() {
    return false;
  }

  /** The records of a topic. */
  record TopicRecords(String topic) implements SinkForm<TopicEncoder.TopicRow> {
    @Override
    public OutputEncoder encoder(JobPlan plan, OutputSpec output) {
      return TopicEncoder.of(output, topic, plan.codecs(), plan.limits(topic));
    }

    @Override
    public TopicEncoder.TopicRow element(Object row, EncodedRow encoded) {
      return (TopicEncoder.TopicRow) encoded;
    }
  }

  /** Lines of JSON, as the values of records that have no keys. */
  record JsonLines() implements SinkForm<TopicEncoder.TopicRow> {
    @Override
    public OutputEncoder encoder(JobPlan plan, OutputSpec output) {
      RowEncoder json = plan.codecs().jsonEncoder(output);
      return new OutputEncoder() {
        @Override
        public EncodedRow write(Object row) {
          return new TopicEncoder.TopicRow("", null, json.value(row));
        }

        @Override
        public EncodedRow delete(List<Object> key) {
          throw cannotRetract(output);
        }

        @Override
        public Object asStored(Object row, EncodedRow encoded) {
          return json.readBack(row, requireNonNull(((TopicEncoder.TopicRow) encoded).value()));
        }
      };
    }

    @Override
    public TopicEncoder.TopicRow element(Object row, EncodedRow encoded) {
      return (TopicEncoder.TopicRow) encoded;
    }
  }

  /** The job's own objects, for a sink of its own. */
  record OwnObjects<T>() implements SinkForm<T> {
    private static final EncodedRow AS_IT_IS = () -> 0;

    @Override
    public OutputEncoder encoder(JobPlan plan, OutputSpec output) {
      return new OutputEncoder() {
        @Override
        public EncodedRow write(Object row) {
          return AS_IT_IS;
        }

        @Override
        public EncodedRow delete(List<Object> key) {
          throw cannotRetract(output);
        }

        @Override
        public Object asStored(Object row, EncodedRow encoded) {
          return row;
        }
      };
    }

    @Override
    @SuppressWarnings("unchecked") // The screen hands back the rows that it was given.
    public T element(Object row, EncodedRow encoded) {
      return (T) row;
    }

    @Override
    public boolean takesObjects() {
      return true;
    }
  }

  private static PipelineException cannotRetract(OutputSpec output) {
    return PipelineException.invalid(
        "Cannot retract a row of %s: on Flink, only a topic with a 'key' takes deletions. Write to one, or use a query that only appends."
            .formatted(output.asset()));
  }
}
