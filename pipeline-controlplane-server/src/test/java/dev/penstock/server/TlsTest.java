package dev.penstock.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.controlplane.HttpControlPlane;
import dev.penstock.controlplane.internal.http.PemCertificates;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.internal.protocol.AccessToken;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.server.internal.ListenOptions;
import dev.penstock.server.internal.StoreServer;
import dev.penstock.server.internal.TlsIdentity;
import dev.penstock.support.SelfSigned;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest extends ServerTestBase {
  private static SelfSigned ours;
  private static SelfSigned other;

  @BeforeAll
  static void makeCertificates(@TempDir Path shared) throws Exception {
    ours = SelfSigned.make(shared, "EC");
    other = SelfSigned.make(shared, "RSA");
  }

  @Test
  void aClientTakesOnlyTheCertificateThatItTrustsUnderThatName() {
    String secret = served.token("nightly", AccessToken.Role.WORKER);
    String url = secure(TlsIdentity.read(ours.certificate(), ours.key()));
    SSLContext trusting = PemCertificates.trusting(ours.certificate());

    ControlPlane store = HttpControlPlane.builder(url, secret).sslContext(trusting).open();
    assertThat(run(store, pipeline("orders"), writes("x")).exitCode()).isEqualTo(ExitCode.OK);

    String strange = secure(TlsIdentity.read(other.certificate(), other.key()));
    for (int i = 0; i < 6; i++) {
      HttpControlPlane.builder(strange + "," + url, secret).sslContext(trusting).open();
    }

    for (HttpControlPlane.Builder wary :
        List.of(
            HttpControlPlane.builder(url, secret),
            HttpControlPlane.builder(url, secret)
                .sslContext(PemCertificates.trusting(other.certificate())),
            HttpControlPlane.builder(url.replace("127.0.0.1", "localhost"), secret)
                .sslContext(trusting))) {
      assertThatThrownBy(wary::open)
          .isNotInstanceOf(StoreUnavailable.class)
          .hasMessageContaining("PIPELINE_STORE_CA_FILE");
    }
  }

  @Test
  void theWrongSchemeIsToldTheRightOne() {
    String secret = served.token("nightly", AccessToken.Role.WORKER);
    String plain =
        secure(TlsIdentity.read(other.certificate(), other.key())).replace("https", "http");
    String overdone = served.url().toString().replace("http", "https");
    Duration brief = Duration.ofMillis(1);

    assertThatThrownBy(() -> HttpControlPlane.builder(plain, secret).budget(brief).open())
        .hasMessageContaining("use https://");
    assertThatThrownBy(() -> HttpControlPlane.builder(overdone, secret).budget(brief).open())
        .hasMessageContaining("use http://");
  }

  @Test
  void pemFilesAreReadAsPeopleSaveThem() throws IOException {
    String both =
        "Bag Attributes\n"
            + Files.readString(ours.key())
            + "\n"
            + Files.readString(ours.certificate());
    Path file =
        Files.writeString(folder.resolve("both.pem"), "\uFEFF" + both.replace("\n", "\r\n"));

    HttpControlPlane.builder(
            secure(TlsIdentity.read(file, file)), served.token("nightly", AccessToken.Role.READER))
        .sslContext(PemCertificates.trusting(file))
        .open()
        .close();
    assertThat(PemCertificates.read(file)).isEqualTo(PemCertificates.read(ours.certificate()));
  }

  @Test
  void aKeyThatWouldFailAtTheFirstHandshakeIsRefusedAtTheStart() throws Exception {
    String key = Files.readString(ours.key());
    Map<Path, String> causes =
        Map.of(
            other.key(), "is not the key of the first certificate",
            SelfSigned.make(folder, "EC").key(), "is not the key of the first certificate",
            ours.certificate(), "it has none",
            folder.resolve("missing"), "does not exist",
            Files.writeString(folder.resolve("old.pem"), key.replace("PRIVATE", "EC PRIVATE")),
                "openssl pkcs8");

    causes.forEach(
        (file, cause) ->
            assertThatThrownBy(() -> TlsIdentity.read(ours.certificate(), file))
                .hasMessageContaining(cause));
    assertThatThrownBy(() -> PemCertificates.read(ours.key())).hasMessageContaining("it has none");
  }

  private String secure(SSLContext identity) {
    ListenOptions listening =
        new ListenOptions(ListenOptions.LOOPBACK, 0, Optional.of(identity), ListenOptions.RATE);
    return closing(new StoreServer(served.direct(), served.settings(), listening)).url().toString();
  }
}
