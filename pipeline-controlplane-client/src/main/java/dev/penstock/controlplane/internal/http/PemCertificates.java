package dev.penstock.controlplane.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.TextFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Reads certificates from PEM files. */
public final class PemCertificates {
  private PemCertificates() {}

  /**
   * Returns all the certificates in a file, in their order.
   *
   * @throws PipelineException if it has none
   */
  public static List<Certificate> read(Path file) {
    String cannot = "Cannot read certificates from " + file + ": ";
    try {
      // The factory fails on a byte order mark, and on a key in the same file.
      String blocks =
          Pattern.compile("-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----")
              .matcher(TextFile.read(file))
              .results()
              .map(block -> block.group() + "\n")
              .collect(joining());
      List<Certificate> found =
          List.copyOf(
              CertificateFactory.getInstance("X.509")
                  .generateCertificates(new ByteArrayInputStream(blocks.getBytes(UTF_8))));
      if (!found.isEmpty()) {
        return found;
      }
    } catch (IOException e) {
      throw PipelineException.invalid(cannot + IoErrors.describe(e) + ". Name a PEM file.");
    } catch (CertificateException e) {
      throw PipelineException.invalid(cannot + "one is damaged. Copy the file again.");
    }
    throw PipelineException.invalid(
        cannot + "it has none. Name a PEM file, with a line -----BEGIN CERTIFICATE-----.");
  }

  /** Returns a TLS context that trusts the authorities in the file, and no others. */
  public static SSLContext trusting(Path file) {
    try {
      KeyStore trusted = KeyStore.getInstance("PKCS12");
      trusted.load(null, null);
      for (Certificate certificate : read(file)) {
        trusted.setCertificateEntry("authority-" + trusted.size(), certificate);
      }
      TrustManagerFactory factory =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      factory.init(trusted);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, factory.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException | IOException e) {
      throw new PipelineException(
          ExitCode.FAILED,
          "Cannot set TLS up: this JVM failed with " + e.getClass().getName() + ".");
    }
  }
}
