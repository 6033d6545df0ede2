package dev.penstock.runtime.internal.alert;

import dev.penstock.runtime.internal.failure.CauseChain;
import dev.penstock.runtime.internal.text.SafeText;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;

/**
 * Says why a channel cannot be used. Its message is logged and stored, so it quotes neither the
 * address nor the other side's words, which may repeat the address. It has no cause for that
 * reason.
 */
final class ChannelException extends Exception {
  ChannelException(String message) {
    super(message, null, false, false);
  }

  /** Describes a failure of the network by the types of its exceptions alone. */
  static ChannelException unreachable(Throwable thrown) {
    List<Throwable> chain = CauseChain.of(thrown);
    if (has(chain, UnknownHostException.class) || has(chain, UnresolvedAddressException.class)) {
      return new ChannelException("its host was not found");
    }
    if (has(chain, CertificateException.class)) {
      return new ChannelException("its certificate is not trusted, or is for another host");
    }
    if (has(chain, SSLException.class)) {
      return new ChannelException("TLS could not be set up");
    }
    if (has(chain, TimeoutException.class)
        || has(chain, HttpTimeoutException.class)
        || has(chain, SocketTimeoutException.class)) {
      return new ChannelException(
          "it did not answer within " + SafeText.duration(AlertChannel.TIMEOUT));
    }
    if (has(chain, ConnectException.class)) {
      return new ChannelException("it refused the connection");
    }
    return new ChannelException(
        "the exchange broke off with " + chain.get(chain.size() - 1).getClass().getName());
  }

  private static boolean has(List<Throwable> chain, Class<? extends Throwable> type) {
    return chain.stream().anyMatch(type::isInstance);
  }
}
