package dev.penstock.quality.internal.pattern;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads the parts of a pattern that stand for one character: literals, escapes and classes. */
final class CodePointSetParser {
  private static final Pattern PROPERTY = Pattern.compile("([pP])\\{([\\w= -]{1,60})}");
  private static final Pattern CONTROL = Pattern.compile("c[A-Za-z]");
  private static final Pattern NUL = Pattern.compile("0(?!\\d)");
  private static final Pattern RANGE_DASH = Pattern.compile("-(?=[^\\]])");
  private static final Pattern SURROGATE_PAIR =
      Pattern.compile("u([dD][89abAB]\\p{XDigit}{2})\\\\u([dD][c-fC-F]\\p{XDigit}{2})");
  private static final Pattern HEX =
      Pattern.compile("x\\p{XDigit}{2}|u\\p{XDigit}{4}|u\\{0*(?:10|\\p{XDigit})?\\p{XDigit}{1,4}}");

  private final PatternScanner scanner;

  /** Whether Java's syntax, which nests classes, would still have a class open here. */
  private boolean openElsewhere;

  CodePointSetParser(PatternScanner scanner) {
    this.scanner = scanner;
  }

  CodePointSet next() {
    if (scanner.take(".")) {
      return CodePointSet.LINE_END.complement();
    }
    if (scanner.take("[")) {
      return scanner.take("^") ? members().complement() : members();
    }
    if (openElsewhere && scanner.take("]")) {
      throw scanner.mistake(
          "a class ends at its first ] and holds no other class; write \\] for the character, [a-cx-z] for [a-c[x-z]], and (?!b)[a-c] for [a-c&&[^b]]");
    }
    return character();
  }

  private CodePointSet members() {
    List<CodePointSet> members = new ArrayList<>();
    int intersection = 0;
    openElsewhere |= scanner.sees("]");
    while (!scanner.take("]")) {
      if (scanner.atEnd()) {
        throw scanner.mistake("a class is not closed; add ], or write \\[ for the character");
      }
      intersection = intersection == 0 && scanner.sees("&&") ? members.size() : intersection;
      openElsewhere |= scanner.sees("[");
      CodePointSet first = member();
      members.add(scanner.take(RANGE_DASH).isPresent() ? range(first, member()) : first);
    }
    // Where the two sides share no character, nobody can have meant their intersection.
    if (intersection > 0
        && CodePointSet.union(members.subList(0, intersection))
            .mayOverlap(CodePointSet.union(members.subList(intersection, members.size())))) {
      throw scanner.mistake(
          "&& does not intersect classes; write (?!b)[a-c] for [a-c&&[^b]], or one & for the character");
    }
    return CodePointSet.union(members);
  }

  private CodePointSet range(CodePointSet first, CodePointSet last) {
    if (!first.isSingle() || !last.isSingle()) {
      if (scanner.take(RANGE_DASH).isPresent()) {
        throw scanner.mistake("it is unclear which - makes a range; write \\- for the character");
      }
      return CodePointSet.union(List.of(first, CodePointSet.of('-'), last));
    }
    int from = first.ranges().get(0).first();
    int to = last.ranges().get(0).first();
    if (from > to) {
      throw scanner.mistake("the range is out of order; write \\- for the character");
    }
    return CodePointSet.between(from, to);
  }

  private CodePointSet member() {
    return scanner.take("\\b") ? CodePointSet.of('\b') : character();
  }

  private CodePointSet character() {
    if (!scanner.take("\\")) {
      return CodePointSet.of(scanner.takeCodePoint());
    }
    if (scanner.atEnd()) {
      throw scanner.mistake("nothing follows the \\; write \\\\ for the character");
    }
    return scanner
        .take(PROPERTY)
        .map(this::property)
        .or(() -> coded().map(CodePointSet::of))
        .orElseGet(() -> escaped(scanner.takeCodePoint()));
  }

  private CodePointSet property(MatchResult found) {
    String members =
        UnicodeProperties.inJava(found.group(2))
            .orElseThrow(() -> scanner.mistake(UnicodeProperties.advice(found.group(2))));
    return new CodePointSet(
        List.of(), List.of(found.group(1).equals("P") ? "[^" + members + "]" : members), false);
  }

  private Optional<Integer> coded() {
    return scanner
        .take(SURROGATE_PAIR)
        .map(it -> Character.toCodePoint((char) hex(it.group(1)), (char) hex(it.group(2))))
        .or(() -> scanner.take(HEX).map(it -> hex(it.group().replaceAll("[xu{}]", ""))))
        .or(() -> scanner.take(CONTROL).map(it -> it.group().charAt(1) % 32))
        .or(() -> scanner.take(NUL).map(it -> 0));
  }

  private static int hex(String digits) {
    return Integer.parseInt(digits, 16);
  }

  private CodePointSet escaped(int point) {
    return switch (point) {
      case 'd' -> CodePointSet.DIGIT;
      case 'D' -> CodePointSet.DIGIT.complement();
      case 'w' -> CodePointSet.WORD;
      case 'W' -> CodePointSet.WORD.complement();
      case 's' -> CodePointSet.SPACE;
      case 'S' -> CodePointSet.SPACE.complement();
      case 't' -> CodePointSet.of('\t');
      case 'n' -> CodePointSet.of('\n');
      case 'v' -> CodePointSet.of(0x0b);
      case 'f' -> CodePointSet.of('\f');
      case 'r' -> CodePointSet.of('\r');
      default -> {
        if (point != '_' && CodePointSet.WORD.contains(point)) {
          throw scanner.mistake("\\" + (char) point + " has no meaning here; " + advice(point));
        }
        yield CodePointSet.of(point);
      }
    };
  }

  private static String advice(int letter) {
    return switch (letter) {
      case 'A', 'G' -> "write ^";
      case 'z' -> "write $";
      case 'Z' -> "write $, or \\n?$ to allow a last line break";
      case 'Q', 'E' -> "put \\ before each sign that is meant as text";
      case 'h' -> "write [\\t\\p{Zs}]";
      case 'H' -> "write [^\\t\\p{Zs}]";
      case 'R' -> "write (?:\\r\\n|[\\n-\\r\\x85\\u2028\\u2029])";
      case 'V' -> "write [^\\n-\\r\\x85\\u2028\\u2029]";
      case 'X' -> "write \\P{M}\\p{M}*";
      case 'a' -> "write \\x07";
      case 'e' -> "write \\x1B";
      case 'c' -> "write a letter after it, as in \\cJ";
      case 'k' -> "write \\k<name>, outside a class";
      case 'p', 'P' -> "write the property in braces, as in \\p{L}";
      case 'x', 'u', 'N', '0', '1', '2', '3', '4', '5', '6', '7' ->
          "write a character's code as \\xE9, \\u00E9 or \\u{1F600}";
      default -> "leave out the \\";
    };
  }
}
