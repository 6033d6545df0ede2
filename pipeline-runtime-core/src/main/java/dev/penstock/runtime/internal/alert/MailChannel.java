package dev.penstock.runtime.internal.alert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The settings in an {@code smtp://} or {@code smtps://} address. Only {@link SmtpSender} uses the
 * mail library, so that an address can be checked without it.
 *
 * @param user empty if the server needs no login
 */
record MailChannel(
    String host,
    int port,
    MailSecurity security,
    String user,
    String password,
    String from,
    List<String> to)
    implements AlertChannel {
  private static final Pattern MAILBOX =
      Pattern.compile("[\\w.!#$%&'*+/=?^`{|}~-]{1,64}@[A-Za-z0-9.-]{1,253}");
  private static final int MAX_RECIPIENTS = 50;

  /** How the connection is encrypted. */
  enum MailSecurity {
    TLS,
    STARTTLS_REQUIRED,
    STARTTLS_IF_OFFERED,
    NONE
  }

  static MailChannel at(URI url) throws ChannelException {
    Map<String, List<String>> options = options(url);
    List<String> from = options.getOrDefault("from", List.of());
    List<String> to = options.getOrDefault("to", List.of());
    if (from.size() != 1
        || to.isEmpty()
        || to.size() > MAX_RECIPIENTS
        || !Stream.concat(from.stream(), to.stream()).allMatch(MAILBOX.asMatchPredicate())) {
      throw new ChannelException(
          "needs one sender and 1 to %s recipients, as in ?from=a@example.com&to=b@example.com,c@example.com"
              .formatted(MAX_RECIPIENTS));
    }
    String[] login = requireNonNullElse(url.getRawUserInfo(), ":").split(":", 2);
    if (login.length == 1 || login[0].isEmpty() != login[1].isEmpty()) {
      throw new ChannelException("needs both a user and a password, or neither");
    }
    boolean tls = url.getScheme().equalsIgnoreCase("smtps");
    boolean logsIn = !login[0].isEmpty();
    return new MailChannel(
        url.getHost(),
        url.getPort() >= 0 ? url.getPort() : tls ? 465 : logsIn ? 587 : 25,
        security(tls, logsIn, String.join(",", options.getOrDefault("starttls", List.of()))),
        decode(login[0]),
        decode(login[1]),
        from.get(0),
        to);
  }

  @Override
  public void send(AlertMessage message) throws ChannelException {
    SmtpSender.send(this, message);
  }

  @Override
  public boolean isInstalled() {
    ClassLoader loader = MailChannel.class.getClassLoader();
    return loader.getResource("org/eclipse/angus/mail/smtp/SMTPTransport.class") != null;
  }

  /** Leaves out the settings, which are secret. */
  @Override
  public String toString() {
    return "mail";
  }

  private static Map<String, List<String>> options(URI url) throws ChannelException {
    Map<String, List<String>> options = new HashMap<>();
    for (String option : requireNonNullElse(url.getRawQuery(), "to=").split("&", -1)) {
      String[] pair = option.split("=", 2);
      if (pair.length == 1
          || !List.of("from", "to", "starttls").contains(pair[0])
          || url.getRawPath().length() > 1) {
        throw new ChannelException("takes no path, and only the options from, to and starttls");
      }
      options
          .computeIfAbsent(pair[0], name -> new ArrayList<>())
          .addAll(List.of(decode(pair[1]).split(",", -1)));
    }
    return options;
  }

  /** A password crosses the network in the clear only if the address says so. */
  private static MailSecurity security(boolean tls, boolean logsIn, String starttls)
      throws ChannelException {
    if (tls && starttls.isEmpty()) {
      return MailSecurity.TLS;
    }
    return switch (tls ? "misplaced" : starttls) {
      case "" -> logsIn ? MailSecurity.STARTTLS_REQUIRED : MailSecurity.STARTTLS_IF_OFFERED;
      case "required" -> MailSecurity.STARTTLS_REQUIRED;
      case "off" -> MailSecurity.NONE;
      default ->
          throw new ChannelException("takes starttls=required or starttls=off, after smtp:// only");
    };
  }

  /** A plus stands for itself, since mailboxes and passwords hold it. */
  private static String decode(String text) {
    return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
  }
}
