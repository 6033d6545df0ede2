package dev.penstock.boundary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PseudonymsTest {
  @Test
  void hashesAsInTheFirstCaseOfRfc4231() {
    Pseudonyms pseudonyms = Pseudonyms.withKey(HexFormat.of().parseHex("0b".repeat(20)));

    assertThat(List.of(pseudonyms.hash("Hi There"), pseudonyms.hash("Hi There")))
        .containsOnly("b0344c61d8db38535ca8afceaf0bf12b881dc200c9833da726e9376c2e32cff7");
  }

  @ParameterizedTest
  @CsvSource({"4111111111111234,4,****1234", "1234567,4,****", "'',0,****", "abc😀,1,****😀"})
  void aMaskShowsAtMostHalf(String value, int keepLast, String masked) {
    assertThat(Pseudonyms.mask(value, keepLast)).isEqualTo(masked);
  }

  @Test
  void misuseIsRefused() {
    assertThatThrownBy(() -> Pseudonyms.withKey(new byte[15])).hasMessageContaining("at least 16");
    assertThatThrownBy(() -> Pseudonyms.mask("a", -1)).hasMessageContaining("0 or more");
  }
}
