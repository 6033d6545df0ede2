package dev.penstock.runtime.internal.logs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KnownSecretsTest {
  @ParameterizedTest
  @CsvSource({
    "NAMED, plain-value, plain-value",
    "PGPASSWORD, s3cret, s3cret",
    "PIPELINE_TOKEN, s3cret, s3cret",
    "PIPELINE_CONNECTION_DW_PASSWORD, s3cret, s3cret",
    "PIPELINE_CONNECTION_DW, jdbc:postgresql://db/a?user=me&password=s3%2Bcret, s3+cret",
    "DATABASE_URL, postgres://me:s3cret@db/a, s3cret",
    "AWS_SECRET_ACCESS_KEY, s3cret, s3cret",
    "DBT_ENV_SECRET_HOST, s3cret, s3cret",
    "STRIPE_KEY, sk_0123456789abcdef, sk_0123456789abcdef",
    "PIPELINE_CHANNEL_ON_CALL_URL, smtp://mail/a, smtp://mail/a",
    "PIPELINE_CHANNEL_OPS, https://chat.example/services/T0/B0/abcdef, /services/T0/B0/abcdef"
  })
  void finds(String name, String value, String secret) {
    assertThat(KnownSecrets.among(Map.of(name, value), List.of("NAMED"))).contains(secret);
  }

  @ParameterizedTest
  @CsvSource({
    "PWD, /home/jobs",
    "SORT_KEY, order_id",
    "MAX_TOKENS, 4096",
    "TOKENIZERS_PARALLELISM, false",
    "USE_TOKEN, true",
    "TOKEN_URL, https://login.example/oauth",
    "PIPELINE_CONNECTION_DW, jdbc:postgresql://db:5432/a?user=me"
  })
  void leavesAlone(String name, String value) {
    assertThat(KnownSecrets.among(Map.of(name, value), List.of())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      quoteCharacter = '"',
      value = {
        "wJ/K7+E=b wJ/K7%2BE%3Db",
        "ab*cd~ef!gh ab%2Acd~ef%21gh",
        "Grüße-24 Gr\\u00fc\\u00dfe-24",
        "wJ/K7+E wJ\\/K7+E",
        "it's-mine it'\\''s-mine"
      })
  void knowsHowOtherLanguagesAndAShellsTraceSpellIt(String secret, String printed) {
    assertThat(KnownSecrets.spellings(List.of(secret))).contains(printed);
  }

  @Test
  void readsAPasswordsFile(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("password"), "s3cret\n");
    Map<String, String> variables = Map.of("PIPELINE_STORE_PASSWORD_FILE", file.toString());

    assertThat(KnownSecrets.spellings(KnownSecrets.among(variables, List.of())))
        .contains("s3cret")
        .doesNotContain(file.toString());
  }
}
