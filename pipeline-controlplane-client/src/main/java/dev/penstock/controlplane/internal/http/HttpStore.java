package dev.penstock.controlplane.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.penstock.controlplane.internal.calls.CallRelay;
import dev.penstock.controlplane.internal.calls.StoreCall;
import dev.penstock.controlplane.internal.calls.StoreCalls;
import dev.penstock.controlplane.internal.calls.WireCodec;
import dev.penstock.controlplane.internal.http.HttpTransport.CallRequest;
import dev.penstock.controlplane.internal.jdbc.db.StoreSchema;
import dev.penstock.controlplane.internal.jdbc.export.ExportFile;
import dev.penstock.controlplane.internal.jdbc.export.StoreImporter;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.store.StoreExport;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends each call of a {@link RuntimeStore} to its server. */
public final class HttpStore implements CallRelay {
  /** The latest store format that this version knows, which it names in its greeting. */
  public static final Optional<Integer> FORMAT = Optional.of(StoreSchema.CURRENT.scripts().size());

  private static final String JSON = "application/json";

  /** The first call gives up early, so that a wrong URL is reported soon. */
  private static final Duration FIRST_CONTACT = Duration.ofSeconds(5);

  /** A greeting or a heartbeat is quick, and trying again is better than waiting for it. */
  private static final Duration PROMPT = Duration.ofSeconds(10);

  /** Pruning and importing work through the whole store before they answer. */
  private static final Duration LONG_WORK = Duration.ofHours(12);

  private final HttpTransport transport;

  private HttpStore(HttpTransport transport) {
    this.transport = transport;
  }

  public static RuntimeStore open(HttpTransport transport, Optional<String> environment) {
    StoreCalls store = new HttpStore(transport).asStore(transport::close);
    int known = store.greeting().hello(environment, FORMAT).format().orElse(1);
    // An older server would drop what it does not know from a definition, such as its checks.
    if (known < FORMAT.orElseThrow()) {
      store.close();
      throw PipelineException.invalid(
          "Cannot use the store %s: its server knows format %s, and this Penstock needs %s. Upgrade the server first."
              .formatted(transport.name(), known, FORMAT.orElseThrow()));
    }
    return new HttpLogs(transport).addTo(store);
  }

  @Override
  public @Nullable Object pass(StoreCall call, Map<String, Object> arguments) {
    if (call.isTransfer()) {
      Path file = ((Path) requireNonNull(arguments.get("file"))).toAbsolutePath();
      return call.name().equals("maintenance.exportTo") ? download(call, file) : upload(call, file);
    }
    Duration timeout = transport.timeout();
    Duration retryFor = transport.retryFor();
    switch (call.name()) {
      case "greeting.hello" -> {
        timeout = shorter(timeout, PROMPT);
        retryFor = shorter(retryFor, FIRST_CONTACT);
      }
      case "workers.renew" -> {
        timeout = shorter(timeout, PROMPT);
        retryFor = shorter(retryFor, PROMPT);
      }
      case "maintenance.prune", "maintenance.planPrune" -> timeout = LONG_WORK;
      default -> {}
    }
    BodyPublisher body = BodyPublishers.ofByteArray(WireCodec.write(arguments));
    return send(
        call, new CallRequest(call.path(), JSON, body, timeout, retryFor, true, Optional.empty()));
  }

  /** Downloads to a temporary file, so that it can start again and is checked before use. */
  private StoreExport download(StoreCall call, Path file) {
    Supplier<String> storeId =
        () -> asStore(() -> {}).greeting().hello(Optional.empty(), FORMAT).storeId();
    return new ExportFile(file, transport.name(), storeId).write(out -> download(call, out));
  }

  private StoreExport download(StoreCall call, OutputStream out) throws IOException {
    Path whole = Files.createTempFile("pipeline-export-", ".part");
    try {
      BodyPublisher none = BodyPublishers.noBody();
      Duration timeout = transport.timeout();
      byte[] unused =
          transport.send(
              new CallRequest(
                  call.path(),
                  JSON,
                  none,
                  timeout,
                  transport.retryFor(),
                  true,
                  Optional.of(whole)));
      StoreExport export = ExportFile.verify(whole);
      Files.copy(whole, out);
      return export;
    } finally {
      Files.deleteIfExists(whole);
    }
  }

  /** An import is never sent twice, since the second would find a store that is not empty. */
  private @Nullable Object upload(StoreCall call, Path file) {
    try (InputStream in = StoreImporter.open(file)) {
      String path = call.path() + "?name=" + URLEncoder.encode(file.toString(), UTF_8);
      BodyPublisher body = BodyPublishers.ofInputStream(() -> in);
      Duration retryFor = transport.retryFor();
      return send(
          call,
          new CallRequest(
              path, "application/jsonl", body, LONG_WORK, retryFor, false, Optional.empty()));
    } catch (IOException e) {
      throw new PipelineException(
          ExitCode.FAILED, "Cannot import " + file + ": " + IoErrors.describe(e) + ".");
    }
  }

  private @Nullable Object send(StoreCall call, CallRequest request) {
    try {
      return WireCodec.read(transport.send(request), call.result());
    } catch (IOException e) {
      throw new PipelineException(
          ExitCode.FAILED,
          "Cannot read the answer of the store %s to %s: it is no Penstock server, or one that this version cannot follow. Check the URL, or upgrade Penstock."
              .formatted(transport.name(), call));
    }
  }

  private static Duration shorter(Duration one, Duration other) {
    return Collections.min(List.of(one, other));
  }
}
