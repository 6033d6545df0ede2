package dev.penstock.server.internal;

import dev.penstock.controlplane.internal.http.PemCertificates;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.TextFile;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** Reads the server's TLS certificate chain and private key. */
public final class TlsIdentity {
  private static final Pattern KEY =
      Pattern.compile("-----BEGIN ([A-Z ]*)PRIVATE KEY-----([^-]*)(-----END)?");

  private TlsIdentity() {}

  /** Reads two PEM files, which may be the same file. The server's certificate comes first. */
  public static SSLContext read(Path certificates, Path key) {
    List<Certificate> chain = PemCertificates.read(certificates);
    try {
      char[] none = {};
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      store.setKeyEntry("server", key(key, chain.get(0)), none, chain.toArray(Certificate[]::new));
      KeyManagerFactory keys =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, none);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), null, null);
      return context;
    } catch (IOException e) {
      throw PipelineException.invalid("Cannot read the TLS key: " + IoErrors.describe(e) + ".");
    } catch (GeneralSecurityException e) {
      throw PipelineException.invalid(
          "Cannot use the certificates in %s: they are no chain. Put the server's first, then each one's issuer."
              .formatted(certificates));
    }
  }

  private static PrivateKey key(Path file, Certificate certificate) throws IOException {
    String cannot = "Cannot use the TLS key in " + file + ": ";
    Matcher block = KEY.matcher(TextFile.read(file));
    if (!block.find()) {
      throw PipelineException.invalid(
          cannot + "it has none. Name a PEM file, with a line -----BEGIN PRIVATE KEY-----.");
    }
    if (!block.group(1).isEmpty()) {
      throw PipelineException.invalid(
          cannot
              + "it is encrypted, or not in PKCS #8. Convert it: openssl pkcs8 -topk8 -nocrypt -in OLD -out NEW");
    }
    try {
      PrivateKey key =
          KeyFactory.getInstance(certificate.getPublicKey().getAlgorithm())
              .generatePrivate(
                  new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(block.group(2))));
      if (matches(key, certificate)) {
        return key;
      }
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      // The refusal below covers a damaged key too.
    }
    throw PipelineException.invalid(
        cannot + "it is damaged, or is not the key of the first certificate. Check both files.");
  }

  /** Tests the key now, since a mismatch would otherwise show only in each client's handshake. */
  private static boolean matches(PrivateKey key, Certificate certificate)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            switch (key.getAlgorithm()) {
              case "RSA" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> key.getAlgorithm();
            });
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(certificate.getPublicKey());
    return signature.verify(signed);
  }
}
