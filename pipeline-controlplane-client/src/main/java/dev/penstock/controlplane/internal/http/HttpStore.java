package dev.penstock.controlplane.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.penstock.controlplane.internal.calls.CallRelay;
import dev.penstock.controlplane.internal.calls.GreetingCalls;
import dev.penstock.controlplane.internal.calls.StoreCall;
import dev.penstock.controlplane.internal.calls.StoreCalls;
import dev.penstock.controlplane.internal.calls.WireCodec;
import dev.penstock.controlplane.internal.jdbc.export.ExportFile;
import dev.penstock.controlplane.internal.jdbc.export.StoreImporter;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.store.StoreExport;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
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
  private static final String JSON = "application/json";

  /** A URL that is wrong should say so soon. */
  private static final Duration FIRST_CONTACT = Duration.ofSeconds(5);

  /** For calls that are no work. The next heartbeat, or server, is better than a late answer. */
  private static final Duration PROMPT = Duration.ofSeconds(10);

  /** For the calls that work through the whole store before they answer. */
  private static final Duration LONG_WORK = Duration.ofHours(12);

  private final HttpTransport transport;

  private HttpStore(HttpTransport transport) {
    this.transport = transport;
  }

  public static RuntimeStore open(HttpTransport transport, Optional<String> environment) {
    StoreCalls store = new HttpStore(transport).asStore(transport::close);
    GreetingCalls.ServerGreeting unused = store.greeting().hello(environment, GreetingCalls.FORMAT);
    return store;
  }

  @Override
  public @Nullable Object pass(StoreCall call, Map<String, Object> arguments) {
    if (call.isTransfer()) {
      Path file = ((Path) requireNonNull(arguments.get("file"))).toAbsolutePath();
      return call.name().equals("maintenance.exportTo") ? download(call, file) : upload(call, file);
    }
    Duration timeout = transport.timeout();
    Duration patience = transport.patience();
    switch (call.name()) {
      case "greeting.hello" -> {
        timeout = shorter(timeout, PROMPT);
        patience = shorter(patience, FIRST_CONTACT);
      }
      case "workers.renew" -> {
        timeout = shorter(timeout, PROMPT);
        patience = shorter(patience, PROMPT);
      }
      case "maintenance.prune", "maintenance.planPrune" -> timeout = LONG_WORK;
      default -> {}
    }
    HttpRequest.BodyPublisher body =
        HttpRequest.BodyPublishers.ofByteArray(WireCodec.write(arguments));
    return result(
        call,
        transport.send(
            new HttpTransport.CallRequest(
                call.path(), JSON, body, timeout, patience, true, Optional.empty())));
  }

  /** Through a file of its own, so that a download can start again and is checked before use. */
  private StoreExport download(StoreCall call, Path file) {
    Supplier<String> storeId =
        () -> asStore(() -> {}).greeting().hello(Optional.empty(), GreetingCalls.FORMAT).storeId();
    return new ExportFile(file, transport.name(), storeId)
        .write(
            out -> {
              Path whole = Files.createTempFile("pipeline-export-", ".part");
              try {
                byte[] unused =
                    transport.send(
                        new HttpTransport.CallRequest(
                            call.path(),
                            JSON,
                            HttpRequest.BodyPublishers.noBody(),
                            transport.timeout(),
                            transport.patience(),
                            true,
                            Optional.of(whole)));
                StoreExport export = ExportFile.verify(whole);
                Files.copy(whole, out);
                return export;
              } finally {
                Files.deleteIfExists(whole);
              }
            });
  }

  /** A second import would be refused as one into a store that is not empty. */
  private @Nullable Object upload(StoreCall call, Path file) {
    try (InputStream in = StoreImporter.open(file)) {
      return result(
          call,
          transport.send(
              new HttpTransport.CallRequest(
                  call.path() + "?name=" + URLEncoder.encode(file.toString(), UTF_8),
                  "application/jsonl",
                  HttpRequest.BodyPublishers.ofInputStream(() -> in),
                  LONG_WORK,
                  transport.patience(),
                  false,
                  Optional.empty())));
    } catch (IOException e) {
      throw new PipelineException(
          ExitCode.FAILED, "Cannot import " + file + ": " + IoErrors.describe(e) + ".");
    }
  }

  private @Nullable Object result(StoreCall call, byte[] reply) {
    try {
      return WireCodec.read(reply, call.result());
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
