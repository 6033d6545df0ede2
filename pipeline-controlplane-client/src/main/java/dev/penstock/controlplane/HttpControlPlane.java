package dev.penstock.controlplane;

import dev.penstock.controlplane.internal.http.HttpStore;
import dev.penstock.controlplane.internal.http.HttpTransport;
import dev.penstock.controlplane.internal.http.ServerAddresses;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.store.ControlPlane;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/**
 * Opens a store through its server. {@link ControlPlane#open()} does so from variables. Changes are
 * recorded under the token's name. A call that gets no answer is repeated, on each of the servers
 * in turn.
 */
public final class HttpControlPlane {
  private HttpControlPlane() {}

  /**
   * A store at {@code https://HOST:PORT}, or at several such URLs with commas between them.
   *
   * @param token as {@code pipeline tokens create} printed it
   */
  public static Builder builder(String url, String token) {
    return new Builder(url, token);
  }

  /** Nothing is connected until {@link #open}. Not thread-safe. */
  public static final class Builder {
    private final String url;
    private final String token;
    private Optional<String> environment = Optional.empty();
    private Optional<SSLContext> tls = Optional.empty();
    private Duration timeout = HttpTransport.TIMEOUT;
    private Duration budget = HttpTransport.RETRY_FOR;

    private Builder(String url, String token) {
      this.url = url;
      this.token = token;
    }

    /** Such as {@code prod}. A store that serves another is refused. */
    public Builder environment(String environment) {
      this.environment = Optional.of(environment);
      return this;
    }

    /** Decides which servers are trusted; by default, the JVM's own does. */
    public Builder sslContext(SSLContext sslContext) {
      this.tls = Optional.of(sslContext);
      return this;
    }

    /** How long a server may stay silent before a call is sent again; by default, a minute. */
    public Builder timeout(Duration timeout) {
      this.timeout = positive("timeout", timeout);
      return this;
    }

    /** For how long a call is repeated before it fails as retryable; by default, 30 seconds. */
    public Builder budget(Duration budget) {
      this.budget = positive("budget", budget);
      return this;
    }

    /**
     * Connects, and has the token checked.
     *
     * @throws PipelineException if no server can be reached, or the token is refused
     */
    public ControlPlane open() {
      return HttpStore.open(
          new HttpTransport(ServerAddresses.parse(url), token, tls, timeout, budget), environment);
    }

    private static Duration positive(String name, Duration value) {
      if (value.toMillis() < 1 || value.toDays() > 365) {
        throw PipelineException.invalid(
            "Cannot use a " + name + " of " + value + ": give one from a millisecond to a year.");
      }
      return value;
    }
  }
}
