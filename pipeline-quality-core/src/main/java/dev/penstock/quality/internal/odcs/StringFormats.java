package dev.penstock.quality.internal.odcs;

import dev.penstock.quality.internal.model.ValueRule;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;

/** The values of a string's {@code format} that are checked, each as a pattern. */
final class StringFormats {
  private static final String HEX = "[0-9A-Fa-f]";
  private static final String OCTET = "(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])";
  private static final String IPV4 = String.join("\\.", Collections.nCopies(4, OCTET));
  private static final String LABEL = "[A-Za-z0-9](?:[A-Za-z0-9-]{0,61}[A-Za-z0-9])?";
  private static final String LEAP_YEAR =
      "(?:[0-9]{2}(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00)";
  private static final String DAY =
      "(?:[0-9]{4}-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])"
          + "|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)|"
          + LEAP_YEAR
          + "-02-29)";
  private static final String CLOCK = "(?:[01][0-9]|2[0-3]):[0-5][0-9]";
  private static final String GROUP = HEX + "{1,4}";
  private static final Map<String, String> PATTERNS =
      Map.of(
          "email",
          "[^@\\s]+@[^@\\s.][^@\\s]*\\.[^@\\s.]+",
          "uuid",
          String.join("-", HEX + "{8}", HEX + "{4}", HEX + "{4}", HEX + "{4}", HEX + "{12}"),
          "uri",
          "[A-Za-z][A-Za-z0-9+.-]*:[^\\s]*",
          "hostname",
          "(?=.{1,253}$)" + LABEL + "(?:\\." + LABEL + ")*\\.?",
          "ipv4",
          IPV4,
          "ipv6",
          ipv6(),
          "byte",
          "(?=(?:[A-Za-z0-9+/=]{4})*$)[A-Za-z0-9+/]*={0,2}",
          "date",
          DAY,
          "date-time",
          DAY + "[Tt ]" + CLOCK + ":(?:[0-5][0-9]|60)(?:\\.[0-9]+)?(?:[Zz]|[+-]" + CLOCK + ")");

  /** The formats that every string meets. */
  static final Set<String> FREE = Set.of("password", "binary");

  private StringFormats() {}

  static Optional<ValueRule> demand(String format) {
    return Optional.ofNullable(PATTERNS.get(format))
        .map(pattern -> new ValueRule.MatchesPattern("^" + pattern + "$", "the format " + format));
  }

  static String names() {
    return String.join(", ", new TreeSet<>(PATTERNS.keySet()));
  }

  /** The pattern of eight groups. An IPv4 address counts as two, and {@code ::} as at least one. */
  private static String ipv6() {
    StringJoiner forms = new StringJoiner("|", "(?:", ")");
    forms.add("(?:" + GROUP + ":){6}(?:" + GROUP + ":" + GROUP + "|" + IPV4 + ")");
    for (int before = 0; before <= 7; before++) {
      int after = 7 - before;
      String groups = "(?:%s:){0,%s}%s".formatted(GROUP, after - 1, GROUP);
      String ipv4 = after < 2 ? "" : "|(?:%s:){0,%s}%s".formatted(GROUP, after - 2, IPV4);
      String tail = after == 0 ? "" : "(?:" + groups + ipv4 + ")?";
      forms.add(String.join(":", Collections.nCopies(before, GROUP)) + "::" + tail);
    }
    return forms.toString();
  }
}
