package dev.penstock.controlplane.internal.jdbc.policy;

import dev.penstock.runtime.internal.model.cost.PriceList;
import dev.penstock.runtime.internal.model.cost.UsageFigures;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.yaml.YamlFields;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Reads the two sections of a policy that are no rules: {@code pools} and {@code prices}. */
final class CapacityReader {
  private static final int MAX_POOL_SIZE = 10_000;

  private CapacityReader() {}

  static Map<String, Integer> pools(YamlFields section) {
    Map<String, Integer> pools = new TreeMap<>();
    for (String name : section.keys()) {
      if (!NameRules.isValid(name)) {
        section.problem(name, "the pool's name " + SafeText.quote(name) + " " + NameRules.RULE);
      }
      section.integer(name, 0, MAX_POOL_SIZE).ifPresent(size -> pools.put(name, size));
    }
    return pools;
  }

  static Optional<PriceList> prices(YamlFields section) {
    if (section.keys().isEmpty()) {
      return Optional.empty();
    }
    if (section.keys().equals(Set.of("currency"))) {
      section.problem("currency", "'prices' needs a price, such as 'run_hour: 0.50'");
    }
    YamlFields reported = section.mapping("figures");
    Map<String, BigDecimal> figures = new TreeMap<>();
    for (String name : reported.keys()) {
      if (!UsageFigures.isName(name)) {
        reported.problem(
            name, "the figure's name " + SafeText.quote(name) + " " + UsageFigures.NAME_RULE);
      }
      figures.put(name, price(reported, name));
    }
    if (!section.has("currency")) {
      section.problem("currency", "'prices' needs a 'currency', such as USD");
    }
    PriceList prices =
        new PriceList(
            section.parsed("currency", CapacityReader::currency).orElse(""),
            price(section, "run_hour"),
            price(section, "cpu_hour"),
            price(section, "gigabyte"),
            price(section, "million_rows"),
            figures);
    section.refuseUnknownKeys();
    return Optional.of(prices);
  }

  private static BigDecimal price(YamlFields section, String key) {
    return section.parsed(key, UsageFigures::parse).orElse(BigDecimal.ZERO);
  }

  private static String currency(String text) {
    if (!text.matches("[\\p{L}\\p{Sc}]{1,16}")) {
      throw new IllegalArgumentException("is not one word or sign, such as USD or credits");
    }
    return text;
  }
}
