package dev.penstock.quality.internal.draft;

import dev.penstock.quality.internal.csv.DateSpellings;
import dev.penstock.quality.internal.csv.DecimalCommas;
import dev.penstock.quality.internal.odcs.OdcsMapping;
import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.quality.internal.value.ParsedValue;
import dev.penstock.quality.internal.value.TimeSpelling;
import dev.penstock.quality.internal.value.ValueReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Infers the type of one column, or of something nested in one, from the values seen so far. */
final class ColumnProfile {
  /** An object with more properties is taken for a map, whose keys are data. */
  private static final int MAX_PROPERTIES = 100;

  private static final int MAX_DEPTH = 10;
  private static final Pattern CODE = Pattern.compile("\\s*(?:\\+|0\\d).*");
  private static final Pattern LIKE_A_NUMBER =
      Pattern.compile(
          "[(\\u2212\\p{Sc}-]{0,2}\\p{Nd}[\\p{Nd}.,/: \\u00a0\\u202f'-]*+\\)?[\\p{L}\\p{Sc}%°]{0,3}");
  private static final List<String> DAYS =
      List.of(
          "dd.MM.yyyy",
          "dd/MM/yyyy",
          "MM/dd/yyyy",
          "yyyy/MM/dd",
          "d.M.yyyy",
          "d/M/yyyy",
          "M/d/yyyy");

  private record TypeGuess(LogicalType type, Optional<String> format, ValueReader reader) {
    static TypeGuess of(LogicalType type, Optional<String> format) {
      return new TypeGuess(
          type,
          format,
          new ValueReader(type, new TimeSpelling(format, Optional.empty(), Optional.empty())));
    }
  }

  private final List<TypeGuess> guesses = new ArrayList<>();
  private final Map<String, ColumnProfile> fields = new LinkedHashMap<>();
  private final boolean allText;
  private final int depth;
  private @Nullable ColumnProfile items;
  private long values;
  private long objects;
  private long arrays;
  private long likeNumbers;
  private boolean needsOrder;
  private boolean refuted;

  /** Unless the format is {@code allText}, a string that spells a number is still a string. */
  ColumnProfile(boolean allText, int depth) {
    this.allText = allText;
    this.depth = depth;
    Stream.of(
            LogicalType.BOOLEAN,
            LogicalType.INTEGER,
            LogicalType.NUMBER,
            LogicalType.DATE,
            LogicalType.TIMESTAMP,
            LogicalType.TIME)
        .forEach(type -> guesses.add(TypeGuess.of(type, Optional.empty())));
    // CSV needs a format only where a later file might not show which of day and month is first.
    DAYS.stream()
        .filter(format -> !allText || format.matches(".*/yyyy"))
        .forEach(format -> guesses.add(TypeGuess.of(LogicalType.DATE, Optional.of(format))));
  }

  void add(@Nullable Object cell) {
    if (cell == null) {
      return;
    }
    values++;
    if (cell instanceof Map<?, ?> map) {
      objects++;
      map.forEach(
          (key, value) -> {
            if (fields.size() <= MAX_PROPERTIES && depth < MAX_DEPTH) {
              fields
                  .computeIfAbsent(
                      String.valueOf(key), unused -> new ColumnProfile(false, depth + 1))
                  .add(value);
            }
          });
    } else if (cell instanceof List<?> list) {
      arrays++;
      if (items == null && depth < MAX_DEPTH) {
        items = new ColumnProfile(false, depth + 1);
      }
      if (items != null) {
        list.forEach(items::add);
      }
    } else {
      guesses.removeIf(guess -> !fits(guess, cell));
      if (allText && (!guesses.isEmpty() || isLikeANumber(cell.toString()))) {
        likeNumbers++;
      }
      needsOrder =
          needsOrder
              || (cell instanceof String text && isTemporal() && DateSpellings.needsOrder(text));
    }
  }

