package dev.penstock.runtime.internal.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretRedactorTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      postgresql://u:CAN@A/RY@db/x | postgresql://u:***@db/x
      sftp://u:$CANARY@host | sftp://u:***@host
      jdbc:oracle:thin:scott/CANARY@db | jdbc:oracle:thin:scott/***@db
      db?user=u&password=CANARY&ssl=true | db?user=u&password=***&ssl=true
      db;PWD={CAN;ARY};x=1 | db;PWD=***;x=1
      {"api_key": "CAN ARY"} | {"api_key": ***}
      {'password': 'CAN ARY'} | {'password': ***}
      password: CANARY | password: ***
      SECRET_KEY=CANARY | SECRET_KEY=***
      AccountName=a;AccountKey=CANARY== | AccountName=a;AccountKey=***
      blob?sv=1&sig=CANARY | blob?sv=1&sig=***
      load --db-password CANARY -v | load --db-password *** -v
      Authorization: Bearer CAN.ARY | Authorization: Bearer ***
      Authorization: Basic CANARY= | Authorization: Basic ***
      """)
  void findsAndMasksACredential(String text, String masked) {
    assertThat(SecretRedactor.holdsCredential(text)).isTrue();
    assertThat(SecretRedactor.PATTERNS.apply(text)).isEqualTo(masked);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:postgresql://db:5432/x?user=me@corp",
        "abfss://data@account/in",
        "db://${env:U}:${env:P}@db",
        "password=${env:P}",
        "account_key=42",
        "load --password-file secret.txt",
        "mysql --password -h db",
        "invalid token: expired"
      })
  void seesNoCredentialIn(String text) {
    assertThat(SecretRedactor.holdsCredential(text)).isFalse();
  }

  @Test
  void masksKnownValuesLongestFirstButNotVeryShortOnes() {
    assertThat(new SecretRedactor(List.of("abcd", "abcdef", "on")).apply("abcdef on abcd"))
        .isEqualTo("*** on ***");
  }

  @Test
  void masksWhatWasResolvedAsASecret() {
    EnvReferences references = EnvReferences.from(Map.of("KEY", "CANARY", "LAKE", "/lake"));
    String text =
        references.resolve("${env:KEY}") + " in " + references.resolveOpenly("${env:LAKE}");

    assertThat(references.redactor().apply(text)).isEqualTo("*** in /lake");
  }

  @Test
  void aPricePerTokenIsNoReasonToRefuseAPolicy() {
    assertThat(SecretRedactor.holdsCredential("prices: {figures: {token: 0.000002}}")).isFalse();
  }
}
