package dev.penstock.runtime.internal.alert;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** A place that takes messages. An implementation never shows its address, which is a secret. */
interface AlertChannel {
  /** How long the other side has to answer. */
  Duration TIMEOUT = Duration.ofSeconds(8);

  /** Returns once the other side has accepted the message. */
  void send(AlertMessage message) throws ChannelException;

  /** Whether this JVM has the jars that sending needs. */
  default boolean isInstalled() {
    return true;
  }

  /**
   * Reads an address, and contacts nothing.
   *
   * @throws ChannelException with words that continue the name of the address's variable
   */
  static AlertChannel at(String address) throws ChannelException {
    boolean saysSlack = address.startsWith("slack+http");
    URI url;
    try {
      url = new URI(saysSlack ? address.substring("slack+".length()) : address);
    } catch (URISyntaxException e) {
      throw new ChannelException(
          "is not a URL. Percent-encode any space or other special sign in it");
    }
    String scheme = requireNonNullElse(url.getScheme(), "").toLowerCase(Locale.ROOT);
    if (!List.of("http", "https", "smtp", "smtps").contains(scheme)) {
      throw new ChannelException(
          "must start with https://, http://, slack+https://, slack+http://, smtp:// or smtps://");
    }
    if (url.getHost() == null || url.getPort() > 65_535 || url.getRawFragment() != null) {
      throw new ChannelException(
          "has no valid host and port, or holds a #. Write an @ in a user or password as %40, and a # as %23");
    }
    if (scheme.startsWith("smtp")) {
      return MailChannel.at(url);
    }
    boolean slack =
        saysSlack
            || List.of("hooks.slack.com", "hooks.slack-gov.com")
                .contains(url.getHost().toLowerCase(Locale.ROOT));
    return new WebhookChannel(url, slack);
  }
}
