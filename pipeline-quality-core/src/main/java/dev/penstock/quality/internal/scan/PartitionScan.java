package dev.penstock.quality.internal.scan;

import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.model.PartitionSpan;
import dev.penstock.quality.internal.rows.CellVector;
import dev.penstock.quality.internal.value.IsoTimes;
import dev.penstock.quality.internal.value.LogicalType;
import dev.penstock.quality.internal.value.ParsedValue;
import dev.penstock.quality.internal.value.TimeSpelling;
import dev.penstock.quality.internal.value.ValueReader;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.BitSet;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the rows that lie outside a partition. A null lies in none. */
final class PartitionScan implements ColumnScan {
  private final PartitionSpan span;
  private @Nullable Object lastInside;
  private @Nullable ValueReader inZone;

  PartitionScan(PartitionSpan span) {
    this.span = span;
  }

  @Override
  public void mark(CellVector cells, BitSet marks) {
    for (int i = 0; i < cells.size(); i++) {
      if (!cells.isNull(i) && (cells.raw(i).equals(lastInside) || isInside(cells, i))) {
        lastInside = cells.raw(i);
      } else {
        marks.set(i);
      }
    }
  }

  /** A timestamp with no offset is in the partition's zone, unless the contract names another. */
  private boolean isInside(CellVector cells, int index) {
    DataColumn column = cells.column();
    if (cells.isFinite(index) && column.type() == LogicalType.DATE) {
      return span.contains(LocalDate.ofEpochDay(cells.decimal(index).longValue()));
    }
    if (cells.isFinite(index) && column.type() == LogicalType.TIMESTAMP) {
      TimeSpelling own = column.spelling();
      ParsedValue time =
          own.zone().isPresent() || !isLocal(cells.raw(index))
              ? new ParsedValue.ExactValue(cells.decimal(index))
              : reader(own).read(cells.raw(index));
      return time instanceof ParsedValue.ExactValue exact
          && span.interval().contains(IsoTimes.instant(exact.number()));
    }
    return span.contains(cells.text(index));
  }

  private static boolean isLocal(Object cell) {
    return cell instanceof String || cell instanceof LocalDateTime;
  }

  private ValueReader reader(TimeSpelling own) {
    if (inZone == null) {
      inZone =
          new ValueReader(
              LogicalType.TIMESTAMP,
              new TimeSpelling(own.format(), own.zoned(), Optional.of(span.zone())));
    }
    return inZone;
  }
}
