package dev.penstock.quality.internal.files;

import dev.penstock.internal.shaded.jackson.core.JsonParser;
import dev.penstock.internal.shaded.jackson.core.JsonProcessingException;
import dev.penstock.internal.shaded.jackson.core.JsonToken;
import dev.penstock.internal.shaded.jackson.core.exc.StreamConstraintsException;
import dev.penstock.internal.shaded.jackson.core.io.JsonEOFException;
import dev.penstock.quality.internal.rows.CellVector;
import dev.penstock.quality.internal.rows.KeyedFields;
import dev.penstock.quality.internal.rows.RowBatch;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.value.ExactNumbers;
import dev.penstock.quality.internal.value.JsonValues;
import dev.penstock.quality.internal.value.NullSpellings;
import dev.penstock.quality.internal.value.TextLimits;
import java.io.IOException;
import java.io.Reader;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Streams JSON objects, which follow one another or are the items of one array. */
final class JsonLines {
  private final JsonParser parser;
  private boolean started;
  private boolean inArray;
  private long line = 1;
  private long length;

  /** The caller closes {@code text}. */
  JsonLines(Reader text) throws IOException {
    parser = JsonValues.parser(text);
  }

  void read(String name, NullSpellings nulls, RowBatch batch)
      throws IOException, UnreadableDataException, InterruptedException {
    KeyedFields keys = new KeyedFields(batch.names(), false);
    List<CellVector> cells = batch.top();
    List<@Nullable String> fallbacks = batch.fallbacks();
    for (Map<?, ?> row = next(); row != null; row = next()) {
      for (int i = 0; i < cells.size(); i++) {
        Object cell = keys.getOrDefault(row, i, fallbacks.get(i));
        cells.get(i).add(cell instanceof String text && nulls.matches(text) ? null : cell);
      }
      batch.describeRow(length, false);
      batch.endRow();
    }
    batch.endPart(keys.gaps(name));
  }

  /** The keys of all rows, in the order in which they first appear. */
  List<String> names() throws IOException {
    Set<String> names = new LinkedHashSet<>();
    for (Map<?, ?> row = next(); row != null; row = next()) {
      row.keySet().forEach(key -> names.add(key.toString()));
      if (names.size() > TextLimits.COLUMNS) {
        throw new IOException(
            "line " + line + " is past the limit of " + TextLimits.COLUMNS + " columns");
      }
    }
    return List.copyOf(names);
  }

  private @Nullable Map<?, ?> next() throws IOException {
    try {
      JsonToken token = parser.nextToken();
      if (!started && token == JsonToken.START_ARRAY) {
        inArray = true;
        token = parser.nextToken();
      }
      started = true;
      if (inArray && token == JsonToken.END_ARRAY) {
        inArray = false;
        token = parser.nextToken();
      }
      if (token == null) {
        return null;
      }
      line = parser.currentTokenLocation().getLineNr();
      long start = parser.currentTokenLocation().getCharOffset();
      if (token != JsonToken.START_OBJECT) {
        throw new IOException(
            "line " + line + " is not a JSON object; write each row as {\"name\": value}");
      }
      Map<?, ?> row = (Map<?, ?>) JsonValues.read(parser);
      length = parser.currentLocation().getCharOffset() - start;
      return row;
    } catch (JsonValues.RefusedException e) {
      throw new IOException("line " + line + " " + e.getMessage());
    } catch (JsonProcessingException e) {
      throw new IOException(explain(e));
    }
  }

  /** Describes a syntax error without the parser's own message, which quotes the text. */
  private String explain(JsonProcessingException e) {
    String message = String.valueOf(e.getOriginalMessage());
    long at = parser.currentLocation().getLineNr();
    if (e instanceof StreamConstraintsException) {
      return "line "
          + at
          + (message.startsWith("Number")
              ? " has a number past the limit of " + ExactNumbers.LIMITS
              : message.startsWith("Name")
                  ? " has a key past the limit of 50000 characters"
                  : " has a field past the limit of " + TextLimits.FIELD + " characters");
    }
    if (e instanceof JsonEOFException || message.contains("end-of-input")) {
      return "line "
          + line
          + " starts a row or an array that never ends, as if the file were cut off";
    }
    boolean inRow = parser.getParsingContext().getNestingDepth() > (inArray ? 1 : 0);
    String cause =
        message.contains("code 65279")
            ? "it has a byte order mark, as if files were joined"
            : message.contains("code 39)")
                ? "it has single quotes where JSON needs double ones"
                : message.contains("CTRL-CHAR")
                    ? "a string is not closed, or holds a raw control character"
                    : message.contains("code 44)") && !inRow
                        ? "a comma follows a row; remove it"
                        : "look near column " + parser.currentLocation().getColumnNr();
    String open = inRow && at != line ? ", or the row from line " + line + " is not closed" : "";
    return "line " + at + " is not valid JSON" + open + ": " + cause;
  }
}
