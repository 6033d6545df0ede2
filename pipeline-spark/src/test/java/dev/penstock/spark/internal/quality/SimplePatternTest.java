package dev.penstock.spark.internal.quality;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.quality.internal.pattern.JavaRegex;
import dev.penstock.quality.internal.pattern.PatternParser;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SimplePatternTest {
  private static final List<String> ATOMS =
      List.of(
          "a", "b", ".", "\\d", "\\W", "[ab]", "[^a]", "[\\d$]", "\\$", "\\\\", "\\.", "-", "z");
  private static final List<String> TIMES =
      List.of("", "", "*", "+", "?", "{2}", "{0}", "{0,2}", "{2,}", "{0,}", "+?");
  private static final List<String> ODDITIES =
      List.of("|", "$", "^", "(a)", "\\b", "[^]", "[]", "[a&&b]", "\\s", "é");

  private final Random random = new Random(1);

  private String some(List<String> choices, int most) {
    return Stream.generate(() -> choices.get(random.nextInt(choices.size())))
        .limit(random.nextInt(most + 1))
        .collect(joining());
  }

  private String atoms() {
    return Stream.generate(() -> ATOMS.get(random.nextInt(ATOMS.size())) + some(TIMES, 1))
        .limit(random.nextInt(4))
        .collect(joining());
  }

  @Test
  void onAsciiItAgreesWithTheRowEngineAndElsewhereItIsNeverSureInError() {
    int matches = 0;
    for (int i = 0; i < 3_000; i++) {
      String pattern =
          some(List.of("^"), 1)
              + atoms()
              + (i % 3 == 0 ? some(ODDITIES, 1) + atoms() : "")
              + some(List.of("$"), 1);
      Optional<SimplePattern> simple = SimplePattern.of(pattern);
      for (int j = 0; j < 30 && simple.isPresent(); j++) {
        String text = some(List.of("a", "a", "b", "1", "$", "\\", ".", "-", "z", "\n", "😀"), 6);
        boolean sure = simple.get().surelyMatches(text.getBytes(UTF_8));
        matches += sure ? 1 : 0;
        if (sure || text.matches("\\p{ASCII}*")) {
          assertThat(sure)
              .as("%s in %s", pattern, text)
              .isEqualTo(JavaRegex.of(PatternParser.parse(pattern)).matcher(text).find());
        }
      }
    }
    assertThat(matches).isGreaterThan(10_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"a|b", "(ab)+", "a\\b", "a$b", "a{63}", "\\p{L}"})
  void otherFormsAreLeftToTheRowEngine(String pattern) {
    assertThat(SimplePattern.of(pattern)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"^a{62}$", "^a{0,62}$", "^a{61,}$", "^a{3,30}b?a{0,31}$", "a{62}"})
  void theLastPlaceCounts(String pattern) {
    SimplePattern simple = SimplePattern.of(pattern).orElseThrow();
    for (int length = 0; length < 70; length++) {
      String text = "a".repeat(length);
      assertThat(simple.surelyMatches(text.getBytes(UTF_8)))
          .as("%s times", length)
          .isEqualTo(JavaRegex.of(PatternParser.parse(pattern)).matcher(text).find());
    }
  }
}
