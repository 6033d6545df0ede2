package dev.penstock.controlplane.internal.http;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.PipelineException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** The addresses of one store's servers, and which of them answered last. Thread-safe. */
public final class ServerAddresses {
  private static final int MAX = 16;

  private final List<URI> addresses;
  private final AtomicInteger current;

  private ServerAddresses(List<URI> addresses) {
    this.addresses = addresses;
    // A random start spreads the jobs that were given the same list over its servers.
    current = new AtomicInteger(ThreadLocalRandom.current().nextInt(addresses.size()));
  }

  static boolean accepts(String url) {
    return url.strip().matches("(?is)https?://.*");
  }

  public static ServerAddresses parse(String urls) {
    String[] each = urls.split(",", -1);
    if (each.length > MAX) {
      throw PipelineException.invalid(
          "Cannot open the store: it has more than %s URLs. Put a load balancer before them."
              .formatted(MAX));
    }
    return new ServerAddresses(Stream.of(each).map(ServerAddresses::address).distinct().toList());
  }

  int count() {
    return addresses.size();
  }

  URI current() {
    return addresses.get(current.get());
  }

  /** Moves on to the next server, unless another thread has already left the failed one. */
  void leave(URI failed) {
    int index = addresses.indexOf(failed);
    current.compareAndSet(index, (index + 1) % addresses.size());
  }

  @Override
  public String toString() {
    return addresses.stream().map(URI::toString).collect(joining(","));
  }

  // The URL is never shown, since one that is wrong may hold a secret.
  private static URI address(String url) {
    try {
      URI uri = new URI(url.strip().replaceFirst("(/api/v1)?/*$", ""));
      if (uri.getRawUserInfo() != null
          || uri.getRawQuery() != null
          || uri.getRawFragment() != null) {
        throw PipelineException.invalid(
            "Cannot open the store: its URL has a user or options, which a server takes none of. Put the token in PIPELINE_TOKEN.");
      }
      if (accepts(url) && uri.getHost() != null && uri.getPort() <= 65_535) {
        return uri;
      }
    } catch (URISyntaxException e) {
      // It is reported below, without the URL.
    }
    throw PipelineException.invalid(
        "Cannot open the store: its URL is malformed. Write it as https://HOST:PORT, with commas between several.");
  }
}
