package dev.penstock.beam.internal;

import dev.penstock.kafka.internal.codec.RecordCodecs;
import dev.penstock.kafka.internal.codec.RecordDecoder;
import dev.penstock.kafka.internal.codec.RowJson;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import org.apache.beam.sdk.coders.ByteArrayCoder;
import org.apache.beam.sdk.coders.CannotProvideCoderException;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderProvider;
import org.apache.beam.sdk.coders.CustomCoder;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.jspecify.annotations.Nullable;

/** Passes a job's rows between transforms as JSON. */
final class JsonCoder<T> extends CustomCoder<T> {
  private static final long serialVersionUID = 1;

  private final Class<T> type;
  private final ZoneId zone;
  private transient volatile @Nullable ThreadLocal<RecordDecoder<T>> decoders;

  JsonCoder(Class<T> type, ZoneId zone) {
    this.type = type;
    this.zone = zone;
  }

  /**
   * Gives a coder to those of Java's records that are not serializable, for which Beam has none.
   */
  static CoderProvider forRecords(ZoneId zone) {
    return new CoderProvider() {
      @Override
      @SuppressWarnings("unchecked")
      public <R> Coder<R> coderFor(TypeDescriptor<R> type, List<? extends Coder<?>> parts)
          throws CannotProvideCoderException {
        Class<?> raw = type.getRawType();
        if (!raw.isRecord()
            || raw.getTypeParameters().length > 0
            || Serializable.class.isAssignableFrom(raw)) {
          throw new CannotProvideCoderException(type + " is not a plain record.");
        }
        return new JsonCoder<>((Class<R>) raw, zone);
      }
    };
  }

  @Override
  public void encode(T value, OutputStream out) throws IOException {
    ByteArrayCoder.of().encode(RowJson.keep(value), out);
  }

  @Override
  public T decode(InputStream in) throws IOException {
    ThreadLocal<RecordDecoder<T>> known = decoders;
    if (known == null) {
      known = ThreadLocal.withInitial(() -> RecordCodecs.jsonDecoder(type, zone));
      decoders = known;
    }
    return known.get().decode(ByteArrayCoder.of().decode(in)).value();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof JsonCoder<?> coder
        && coder.type.equals(type)
        && coder.zone.equals(zone);
  }

  @Override
  public int hashCode() {
    return type.hashCode();
  }
}
