package dev.penstock.quality.internal.pattern;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Patterns from all of ECMA-262's syntax, and values that they have a chance to match. */
final class RandomPatterns {
  private static final List<String> CHARACTERS =
      split(
          """
          a a a b b . . \\d \\D \\w \\W \\s \\S [ab] [^a] [] [^] [a-z] [^\\s\\d] [\\S\\n] [[] [\\]-] \
          [1&&b] [\\b] \\n \\v \\0 \\cJ \\x61 \\u00e9 \\u{1F600} \\ud83d\\ude00 \\ude00 😀 é [😀-🙏] \
          [^😀] [\\ud800-\\udfff] \\p{L} \\P{Ll} [^\\p{So}a] [\\P{L}b] \\p{sc=Latn} \\. \\[ - &""");
  private static final List<String> CONDITIONS = split("^ $ \\b \\B");
  private static final List<String> REFERENCES = split("\\1 \\1 \\2");
  private static final List<String> GROUPS = split("( ( ( (?: (?:");
  private static final List<String> LOOKS = split("(?= (?! (?<= (?<!");
  private static final List<String> TIMES = split("* + ? ? {2} {0} {0,2} {2,} {2,3} *? +? ??");
  private static final List<String> LETTERS =
      List.of(
          "a", "a", "a", "a", "b", "b", "b", "1", "_", " ", "\n", "\r", "\u0085", "\u00a0",
          "\u2028", "\u000b", "é", "😀", "[", "&", "-");

  private final Random random;

  RandomPatterns(long seed) {
    random = new Random(seed);
  }

  private static List<String> split(String words) {
    return List.of(words.split(" ", -1));
  }

  String pattern() {
    return any(List.of("", "^")) + choice(2) + any(List.of("", "$"));
  }

  String value() {
    return Stream.generate(() -> any(LETTERS)).limit(random.nextInt(6)).collect(joining());
  }

  private String choice(int depth) {
    String terms = Stream.generate(() -> term(depth)).limit(random.nextInt(4)).collect(joining());
    return random.nextInt(5) == 0 ? terms + "|" + choice(depth) : terms;
  }

  private String term(int depth) {
    String times = random.nextBoolean() ? "" : any(TIMES);
    return switch (random.nextInt(depth > 0 ? 12 : 8)) {
      case 0 -> any(CONDITIONS);
      case 1 -> any(REFERENCES) + times;
      case 8, 9, 10 -> any(GROUPS) + choice(depth - 1) + ")" + times;
      case 11 -> any(LOOKS) + choice(depth - 1) + ")";
      default -> any(CHARACTERS) + times;
    };
  }

  private String any(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
