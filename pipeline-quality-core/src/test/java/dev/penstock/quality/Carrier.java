package dev.penstock.quality;

import java.nio.file.Path;
import java.util.List;

/** A way in which rows can reach a check. */
interface Carrier {
  QualityReport check(Checker checker, List<Row> rows, Path folder) throws Exception;

  /** The rows as the target of a relationship. */
  Data data(List<Row> rows, Path folder) throws Exception;

  boolean numbersRows();
}
