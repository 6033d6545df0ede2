package dev.penstock.boundary.internal.classify;

import static dev.penstock.runtime.FailureClass.AUTH;
import static dev.penstock.runtime.FailureClass.BAD_DATA;
import static dev.penstock.runtime.FailureClass.CONFIG_OR_BUG;
import static dev.penstock.runtime.FailureClass.CONFLICT;
import static dev.penstock.runtime.FailureClass.RESOURCE_EXHAUSTED;
import static dev.penstock.runtime.FailureClass.THROTTLED;
import static dev.penstock.runtime.FailureClass.TRANSIENT;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.failure.BuiltInClassifier;
import dev.penstock.runtime.internal.failure.CauseChain;
import java.io.IOException;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpTimeoutException;
import java.security.cert.CertificateException;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;

/** Classifies the exceptions of {@code java.net.http} and TLS, and the statuses of HTTP. */
public final class HttpClassifier implements BuiltInClassifier {
  @Override
  public Optional<FailureClass> classify(Throwable thrown, Circumstances circumstances) {
    if (thrown instanceof HttpConnectTimeoutException) {
      return Optional.of(TRANSIENT);
    }
    if (thrown instanceof SSLHandshakeException
        && CauseChain.include(thrown, CertificateException.class)) {
      return Optional.of(CONFIG_OR_BUG);
    }
    return Optional.empty();
  }

  @Override
  public boolean showsLostContact(Throwable thrown) {
    // The client reports a closed connection as a plain IOException, in many wordings.
    return thrown instanceof HttpTimeoutException
        || thrown instanceof SSLException
        || (thrown instanceof IOException
            && Stream.of(thrown.getStackTrace())
                .limit(1)
                .anyMatch(frame -> frame.getClassName().startsWith("jdk.internal.net.http.")));
  }

  /** The class of a status that the caller does not accept. */
  public static FailureClass ofStatus(
      int status, boolean hasRetryAfter, Circumstances circumstances) {
    return switch (status) {
      // A server may answer with one of these after it has carried out a POST.
      case 302, 303 -> circumstances.unlessCommitting(CONFIG_OR_BUG);
      case 400, 422 -> BAD_DATA;
      case 401, 403, 407, 511 -> AUTH;
      case 408, 421, 425 -> TRANSIENT;
      case 409, 412, 423 -> CONFLICT;
      case 413 -> hasRetryAfter ? THROTTLED : BAD_DATA;
      case 429 -> THROTTLED;
      case 501, 505 -> CONFIG_OR_BUG;
      case 503 -> hasRetryAfter ? THROTTLED : circumstances.lostContact();
      case 507 -> RESOURCE_EXHAUSTED;
      default -> status >= 500 ? circumstances.lostContact() : CONFIG_OR_BUG;
    };
  }
}
