package dev.penstock.quality.internal.pattern;

import static java.util.stream.Collectors.toMap;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The names in {@code \p{...}} that ECMA-262 has and Java knows the characters of. */
final class UnicodeProperties {
  /** Each general category's short name, and then its other names. */
  private static final String CATEGORY_NAMES =
      """
      L=Letter LC=Cased_Letter Lu=Uppercase_Letter Ll=Lowercase_Letter Lt=Titlecase_Letter
      Lm=Modifier_Letter Lo=Other_Letter M=Mark=Combining_Mark Mn=Nonspacing_Mark Mc=Spacing_Mark
      Me=Enclosing_Mark N=Number Nd=Decimal_Number=digit Nl=Letter_Number No=Other_Number
      P=Punctuation=punct Pc=Connector_Punctuation Pd=Dash_Punctuation Ps=Open_Punctuation
      Pe=Close_Punctuation Pi=Initial_Punctuation Pf=Final_Punctuation Po=Other_Punctuation
      S=Symbol Sm=Math_Symbol Sc=Currency_Symbol Sk=Modifier_Symbol So=Other_Symbol Z=Separator
      Zs=Space_Separator Zl=Line_Separator Zp=Paragraph_Separator C=Other Cc=Control=cntrl
      Cf=Format Cs=Surrogate Co=Private_Use Cn=Unassigned
      """;

  private static final Map<String, String> CATEGORIES =
      Stream.of(CATEGORY_NAMES.strip().split("\\s+"))
          .map(names -> names.split("=", -1))
          .flatMap(names -> Stream.of(names).map(name -> Map.entry(name, "\\p{" + names[0] + "}")))
          .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));

  private static final Map<String, String> BINARY =
      Map.of(
          "Any", "\\x00-\\x{10ffff}",
          "ASCII", "\\p{ASCII}",
          "ASCII_Hex_Digit", "\\p{XDigit}",
          "Alphabetic", "\\p{IsAlphabetic}",
          "Assigned", "\\p{IsAssigned}",
          "Ideographic", "\\p{IsIdeographic}",
          "Lowercase", "\\p{IsLowercase}",
          "Uppercase", "\\p{IsUppercase}",
          "White_Space", "\\p{IsWhite_Space}");

  /** Java's classes of ASCII. ECMA-262 has the first three names too, but for all of Unicode. */
  private static final Map<String, String> POSIX =
      Map.ofEntries(
          Map.entry("Alpha", "[A-Za-z], or \\p{Alphabetic} for all of Unicode"),
          Map.entry("Lower", "[a-z], or \\p{Lowercase} for all of Unicode"),
          Map.entry("Upper", "[A-Z], or \\p{Uppercase} for all of Unicode"),
          Map.entry("Digit", "\\d"),
          Map.entry("Alnum", "[A-Za-z0-9]"),
          Map.entry("XDigit", "[0-9A-Fa-f]"),
          Map.entry("Punct", "[!-/:-@\\[-`{-~]"),
          Map.entry("Graph", "[!-~]"),
          Map.entry("Print", "[ -~]"),
          Map.entry("Blank", "[ \\t]"),
          Map.entry("Cntrl", "[\\x00-\\x1F\\x7F]"),
          Map.entry("Space", "[ \\t-\\r]"));

  private UnicodeProperties() {}

  /** The property as members of a class in Java. */
  static Optional<String> inJava(String name) {
    String value = name.substring(name.indexOf('=') + 1);
    return switch (name.substring(0, name.indexOf('=') + 1)) {
      case "" -> Optional.ofNullable(CATEGORIES.getOrDefault(value, BINARY.get(value)));
      case "gc=", "General_Category=" -> Optional.ofNullable(CATEGORIES.get(value));
      case "sc=", "Script=" -> script(value);
      default -> Optional.empty();
    };
  }

  /** What to write in place of a name that is not taken. */
  static String advice(String name) {
    return POSIX.containsKey(name)
        ? "\\p{" + name + "} is Java's class of ASCII characters; write " + POSIX.get(name)
        : "the property is not one that Penstock knows; write a category as \\p{Lu}, a script as \\p{Script=Greek}, or a range of characters";
  }

  private static Optional<String> script(String name) {
    try {
      return Optional.of("\\p{sc=" + Character.UnicodeScript.forName(name) + "}");
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }
}
