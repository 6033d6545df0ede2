package dev.penstock.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/**
 * A certificate for 127.0.0.1 and its key, as PEM files.
 *
 * @param key in PKCS #8
 */
public record SelfSigned(Path certificate, Path key) {
  private static final String PASSWORD = "for-a-test";

  /** The algorithm is as keytool takes it, such as EC or RSA. */
  public static SelfSigned make(Path folder, String algorithm)
      throws IOException, InterruptedException, GeneralSecurityException {
    Path own = Files.createTempDirectory(folder, "tls");
    Path store = own.resolve("store.p12");
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    words.addAll(
        List.of("-genkeypair", "-alias", "server", "-keyalg", algorithm, "-dname", "CN=test"));
    words.addAll(
        List.of("-ext", "san=ip:127.0.0.1", "-storepass", PASSWORD, "-keystore", store.toString()));
    new ProcessBuilder(words)
        .redirectErrorStream(true)
        .redirectOutput(own.resolve("log").toFile())
        .start()
        .waitFor();
    KeyStore made = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
    return new SelfSigned(
        pem(own.resolve("cert.pem"), "CERTIFICATE", made.getCertificate("server").getEncoded()),
        pem(
            own.resolve("key.pem"),
            "PRIVATE KEY",
            made.getKey("server", PASSWORD.toCharArray()).getEncoded()));
  }

  private static Path pem(Path file, String label, byte[] content) throws IOException {
    String text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
    return Files.writeString(
        file, "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n".formatted(label, text));
  }
}
