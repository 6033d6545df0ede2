package dev.penstock.controlplane.internal.http;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoreProvider;

/** Opens the stores that have an HTTP URL. */
public final class HttpStoreProvider implements StoreProvider {
  public HttpStoreProvider() {}

  @Override
  public boolean accepts(String url) {
    return ServerAddresses.accepts(url);
  }

  @Override
  public RuntimeStore open(StoreAddress address) {
    ServerAddresses servers = ServerAddresses.parse(address.url());
    if (address.actor().isPresent()) {
      throw PipelineException.invalid(
          "Cannot use --as with the store %s: a server takes the actor from the token. Leave it out."
              .formatted(servers));
    }
    if (address.token().isEmpty()) {
      throw PipelineException.invalid(
          "Cannot open the store %s: it needs a token. Set PIPELINE_TOKEN or PIPELINE_TOKEN_FILE to one from 'pipeline tokens create'."
              .formatted(servers));
    }
    HttpTransport transport =
        new HttpTransport(
            servers,
            address.token().get(),
            address.authorities().map(PemCertificates::trusting),
            HttpTransport.TIMEOUT,
            HttpTransport.RETRY_FOR);
    return HttpStore.open(transport, address.environment());
  }

  @Override
  public String migrate(StoreAddress address) {
    throw PipelineException.invalid(
        "Cannot migrate a store through its server. Run this with the server's own PIPELINE_STORE, and the Penstock that the server is to get.");
  }
}
