package dev.penstock.quality.internal.draft;

import dev.penstock.quality.internal.csv.DateSpellings;
import dev.penstock.quality.internal.csv.DecimalCommas;
import dev.penstock.quality.internal.model.LogicalType;
import dev.penstock.quality.internal.model.Spelling;
import dev.penstock.quality.internal.odcs.Document;
import dev.penstock.quality.internal.value.Value;
import dev.penstock.quality.internal.value.ValueReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the values at one place in the rows have had in common so far. */
final class Profile {
  /** An object with more is taken for a map, whose keys are data. */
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

  private record Guess(LogicalType type, Optional<String> format, ValueReader reader) {
    static Guess of(LogicalType type, Optional<String> format) {
      return new Guess(
          type,
          format,
          new ValueReader(type, new Spelling(format, Optional.empty(), Optional.empty())));
    }
  }

  private final List<Guess> guesses = new ArrayList<>();
  private final Map<String, Profile> fields = new LinkedHashMap<>();
  private final boolean allText;
  private final int depth;
  private @Nullable Profile items;
  private long values;
  private long objects;
  private long arrays;
  private long likeNumbers;
  private boolean needsOrder;
  private boolean refuted;

  /** Unless the format is {@code allText}, a string that spells a number is still a string. */
  Profile(boolean allText, int depth) {
    this.allText = allText;
    this.depth = depth;
    Stream.of(
            LogicalType.BOOLEAN,
            LogicalType.INTEGER,
            LogicalType.NUMBER,
            LogicalType.DATE,
            LogicalType.TIMESTAMP,
            LogicalType.TIME)
        .forEach(type -> guesses.add(Guess.of(type, Optional.empty())));
    // CSV needs a format only where a later file might not show which of day and month is first.
    DAYS.stream()
        .filter(format -> !allText || format.matches(".*/yyyy"))
        .forEach(format -> guesses.add(Guess.of(LogicalType.DATE, Optional.of(format))));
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
                  .computeIfAbsent(String.valueOf(key), unused -> new Profile(false, depth + 1))
                  .add(value);
            }
          });
    } else if (cell instanceof List<?> list) {
      arrays++;
      if (items == null && depth < MAX_DEPTH) {
        items = new Profile(false, depth + 1);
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

  /** The property, which is required if it had a value in each of so many {@code places}. */
  Document describe(Document named, long places) {
    Document typed = typed(named);
    return values > 0 && values == places ? typed.with("required", true) : typed;
  }

  /** Stops taking the values for anything but strings. */
  void forget() {
    refuted = true;
  }

  /** Why the values stay strings, where a reader would expect another type, and what to do. */
  Optional<String> doubt() {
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

  private Document typed(Document named) {
    if (values == 0 || (objects + arrays > 0 && objects != values && arrays != values)) {
      return named;
    }
    if (arrays > 0) {
      Document array = named.with("logicalType", "array");
      return items == null || items.values == 0
          ? array
          : array.with("items", items.typed(Document.of("name", "item")));
    }
    if (objects > 0) {
      List<Document> properties =
          fields.entrySet().stream()
              .filter(field -> !field.getKey().isBlank())
              .map(field -> field.getValue().describe(Document.of("name", field.getKey()), objects))
              .toList();
      Document object = named.with("logicalType", "object");
      return properties.isEmpty() || fields.size() > MAX_PROPERTIES
          ? object
          : object.with("properties", properties);
    }
    if (guesses.isEmpty() || refuted || fitsEitherOrder()) {
      return named.with("logicalType", "string");
    }
    Guess best =
        guesses.stream()
            .filter(guess -> guess.format().isPresent())
            .findFirst()
            .orElse(guesses.get(0));
    Document typed = named.with("logicalType", best.type().word());
    return best.format()
        .map(format -> typed.within("logicalTypeOptions", "format", format))
        .orElse(typed);
  }

  private boolean fits(Guess guess, Object cell) {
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
    Value value =
        guess
            .reader()
            .read(
                respelled && cell instanceof String text
                    ? DateSpellings.toIsoInAnyOrder(text)
                    : cell);
    return type == LogicalType.INTEGER
        ? value instanceof Value.Exact exact
            && exact.number().scale() <= 0
            && !(cell instanceof Double || cell instanceof Float)
        : value != Value.Special.MALFORMED && value != Value.Special.OVERSIZED;
  }
}
