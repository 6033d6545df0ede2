package dev.penstock.runtime.internal.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StoreSecretsTest {
  @ParameterizedTest
  @CsvSource({
    "jdbc:postgresql://db:5432/p?user=me@corp&password=s3cret, jdbc:postgresql://db:5432/p?user=me@corp",
    "jdbc:postgresql://db/p?PassWord=a?b=c&ssl=true&sslpassword=s3cret, jdbc:postgresql://db/p?ssl=true",
    "jdbc:postgresql://db/p?pass%77ord=s3cret, jdbc:postgresql://db/p",
    "jdbc:postgresql://db/p?user=me;password=s3cret,",
    "jdbc:postgresql://me:s3/cret@db/p,",
    "jdbc:postgresql://me:s3?cret@db/p,",
    "https://s3cret@server,",
    "https://server:7878?token=s3cret, https://server:7878",
    "jdbc:sqlite:/home/me@corp/store.db, jdbc:sqlite:/home/me@corp/store.db"
  })
  void theStoresUrlLosesItsSecrets(String url, @Nullable String inherited) {
    Map<String, String> variables = new HashMap<>(Map.of("PIPELINE_STORE", url));

    StoreSecrets.hideFrom(variables);

    assertThat(variables.get("PIPELINE_STORE")).isEqualTo(inherited);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PIPELINE_STORE_PASSWORD",
        "pipeline_store_password_file",
        "PIPELINE_TOKEN",
        "PIPELINE_TOKEN_FILE",
        "PIPELINE_TARGET_PASSWORD",
        "Pipeline_Target_Token"
      })
  void aSecretVariableIsRemovedAndAConnectionStays(String name) {
    Map<String, String> variables =
        new HashMap<>(Map.of(name, "s3cret", "PIPELINE_CONNECTION_DB_PASSWORD", "other"));

    StoreSecrets.hideFrom(variables);

    assertThat(variables).containsOnlyKeys("PIPELINE_CONNECTION_DB_PASSWORD");
  }
}
