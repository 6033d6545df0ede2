package dev.penstock.runtime.internal.alert;

import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.text.SafeText;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Session;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.util.Properties;
import java.util.function.BiConsumer;
import org.eclipse.angus.mail.smtp.SMTPTransport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends a message as plain-text mail, with Angus Mail. */
final class SmtpSender {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);

  private SmtpSender() {}

  static void send(MailChannel channel, AlertMessage message) throws ChannelException {
    Session session = Session.getInstance(settings(channel));
    SMTPTransport transport = new SMTPTransport(session, null);
    try {
      MimeMessage mail = mail(session, channel, message);
      boolean logsIn = !channel.user().isEmpty();
      transport.connect(
          channel.host(),
          channel.port(),
          logsIn ? channel.user() : null,
          logsIn ? channel.password() : null);
      transport.sendMessage(mail, mail.getAllRecipients());
    } catch (AuthenticationFailedException e) {
      throw new ChannelException("the mail server refused the user or password");
    } catch (SendFailedException e) {
      if (e.getValidSentAddresses() == null || e.getValidSentAddresses().length == 0) {
        throw new ChannelException("the mail server refused the sender, recipients or message");
      }
      // Sending it again would repeat it to the others, for as long as one mailbox is gone.
      LOG.warn("The mail server took alert {} for only some of its recipients.", message.id());
    } catch (MessagingException e) {
      if (e.getCause() != null) {
        throw ChannelException.unreachable(e);
      }
      throw new ChannelException(
          String.valueOf(e.getMessage()).startsWith("STARTTLS is required")
              ? "the mail server does not offer STARTTLS"
              : "the mail server refused the session");
    } finally {
      close(transport);
    }
  }

  private static MimeMessage mail(Session session, MailChannel channel, AlertMessage message)
      throws MessagingException {
    MimeMessage mail = new MimeMessage(session);
    mail.setFrom(new InternetAddress(channel.from()));
    for (String to : channel.to()) {
      mail.addRecipient(Message.RecipientType.TO, new InternetAddress(to));
    }
    mail.setSubject(SafeText.line(message.title()), "UTF-8");
    mail.setText(message.text() + "\n", "UTF-8");
    mail.setHeader("Auto-Submitted", "auto-generated");
    mail.saveChanges();
    mail.setHeader("Message-ID", "<" + message.id() + "@" + domain(channel) + ">");
    return mail;
  }

  private static Properties settings(MailChannel channel) {
    MailChannel.MailSecurity security = channel.security();
    boolean required = security == MailChannel.MailSecurity.STARTTLS_REQUIRED;
    Properties settings = new Properties();
    BiConsumer<String, Object> set =
        (name, value) -> settings.setProperty("mail." + name, value.toString());
    set.accept("smtp.ssl.enable", security == MailChannel.MailSecurity.TLS);
    set.accept("smtp.ssl.checkserveridentity", true);
    set.accept(
        "smtp.starttls.enable",
        required || security == MailChannel.MailSecurity.STARTTLS_IF_OFFERED);
    set.accept("smtp.starttls.required", required);
    set.accept("smtp.sendpartial", true);
    set.accept("smtp.quitwait", false);
    set.accept("smtp.connectiontimeout", AlertChannel.TIMEOUT.toMillis());
    set.accept("smtp.timeout", AlertChannel.TIMEOUT.toMillis());
    // Without these two, the library looks up this machine's name, which can stall for seconds.
    set.accept("from", channel.from());
    set.accept("smtp.localhost", domain(channel));
    return settings;
  }

  private static String domain(MailChannel channel) {
    return channel.from().substring(channel.from().indexOf('@') + 1);
  }

  private static void close(SMTPTransport transport) {
    try {
      transport.close();
    } catch (MessagingException e) {
      // The server has accepted or refused the message by now, and a lost goodbye changes neither.
    }
  }
}
