package dev.penstock.spark.internal.quality.redaction;

import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.failure.CauseChain;
import dev.penstock.runtime.internal.text.SafeText;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.TaskKilledException;
import org.apache.spark.shuffle.FetchFailedException;

/**
 * Classifies Spark's failures, and describes them without Spark's text, which often quotes cells.
 */
public final class SparkFailures {

  private static final Pattern LOST =
      Pattern.compile(
          "ExecutorLostFailure|FetchFailed|TaskResultLost|SparkContext (was|has been) shut ?down|stopped SparkContext|Master removed our application");
  private static final Pattern DAMAGED =
      Pattern.compile(
          "(?i)not a Parquet file|can ?not read class org.apache.parquet|checksum error|could not decompress|FAILED_TO_UNCOMPRESS");
  private static final Pattern REDACTED = Pattern.compile(RedactionRule.FAILURE, Pattern.LITERAL);
  private static final Pattern ERROR_CLASS = Pattern.compile("^\\[([A-Z_.]{3,80})]");

  /** Work in Spark, which throws checked exceptions that it does not declare. */
  public interface SparkWork<T> {
    T run() throws Exception;
  }

  /** Stands in for a task's failure. Its message is only the kind of that failure. */
  private static final class CellFreeException extends RuntimeException {
    CellFreeException(String kind) {
      super(kind);
    }
  }

  private SparkFailures() {}

  /**
   * Runs work in Spark, and turns its failures into ones that hold no cell.
   *
   * @throws JobFailure if a later try may work, or Spark ran out of memory
   * @throws UnreadableDataException for any other failure
   */
  public static <T> T guard(SparkWork<T> work)
      throws UnreadableDataException, InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    try {
      return work.run();
    } catch (UnreadableDataException | InterruptedException | JobFailure e) {
      throw e;
    } catch (PipelineException e) {
      throw new UnreadableDataException(clause(e));
    } catch (Exception e) {
      List<Throwable> causes = CauseChain.of(e);
      if (Thread.interrupted()
          || causes.stream().anyMatch(InterruptedException.class::isInstance)) {
        throw new InterruptedException();
      }
      throwUnlessAboutData(causes);
      if (says(causes, REDACTED)) {
        throw new UnreadableDataException(RedactionRule.FAILURE);
      }
      throw new UnreadableDataException(
          "Spark reports " + kind(causes) + ", whose text is withheld as it may quote a cell");
    }
  }

  /**
   * Within a task, throws a failure that has only the kind of this one. It returns if Spark and
   * {@link #guard} must see the failure as it is: a lost shuffle, a task that was killed, a lack of
   * memory, a file out of reach, or what is redacted already.
   */
  static void throwRedacted(Exception failure) {
    List<Throwable> causes = CauseChain.of(failure);
    if (!says(causes, REDACTED) && causes.stream().noneMatch(SparkFailures::isAboutTheTask)) {
      throw new CellFreeException(kind(causes));
    }
  }

  /** The first line of a message that is known to hold no cell. */
  public static String clause(Exception e) {
    return SafeText.line(
            SafeText.shorten(
                String.valueOf(e.getMessage()).strip().lines().findFirst().orElse(""), 300))
        .replaceFirst("[.!;]$", "");
  }

  private static void throwUnlessAboutData(List<Throwable> causes) {
    if (causes.stream().anyMatch(OutOfMemoryError.class::isInstance)) {
      throw new JobFailure(
          FailureClass.RESOURCE_EXHAUSTED,
          "Cannot check the data: Spark ran out of memory. Give its executors more.");
    }
    if (says(causes, LOST)
        || (causes.stream().anyMatch(SparkFailures::isOutOfReach) && !says(causes, DAMAGED))) {
      throw new JobFailure(
          FailureClass.TRANSIENT,
          "Cannot check the data for now: Spark lost an executor or cannot reach the files ("
              + kind(causes)
              + "). Try again.");
    }
  }

  private static boolean isAboutTheTask(Throwable cause) {
    return cause instanceof FetchFailedException
        || cause instanceof TaskKilledException
        || cause instanceof InterruptedException
        || cause instanceof OutOfMemoryError
        || isOutOfReach(cause);
  }

  private static boolean isOutOfReach(Throwable cause) {
    return cause instanceof IOException && !cause.getClass().getName().contains(".jackson.");
  }

  private static boolean says(List<Throwable> causes, Pattern words) {
    return causes.stream()
        .anyMatch(cause -> words.matcher(String.valueOf(cause.getMessage())).find());
  }

  private static String kind(List<Throwable> causes) {
    Throwable root = causes.get(causes.size() - 1);
    if (root instanceof CellFreeException) {
      return String.valueOf(root.getMessage());
    }
    return causes.stream()
        .flatMap(cause -> ERROR_CLASS.matcher(String.valueOf(cause.getMessage())).results())
        .map(found -> found.group(1))
        .reduce((outer, inner) -> inner)
        .orElse(root.getClass().getSimpleName());
  }
}
