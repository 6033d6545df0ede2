package dev.penstock.runtime.internal.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.spi.FailureClassifier.Phase;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.SinkMessages;
import dev.penstock.runtime.spi.sink.VersionedSink;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.net.ConnectException;
import java.util.List;
import org.junit.jupiter.api.Test;

class SecretMaskingProxyTest {
  private static final String ADDRESS = "lake.example:9000";

  @Test
  void anOutageThatNamesAVariableCanStillBeRetried() {
    ConnectException outage = new ConnectException("Connection refused: " + ADDRESS);

    assertThat(thrownThrough(outage, ADDRESS))
        .hasMessage("Connection refused: ***")
        .hasNoCause()
        .isInstanceOfSatisfying(
            SinkException.class,
            e -> assertThat(e.failureClass()).isEqualTo(FailureClass.TRANSIENT));
    assertThat(
            SinkException.classify(
                thrownThrough(new UncheckedIOException(outage), ADDRESS), Phase.EXECUTE))
        .contains(FailureClass.TRANSIENT);
  }

  @Test
  void aJobFailureKeepsItsClass() {
    Throwable masked =
        thrownThrough(new JobFailure(FailureClass.AUTH, ADDRESS + " said no"), ADDRESS);

    assertThat(masked).hasMessage("*** said no");
    assertThat(SinkException.classify(masked, Phase.EXECUTE)).contains(FailureClass.AUTH);
  }

  @Test
  void aFailureThatNobodyKnowsDoesNotGiveUpAPublication() {
    assertThat(thrownThrough(new IOException(ADDRESS + " is odd"), ADDRESS))
        .isExactlyInstanceOf(IOException.class)
        .hasMessage("*** is odd");
  }

  @Test
  void aVariableThatIsTooShortToMaskChangesNothing() {
    IOException failure = new IOException("1 part is missing");

    assertThat(thrownThrough(failure, "", "1")).isSameAs(failure);
  }

  @Test
  void aValueThatAShortenedMessageHasCutIsMasked() {
    String secret = "plum.quince.".repeat(10);
    String start = "so ".repeat(150);

    assertThat(thrownThrough(new IOException(SinkMessages.redact(start + secret)), secret))
        .hasMessage(start + "***");
  }

  @Test
  void whatASinksLockThrowsOnClosingIsMasked() throws IOException {
    Closeable failing =
        () -> {
          throw new IOException("cannot unlock " + ADDRESS);
        };
    Sink locking =
        (Sink)
            Proxy.newProxyInstance(
                Sink.class.getClassLoader(),
                new Class<?>[] {VersionedSink.class},
                (proxy, method, arguments) -> failing);

    Closeable lock =
        ((VersionedSink) SecretMaskingProxy.around(locking, List.of(ADDRESS))).lock(null);

    assertThat(catchThrowable(lock::close))
        .isInstanceOf(IOException.class)
        .hasMessage("cannot unlock ***");
  }

  private static Throwable thrownThrough(Exception failure, String... variables) {
    Sink failing =
        (Sink)
            Proxy.newProxyInstance(
                Sink.class.getClassLoader(),
                new Class<?>[] {VersionedSink.class},
                (proxy, method, arguments) -> {
                  throw failure;
                });
    return catchThrowable(
        () -> SecretMaskingProxy.around(failing, List.of(variables)).discard(null, "attempt"));
  }
}
