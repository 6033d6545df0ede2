package dev.penstock.runtime;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import javax.sql.DataSource;

/**
 * One declared output of a run. A job either stages it, in a directory or a table, or reports it.
 * Safe to use from any thread. Staging inside an effect is refused, since a later attempt would
 * skip it.
 */
public interface RunOutput {
  /** The partitions that this run must write, oldest first; empty if the asset has none. */
  List<Partition> partitions();

  /**
   * An empty folder that only this attempt writes to. Close every file before the job returns.
   * Where the run covers several partitions, each one's files go in a subfolder named {@code
   * key=value}, which {@link #directory(Partition)} makes.
   */
  Path directory();

  /**
   * The folder for one of {@link #partitions()}.
   *
   * @throws PipelineException if the run does not cover the partition
   */
  Path directory(Partition partition);

  /**
   * The quoted name of an empty table that only this attempt writes to, with the columns of the
   * output's own; for Iceberg, that of a branch. Commit every write before the job returns.
   *
   * @throws PipelineException if the output is no table
   */
  String table();

  /**
   * The quoted name of an empty table for the keys of rows that a merge is to delete. Its columns
   * are the output's {@code keys} in their order, and then its {@code version_column} if it has
   * one.
   *
   * @throws PipelineException if the output is no JDBC table with {@code mode: merge}
   */
  default String deletionsTable() {
    throw PipelineException.invalid(
        "Cannot stage deletions: this output is not one that Penstock handed out.");
  }

  /**
   * The database that holds {@link #table()}.
   *
   * @throws PipelineException if the output is no JDBC table
   */
  DataSource dataSource();

  /**
   * Records that the job wrote this output by itself. Readers could see it at once, so it is
   * recorded as unfenced and ungated when the job returns.
   *
   * @param location where it is: a path, a URI or a table name
   * @throws PipelineException if the output must pass a gate, or covers several partitions
   */
  void report(String location, long recordCount);

  /** As {@link #report(String, long)}, for one of {@link #partitions()}. */
  void report(Partition partition, String location, long recordCount);

  /**
   * Hands the gate a result that was computed elsewhere, for each partition. It counts as a
   * contract's does, with or without a contract. Its message is stored, unless the pipeline or a
   * property of the contract is classified.
   *
   * @throws PipelineException past 10,000 results
   */
  void emit(CheckResult result);

  /** As {@link #emit(CheckResult)}, for one of {@link #partitions()}. */
  void emit(Partition partition, CheckResult result);

  /** States the figure that the contract's {@code controlTotal} rule of this name must find. */
  void controlTotal(String name, BigDecimal total);
}
