package dev.penstock.quality.internal.csv;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.penstock.quality.internal.value.TextLimits;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses CSV records within size limits. Its failures never quote the text, as FastCSV's may. */
final class CsvLineReader {
  private static final String LONG_FIELD =
      "has a field past the limit of "
          + TextLimits.FIELD
          + " characters, or a quote that is never closed";

  private final FieldCollector collector;
  private final Iterator<CsvLine> lines;

  /** The caller closes {@code text}. */
  CsvLineReader(Reader text, char separator, int maxColumns) {
    collector = new FieldCollector(maxColumns);
    lines =
        CsvReader.builder()
            .fieldSeparator(separator)
            .skipEmptyLines(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .allowUnclosedQuote(false)
            .trimWhitespacesAroundQuotes(true)
            // A field of nothing but quotes takes twice its length.
            .maxBufferSize(3 * TextLimits.FIELD)
            .build(collector, text)
            .iterator();
  }

  /** The next record, or null at the end. */
  @Nullable CsvLine next() throws IOException, InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    try {
      return lines.hasNext() ? lines.next() : null;
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    } catch (CsvParseException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw new IOException("line " + collector.number + " " + explain(e));
    }
  }

  private String explain(CsvParseException e) {
    if (collector.refusal != null) {
      return collector.refusal;
    }
    String message = String.valueOf(e.getMessage());
    if (message.startsWith("The maximum buffer size")) {
      return LONG_FIELD;
    }
    return message.startsWith("Unclosed")
        ? "opens a quote that is never closed"
        : "has text after a closing quote; write a quote inside quotes as two quotes";
  }

  /** Collects a record's fields. FastCSV's handlers do not tell an empty field from {@code ""}. */
  private static final class FieldCollector extends CsvCallbackHandler<CsvLine> {
    private final int maxColumns;
    private List<@Nullable String> fields = new ArrayList<>();
    private long number;
    private int size;
    private BitSet quotedFields = new BitSet();
    private @Nullable String refusal;

    FieldCollector(int maxColumns) {
      this.maxColumns = maxColumns;
    }

    @Override
    protected void beginRecord(long startingLineNumber) {
      number = startingLineNumber;
      fields = new ArrayList<>(fields.size());
      size = 0;
      quotedFields = new BitSet();
    }

    @Override
    protected void addField(char[] buffer, int offset, int length, boolean quoted) {
      size += length;
      if (quoted) {
        quotedFields.set(fields.size());
      }
      if (length > TextLimits.FIELD) {
        throw refuse(LONG_FIELD);
      }
      if (size > TextLimits.ROW) {
        throw refuse("is past the limit of " + TextLimits.ROW + " characters in a row");
      }
      if (fields.size() == maxColumns) {
        throw refuse("is past the limit of " + maxColumns + " columns");
      }
      String field = length == 0 && !quoted ? null : new String(buffer, offset, length);
      if (field != null && field.indexOf('\0') >= 0) {
        throw refuse(
            "holds a zero byte, so the file is binary or damaged; if it is UTF-16 with no byte order mark, set encoding or --encoding to UTF-16LE or UTF-16BE");
      }
      fields.add(field);
    }

    private CsvParseException refuse(String reason) {
      refusal = reason;
      return new CsvParseException(reason);
    }

    @Override
    protected void setEmpty() {
      fields.add(null);
    }

    @Override
    protected void setComment(char[] buffer, int offset, int length) {
      throw new IllegalStateException("Comments are turned off.");
    }

    @Override
    protected RecordType getRecordType() {
      return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
      return fields.size();
    }

    @Override
    protected CsvLine buildRecord() {
      return new CsvLine(number, fields, quotedFields, size);
    }
  }
}
