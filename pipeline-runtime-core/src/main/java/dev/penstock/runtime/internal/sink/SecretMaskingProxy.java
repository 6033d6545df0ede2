package dev.penstock.runtime.internal.sink;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.failure.CauseChain;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.spi.sink.DamagedMarkerException;
import dev.penstock.runtime.spi.sink.InPlaceSink;
import dev.penstock.runtime.spi.sink.IncrementalSink;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.SnapshotSink;
import dev.penstock.runtime.spi.sink.VersionedSink;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Masks the values of a sink's variables in whatever the sink throws. Its client library may quote
 * a credential in a form that no pattern knows, and these messages are logged and stored.
 */
record SecretMaskingProxy(Sink sink, List<String> secrets) implements InvocationHandler {
  static Sink around(Sink sink, List<String> secrets) {
    Class<?>[] contracts =
        Stream.of(VersionedSink.class, InPlaceSink.class, IncrementalSink.class, SnapshotSink.class)
            .filter(contract -> contract.isInstance(sink))
            .toArray(Class<?>[]::new);
    return secrets.isEmpty()
        ? sink
        : (Sink)
            Proxy.newProxyInstance(
                Sink.class.getClassLoader(), contracts, new SecretMaskingProxy(sink, secrets));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    try {
      return method.invoke(sink, arguments);
    } catch (InvocationTargetException e) {
      Throwable thrown = e.getTargetException();
      throw thrown instanceof Exception failure && quotesSecret(failure) ? masked(failure) : thrown;
    }
  }

  private boolean quotesSecret(Exception thrown) {
    return CauseChain.of(thrown).stream()
        .anyMatch(cause -> secrets.stream().anyMatch(String.valueOf(cause.getMessage())::contains));
  }

  /** Keeps the kinds of exception that the runtime tells apart, and drops the causes. */
  private Exception masked(Exception thrown) {
    String message = new SecretRedactor(secrets).apply(String.valueOf(thrown.getMessage()));
    if (thrown instanceof SinkException known) {
      return new SinkException(known.failureClass(), message);
    } else if (thrown instanceof DamagedMarkerException) {
      return new DamagedMarkerException(message);
    } else if (thrown instanceof NoSuchFileException) {
      return new NoSuchFileException(message);
    } else if (thrown instanceof PipelineException refusal) {
      return new PipelineException(refusal.exitCode(), message);
    }
    return thrown instanceof IOException
        ? new IOException(message)
        : new IllegalStateException(message);
  }

  @Override
  public String toString() {
    return sink.toString();
  }
}
