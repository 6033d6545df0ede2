package dev.penstock.controlplane.internal.http;

import static java.util.Objects.requireNonNull;

import dev.penstock.controlplane.internal.calls.HttpProblem;
import dev.penstock.controlplane.internal.calls.WireCodec;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.failure.CauseChain;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import dev.penstock.runtime.internal.text.SafeText;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLException;

/** Turns a failed exchange with a server into an exception that says what to do. */
final class HttpFailures {
  private static final Duration LONGEST_RETRY_AFTER = Duration.ofDays(1);

  private HttpFailures() {}

  /** Returns a {@link StoreUnavailable} if trying again may help. */
  static PipelineException describe(URI server, IOException e, Duration timeout) {
    if (CauseChain.include(e, CertificateException.class)) {
      return PipelineException.invalid(
          cannot(server)
              + "its certificate is not trusted, has expired, or is for another name. Name its authority in PIPELINE_STORE_CA_FILE, or check the URL.");
    }
    String cause;
    if (CauseChain.include(e, UnresolvedAddressException.class)) {
      cause = "its host's name is unknown. Check the URL.";
    } else if (neverLeft(e)) {
      cause = "nothing takes connections there. Start 'pipeline serve', or check the URL.";
    } else if (e instanceof HttpTimeoutException) {
      cause = "it gave no answer for " + SafeText.duration(timeout) + ".";
    } else if (CauseChain.include(e, SSLException.class)) {
      cause = "TLS failed. If the server has no certificate, use http:// in the URL.";
    } else {
      cause =
          "the connection broke."
              + (server.getScheme().equalsIgnoreCase("http")
                  ? " If the server has a certificate, use https:// in the URL."
                  : "");
    }
    return new StoreUnavailable(cannot(server) + cause);
  }

  static boolean neverLeft(IOException e) {
    return e instanceof ConnectException || e instanceof HttpConnectTimeoutException;
  }

  /**
   * Explains a reply that is an error. A foreign body is never shown: it may quote the request.
   *
   * @param known whether the store has answered before, so that a 404 is a proxy's passing fault
   */
  static PipelineException refusal(URI server, HttpResponse<byte[]> reply, boolean known) {
    int status = reply.statusCode();
    if (reply.headers().firstValue("Content-Type").orElse("").startsWith(HttpProblem.MEDIA_TYPE)) {
      try {
        return ((HttpProblem) requireNonNull(WireCodec.read(reply.body(), HttpProblem.class)))
            .toException();
      } catch (IOException e) {
        // Another program wrote this body, so only the status is used.
      }
    }
    String answered = cannot(server) + "it answered with the status " + status;
    if (status >= 500 || status == 408 || status == 429 || (known && status == 404)) {
      return new StoreUnavailable(answered + ".");
    }
    return PipelineException.invalid(
        answered
            + (status / 100 == 3
                ? ", a redirect, which a token must not follow. Use the URL that it leads to."
                : ", and not as a Penstock server would. Check the URL, and any proxy before it."));
  }

  /** Reads {@code Retry-After}, which holds seconds or a date. Returns zero if it has neither. */
  static Duration retryAfter(HttpResponse<?> reply) {
    String value = reply.headers().firstValue("Retry-After").orElse("").strip();
    try {
      Optional<String> sent = reply.headers().firstValue("Date");
      Duration asked =
          value.matches("\\d{1,9}")
              ? Duration.ofSeconds(Long.parseLong(value))
              : Duration.between(sent.map(HttpFailures::date).orElseGet(Instant::now), date(value));
      return asked.isNegative()
          ? Duration.ZERO
          : Collections.min(List.of(asked, LONGEST_RETRY_AFTER));
    } catch (DateTimeParseException e) {
      return Duration.ZERO;
    }
  }

  private static Instant date(String header) {
    return DateTimeFormatter.RFC_1123_DATE_TIME.parse(header, Instant::from);
  }

  private static String cannot(URI server) {
    return "Cannot use the store " + server + ": ";
  }
}
