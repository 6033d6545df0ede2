package dev.penstock.boundary;

import static dev.penstock.boundary.Signals.ANY;
import static dev.penstock.boundary.Signals.COMMIT;
import static dev.penstock.boundary.Signals.CONNECT;
import static dev.penstock.boundary.Signals.EXECUTE;
import static dev.penstock.runtime.FailureClass.AUTH;
import static dev.penstock.runtime.FailureClass.BAD_DATA;
import static dev.penstock.runtime.FailureClass.CANCELLED;
import static dev.penstock.runtime.FailureClass.CONFIG_OR_BUG;
import static dev.penstock.runtime.FailureClass.CONFLICT;
import static dev.penstock.runtime.FailureClass.OUTCOME_UNKNOWN;
import static dev.penstock.runtime.FailureClass.RESOURCE_EXHAUSTED;
import static dev.penstock.runtime.FailureClass.THROTTLED;
import static dev.penstock.runtime.FailureClass.TRANSIENT;
import static dev.penstock.runtime.FailureClass.UNCLASSIFIED;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.FailureClassifier.Phase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.AccessDeniedException;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import javax.net.ssl.SSLHandshakeException;

/** Failures of HTTP, files and the JVM. */
final class JdkSignals {
  private JdkSignals() {}

  static void addTo(Signals table, Path folder) {
    http(table.from("http"));
    files(table.from("file"), folder);
    table
        .from("jvm")
        .thrown("InterruptedException", EXECUTE, CANCELLED, InterruptedException::new)
        .thrown("CancellationException", EXECUTE, CANCELLED, CancellationException::new)
        .thrown(
            "OutOfMemoryError",
            EXECUTE,
            RESOURCE_EXHAUSTED,
            () -> new ExecutionException(new OutOfMemoryError()))
        .thrown("unrecognised", EXECUTE, UNCLASSIFIED, IllegalStateException::new)
        .thrown("unrecognised", COMMIT, OUTCOME_UNKNOWN, IllegalStateException::new)
        .thrown("a reset socket", EXECUTE, TRANSIENT, () -> new SocketException("Connection reset"))
        .thrown("a silent socket", COMMIT, OUTCOME_UNKNOWN, SocketTimeoutException::new);
  }

  private static void http(Signals table) {
    table
        .provoked("ConnectException", CONNECT, TRANSIENT, (b, p) -> refused(b))
        .thrown(
            "HttpConnectTimeoutException",
            ANY,
            TRANSIENT,
            () -> new HttpConnectTimeoutException(""))
        .thrown(
            "UnknownHostException",
            CONNECT,
            TRANSIENT,
            () -> new IOException(new UnknownHostException()))
        .thrown(
            "UnresolvedAddressException",
            ANY,
            TRANSIENT,
            () -> new IOException(new UnresolvedAddressException()))
        .thrown(
            "SSLHandshakeException",
            CONNECT,
            CONFIG_OR_BUG,
            () -> (Exception) new SSLHandshakeException("").initCause(new CertificateException()))
        .provoked("HttpTimeoutException", EXECUTE, TRANSIENT, JdkSignals::stalled)
        .provoked("HttpTimeoutException", COMMIT, OUTCOME_UNKNOWN, JdkSignals::stalled)
        .provoked(
            "closed with no response",
            COMMIT,
            OUTCOME_UNKNOWN,
            served(api -> api.proxy.dropReplyTo("POST")))
        .provoked("503 with", ANY, THROTTLED, served(api -> api.answer(503, "Retry-After", "1")))
        .provoked(
            "413 with Retry-After",
            ANY,
            THROTTLED,
            served(api -> api.answer(413, "Retry-After", "1")));
    statuses(table, ANY, BAD_DATA, 400, 422, 413);
    statuses(table, ANY, AUTH, 401, 403);
    statuses(table, ANY, CONFIG_OR_BUG, 404, 405);
    statuses(table, ANY, TRANSIENT, 408, 421);
    statuses(table, ANY, CONFLICT, 409, 412);
    statuses(table, ANY, THROTTLED, 429);
    statuses(table, EXECUTE, TRANSIENT, 500, 502, 503, 504);
    statuses(table, COMMIT, OUTCOME_UNKNOWN, 303, 500, 502, 503, 504);
    statuses(table, ANY, RESOURCE_EXHAUSTED, 507);
  }

  private static void files(Signals table, Path folder) {
    table
        .caught(
            "NoSuchFileException", EXECUTE, CONFIG_OR_BUG, () -> Files.size(folder.resolve("none")))
        .caught("a folder read as a file", ANY, CONFIG_OR_BUG, () -> Files.readString(folder))
        .thrown("AccessDeniedException", ANY, AUTH, () -> new AccessDeniedException("f"))
        .provoked(
            "FileAlreadyExistsException",
            COMMIT,
            CONFLICT,
            (b, p) -> FileBoundary.of(b).createNew(Files.createTempFile(folder, "", ""), out -> {}))
        .thrown(
            "AtomicMoveNotSupportedException",
            COMMIT,
            CONFIG_OR_BUG,
            () -> new AtomicMoveNotSupportedException("a", "b", ""))
        .thrown(
            "no space left",
            EXECUTE,
            RESOURCE_EXHAUSTED,
            () -> new IOException("No space left on device"))
        .caught(
            "MalformedInputException",
            EXECUTE,
            BAD_DATA,
            () -> Files.readString(Files.write(folder.resolve("latin"), new byte[] {-1})))
        .provoked(
            "directory sync",
            COMMIT,
            OUTCOME_UNKNOWN,
            (b, p) ->
                new FileBoundary(
                        b,
                        path -> {
                          throw new IOException("No space left on device");
                        })
                    .replace(folder.resolve("unsynced"), out -> {}))
        .provoked(
            "ClosedByInterruptException",
            EXECUTE,
            CANCELLED,
            (b, p) ->
                FileBoundary.of(b)
                    .replace(folder.resolve("cut"), out -> Thread.currentThread().interrupt()));
  }

  private static void statuses(
      Signals table, List<Phase> phases, FailureClass expected, int... statuses) {
    for (int status : statuses) {
      table.provoked(Integer.toString(status), phases, expected, served(api -> api.answer(status)));
    }
  }

  private static Signals.Provocation served(Consumer<Api> fault) {
    return (boundary, phase) -> {
      try (Api api = new Api()) {
        fault.accept(api);
        HttpBoundary.of(boundary).send(api.request(phase == Phase.COMMIT ? "POST" : "GET"));
      }
    };
  }

  private static void stalled(Boundary boundary, Phase phase) throws IOException {
    try (Api api = new Api()) {
      HttpBoundary http = HttpBoundary.of(boundary);
      // On a connection that is already open, the short timeout cannot be one of connecting.
      http.send(api.request("GET"));
      http.timeout(Duration.ofMillis(300))
          .send(api.stall().request(phase == Phase.COMMIT ? "PATCH" : "GET"));
    }
  }

  private static void refused(Boundary boundary) throws IOException {
    try (Socket deaf = new Socket()) {
      deaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      URI uri = URI.create("http://127.0.0.1:" + deaf.getLocalPort());
      HttpBoundary.of(boundary)
          .send(HttpRequest.newBuilder(uri).POST(BodyPublishers.noBody()).build());
    }
  }
}
