package dev.penstock.quality;

import java.nio.file.Path;
import java.util.List;

/** A way in which rows can reach a check. */
interface RowCarrier {
  QualityReport check(Checker checker, List<SampleRow> rows, Path folder) throws Exception;

  /** The rows as the target of a relationship. */
  Data data(List<SampleRow> rows, Path folder) throws Exception;

  boolean numbersRows();
}
