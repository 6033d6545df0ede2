package dev.penstock.server.internal;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/**
 * The address on which a server listens, and its rate limit.
 *
 * @param port 0 for any free port
 * @param tls empty for plain HTTP
 * @param rate the requests that each token may make in a second, not counting heartbeats
 */
public record ListenOptions(String host, int port, Optional<SSLContext> tls, int rate) {
  public static final String LOOPBACK = "127.0.0.1";
  public static final int PORT = 7878;
  public static final int RATE = 1_000;

  public ListenOptions {
    if (port < 0 || port > 65_535) {
      throw PipelineException.invalid(
          "Cannot use the port " + port + ": give one from 0 to 65535.");
    }
    if (host.isBlank()) {
      throw PipelineException.invalid(
          "Cannot listen on an empty host. For every address, give 0.0.0.0.");
    }
    if (rate < 1) {
      throw PipelineException.invalid("Cannot use a rate limit of " + rate + ": give 1 or more.");
    }
  }

  /** Tells whether only this machine can connect. */
  public boolean isLoopback() {
    return address().isLoopbackAddress();
  }

  InetAddress address() {
    try {
      return InetAddress.getByName(host);
    } catch (UnknownHostException e) {
      throw PipelineException.invalid(
          "Cannot listen on %s: that name is unknown. Give an address of this machine."
              .formatted(SafeText.quote(host)));
    }
  }

  URI url(int boundPort) {
    String name = address().isAnyLocalAddress() ? "localhost" : host;
    String literal = name.contains(":") && !name.startsWith("[") ? "[" + name + "]" : name;
    return URI.create((tls.isPresent() ? "https://" : "http://") + literal + ":" + boundPort);
  }
}