  /** Describes the property. It is required if it had a value in each of the {@code places}. */
  OdcsMapping describe(OdcsMapping named, long places) {
    OdcsMapping typed = typed(named);
    return values > 0 && values == places ? typed.with("required", true) : typed;
  }

  /** Gives up the inferred type, so that the values are drafted as strings. */
  void fallBackToString() {
    refuted = true;
  }

  /** Explains why values that look like numbers or dates stay strings, and what to do. */
  Optional<String> whyString() {
    if (isTemporal() && ((needsOrder && refuted) || fitsEitherOrder())) {
      return Optional.of(
          "its dates are ambiguous, since the day or the month may come first. To check them, give it its logicalType, and a format such as dd/MM/yyyy or MM/dd/yyyy.");
    }
    return (guesses.isEmpty() || refuted) && 2 * likeNumbers > values
        ? Optional.of(
            "most of its values look like numbers or dates, but not all can be read so. Look for a row of totals or units, grouped digits, other signs, or a spelling of null to give with --null.")
        : Optional.empty();
  }

  private static boolean isLikeANumber(String text) {
    return LIKE_A_NUMBER.matcher(text.strip()).matches() && !CODE.matcher(text).matches();
  }

  private boolean isTemporal() {
    return !guesses.isEmpty() && guesses.get(0).type().isTemporal();
  }

  private boolean fitsEitherOrder() {
    return Stream.of("d/M/yyyy", "M/d/yyyy")
        .allMatch(
            format ->
                guesses.stream().anyMatch(guess -> guess.format().equals(Optional.of(format))));
  }

  boolean couldBeKey(long rows) {
    return values == rows && objects + arrays == 0;
  }

  private OdcsMapping typed(OdcsMapping named) {
    if (values == 0 || (objects + arrays > 0 && objects != values && arrays != values)) {
      return named;
    }
    if (arrays > 0) {
      OdcsMapping array = named.with("logicalType", "array");
      return items == null || items.values == 0
          ? array
          : array.with("items", items.typed(OdcsMapping.of("name", "item")));
    }
    if (objects > 0) {
      List<OdcsMapping> properties =
          fields.entrySet().stream()
              .filter(it -> !it.getKey().isBlank())
              .map(it -> it.getValue().describe(OdcsMapping.of("name", it.getKey()), objects))
              .toList();
      OdcsMapping object = named.with("logicalType", "object");
      return properties.isEmpty() || fields.size() > MAX_PROPERTIES
          ? object
          : object.with("properties", properties);
    }
    if (guesses.isEmpty() || refuted || fitsEitherOrder()) {
      return named.with("logicalType", "string");
    }
    TypeGuess best =
        guesses.stream()
            .filter(guess -> guess.format().isPresent())
            .findFirst()
            .orElse(guesses.get(0));
    OdcsMapping typed = named.with("logicalType", best.type().word());
    return best.format()
        .map(format -> typed.within("logicalTypeOptions", "format", format))
        .orElse(typed);
  }

  private boolean fits(TypeGuess guess, Object cell) {
    LogicalType type = guess.type();
    if (cell instanceof String text && !type.isTemporal()) {
      if (!allText || CODE.matcher(text).matches()) {
        return false;
      }
      if (DecimalCommas.hasOne(text)) {
        return type == LogicalType.NUMBER;
      }
    }
    boolean respelled = allText && type.isTemporal() && guess.format().isEmpty();
    Object spelled =
        respelled && cell instanceof String text ? DateSpellings.toIsoInAnyOrder(text) : cell;
    ParsedValue value = guess.reader().read(spelled);
    return type == LogicalType.INTEGER
        ? value instanceof ParsedValue.ExactValue exact
            && exact.number().scale() <= 0
            && !(cell instanceof Double || cell instanceof Float)
        : value != ParsedValue.SpecialValue.MALFORMED
            && value != ParsedValue.SpecialValue.OVERSIZED;
  }
}
