package dev.penstock.flink.internal.plan;

import dev.penstock.runtime.PipelineException;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.base.TypeSerializerSingleton;
import org.apache.flink.api.java.typeutils.GenericTypeInfo;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.runtime.execution.SuppressRestartsException;

/**
 * The type of immutable values that pass between chained operators, and so are neither copied nor
 * serialized.
 */
public final class ChainedType<T> extends GenericTypeInfo<T> {
  private static final long serialVersionUID = 1;

  public ChainedType(Class<T> type) {
    super(type);
  }

  @Override
  public TypeSerializer<T> createSerializer(SerializerConfig config) {
    return new NoSerializer<>();
  }

  private static final class NoSerializer<T> extends TypeSerializerSingleton<T> {
    private static final long serialVersionUID = 1;

    @Override
    public boolean isImmutableType() {
      return true;
    }

    @Override
    public T copy(T from) {
      return from;
    }

    @Override
    public T copy(T from, T reuse) {
      return from;
    }

    @Override
    public int getLength() {
      return -1;
    }

    @Override
    public T createInstance() {
      throw unchained();
    }

    @Override
    public void serialize(T value, DataOutputView target) {
      throw unchained();
    }

    @Override
    public T deserialize(DataInputView source) {
      throw unchained();
    }

    @Override
    public T deserialize(T reuse, DataInputView source) {
      throw unchained();
    }

    @Override
    public void copy(DataInputView source, DataOutputView target) {
      throw unchained();
    }

    @Override
    public TypeSerializerSnapshot<T> snapshotConfiguration() {
      throw unchained();
    }
  }

  /** The refusal of a job in which Flink has not chained one of our operators to its neighbour. */
  public static SuppressRestartsException unchained() {
    return StreamEnded.of(
        PipelineException.invalid(
            "Cannot run the stream: Flink has not chained a source or a sink to Penstock's operators. Turn operator chaining on, and use disableChaining only on your own operators."));
  }
}
