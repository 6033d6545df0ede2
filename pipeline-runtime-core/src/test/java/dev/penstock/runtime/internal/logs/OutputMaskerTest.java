package dev.penstock.runtime.internal.logs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.internal.text.SecretRedactor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OutputMaskerTest {
  private static final String KEY = "-----BEGIN KEY-----\nMIIEvQIBADAN\nBgk\n-----END KEY-----";
  private static final List<String> SECRETS =
      KnownSecrets.spellings(
          List.of("hunter22", "r22-overlap", "p@ss wörd/\"9", "ab\ncd\nef", KEY));

  @Test
  void masksAlikeHoweverTheBytesAreSplit() {
    Map<String, String> samples =
        Map.ofEntries(
            Map.entry("hunter22", "***"),
            Map.entry("hunter22-overlap", "***"),
            Map.entry("hunter2", "hunter2"),
            Map.entry("p@ss wörd/\"9", "***"),
            Map.entry("p%40ss%20w%C3%B6rd%2F%229", "***"),
            Map.entry("p@ss wörd/\\\"9", "***"),
            Map.entry("aHVudGVyMjIK", "***IK"),
            Map.entry("ab\ncd\nef", "***"),
            Map.entry("ab\ncd\neg", "ab\ncd\neg"),
            Map.entry(KEY, "***"),
            Map.entry("> MIIEvQIBADAN\r\n", "> ***\r\n"),
            Map.entry("PASSWORD=unknown", "PASSWORD=***"),
            Map.entry("https://me:unknown@host", "https://me:***@host"),
            Map.entry("naïve \0", "naïve \0"),
            Map.entry("hu\u001b[01;31m\u001b[Knt\u001b[m\u001b[Ker22", "***"),
            Map.entry("\u001b[36mpassword\u001b[0m=\u001b[35munknown\u001b[0m", "password=***"),
            Map.entry("\n", "\n"));
    List<String> printed = samples.keySet().stream().sorted().toList();
    Random random = new Random(1);
    for (int round = 0; round < 300; round++) {
      List<String> words = random.ints(12, 0, printed.size()).mapToObj(printed::get).toList();
      byte[] bytes = (String.join(" ", words) + " .").getBytes(UTF_8);

      assertThat(new String(mask(bytes, random, 1 + round % 40), UTF_8))
          .isEqualTo(String.join(" ", words.stream().map(samples::get).toList()) + " .\n");
    }
  }

  @Test
  void keepsAnyOtherBytesAsTheyAre() {
    Random random = new Random(2);
    byte[] bytes = new byte[300_000];
    random.nextBytes(bytes);
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = bytes[i] == 0x1b ? 0 : bytes[i];
    }
    bytes[bytes.length - 1] = '\n';

    assertThat(mask(bytes, random, 5_000)).isEqualTo(bytes);
  }

  @Test
  void masksALineThatIsTooLongToHold() {
    String line = "x hunter22 token='a b' Bearer abc.def ".repeat(10_000);
    OutputMasker masker = new OutputMasker(SECRETS);

    assertThat(masker.write(line.getBytes(UTF_8), line.length())).isNotEmpty();
    assertThat(masker.heldBytes()).isLessThan(10_000);
    assertThat(new String(mask(line.getBytes(UTF_8), new Random(3), 3_000), UTF_8))
        .isEqualTo("x *** token=*** Bearer *** ".repeat(10_000) + "\n");
  }

  @Test
  void masksALongSecretThatOtherOutputHasCutInTwo() {
    OutputMasker masker = new OutputMasker(KnownSecrets.spellings(List.of("0123456789abcdefghij")));
    byte[] bytes = "key 0123456789warning\nabcdefghij\n".getBytes(UTF_8);

    assertThat(masker.write(bytes, bytes.length)).isEqualTo("key ***warning\n***\n");
  }

  @Test
  void masksTheStartOfASecretAtWhichTheJobDied() {
    assertThat(mask("using hunter2".getBytes(UTF_8), new Random(4), 3))
        .asString()
        .isEqualTo("using ***\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgres://me:x1y2@db/a",
        "jdbc:oracle:thin:me/x1y2@db",
        "Passwd=x1y2",
        "passphrase='x1y2 z'",
        "PWD={x1y2}",
        "\"client_secret\": \"x1y2\"",
        "token = x1y2",
        "AccountKey=x1y2;",
        "api-key: x1y2",
        "client_secret: x1y2abcd",
        "token: x1y2abcd",
        "--db-password x1y2",
        "pst_x1y2x1y2x1y2x1y2x1y2x1y2x1y2x1y2x1y2x1y2abc",
        "a?sig=x1y2",
        "a&X-Amz-Signature=x1y2",
        "Bearer x1y2",
        "Authorization: Basic x1y2"
      })
  void masksWhatTheRedactorOfMessagesMasks(String line) {
    assertThat(mask(line.getBytes(UTF_8), new Random(5), 2))
        .asString()
        .doesNotContain("x1y2")
        .isEqualTo(SecretRedactor.PATTERNS.apply(line) + "\n");
  }

  private static byte[] mask(byte[] bytes, Random random, int longestWrite) {
    OutputMasker masker = new OutputMasker(SECRETS);
    StringBuilder masked = new StringBuilder();
    for (int from = 0; from < bytes.length; ) {
      int to = Math.min(bytes.length, from + 1 + random.nextInt(longestWrite));
      masked.append(masker.write(Arrays.copyOfRange(bytes, from, to), to - from));
      from = to;
    }
    return (masked + masker.finish()).getBytes(ISO_8859_1);
  }
}
