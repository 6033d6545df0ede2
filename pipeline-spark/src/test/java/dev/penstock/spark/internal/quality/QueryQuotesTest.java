package dev.penstock.spark.internal.quality;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryQuotesTest {
  @Test
  void namesGoInBackticksAndDoubledQuotesAreEscaped() {
    assertThat(QueryQuotes.forSpark("\"a\"\"`$1\" IN ('', '''', 'O''Neil', '\\'''')"))
        .isEqualTo("`a\"``$1` IN ('', '\\'', 'O\\'Neil', '\\'\\'')");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'\"a\"'",
        "'\\'\"a\"'",
        "r'\\' = '\"a\"'",
        "`\"a\"`",
        "-- \"a\"",
        "/* \"a\"\n */"
      })
  void otherTextIsLeftAlone(String query) {
    assertThat(QueryQuotes.forSpark(query)).isEqualTo(query);
  }
}
