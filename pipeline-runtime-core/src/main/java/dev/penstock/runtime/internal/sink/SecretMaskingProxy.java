package dev.penstock.runtime.internal.sink;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.failure.CauseChain;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.spi.FailureClassifier.Phase;
import dev.penstock.runtime.spi.sink.DamagedMarkerException;
import dev.penstock.runtime.spi.sink.InPlaceSink;
import dev.penstock.runtime.spi.sink.IncrementalSink;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.SnapshotSink;
import dev.penstock.runtime.spi.sink.VersionedSink;
import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Masks the values of a sink's variables in whatever the sink, or a lock that it has handed out,
 * throws. Its client library may quote a credential in a form that no pattern knows, and these
 * messages are logged and stored.
 */
record SecretMaskingProxy(Object target, SecretRedactor secrets) implements InvocationHandler {
  static Sink around(Sink sink, List<String> secrets) {
    Class<?>[] contracts =
        Stream.of(VersionedSink.class, InPlaceSink.class, IncrementalSink.class, SnapshotSink.class)
            .filter(contract -> contract.isInstance(sink))
            .toArray(Class<?>[]::new);
    return secrets.isEmpty() ? sink : (Sink) proxy(sink, new SecretRedactor(secrets), contracts);
  }

  private static Object proxy(Object target, SecretRedactor secrets, Class<?>... contracts) {
    return Proxy.newProxyInstance(
        Sink.class.getClassLoader(), contracts, new SecretMaskingProxy(target, secrets));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    try {
      Object result = method.invoke(target, arguments);
      return result instanceof Closeable lock ? proxy(lock, secrets, Closeable.class) : result;
    } catch (InvocationTargetException e) {
      Throwable thrown = e.getTargetException();
      throw thrown instanceof Exception failure && quotesSecret(failure) ? masked(failure) : thrown;
    }
  }

  private boolean quotesSecret(Exception thrown) {
    return CauseChain.of(thrown).stream()
        .map(cause -> String.valueOf(cause.getMessage()))
        .anyMatch(message -> !secrets.maskValues(message).equals(message));
  }

  /** Drops the causes, but keeps the failure class and the kinds that the runtime tells apart. */
  private Exception masked(Exception thrown) {
    String message = secrets.apply(String.valueOf(thrown.getMessage()));
    if (thrown instanceof SinkException known) {
      return new SinkException(known.failureClass(), message);
    } else if (thrown instanceof DamagedMarkerException) {
      return new DamagedMarkerException(message);
    } else if (thrown instanceof NoSuchFileException) {
      return new NoSuchFileException(message);
    } else if (thrown instanceof PipelineException refusal) {
      return new PipelineException(refusal.exitCode(), message);
    }
    Optional<FailureClass> known = SinkException.classify(thrown, Phase.EXECUTE);
    if (thrown instanceof IOException) {
      // A hopeless class would void a publication that the plain exception leaves waiting.
      SinkException classified =
          new SinkException(known.orElse(FailureClass.UNCLASSIFIED), message);
      return classified.isHopeless() ? new IOException(message) : classified;
    }
    return known.isPresent()
        ? new JobFailure(known.get(), message)
        : new IllegalStateException(message);
  }

  @Override
  public String toString() {
    return target.toString();
  }
}
