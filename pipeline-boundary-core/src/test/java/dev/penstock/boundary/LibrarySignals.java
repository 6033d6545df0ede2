package dev.penstock.boundary;

import static dev.penstock.boundary.Signals.ANY;
import static dev.penstock.boundary.Signals.COMMIT;
import static dev.penstock.boundary.Signals.CONNECT;
import static dev.penstock.boundary.Signals.EXECUTE;
import static dev.penstock.runtime.FailureClass.AUTH;
import static dev.penstock.runtime.FailureClass.BAD_DATA;
import static dev.penstock.runtime.FailureClass.CANCELLED;
import static dev.penstock.runtime.FailureClass.CONFIG_OR_BUG;
import static dev.penstock.runtime.FailureClass.CONFLICT;
import static dev.penstock.runtime.FailureClass.OUTCOME_UNKNOWN;
import static dev.penstock.runtime.FailureClass.RESOURCE_EXHAUSTED;
import static dev.penstock.runtime.FailureClass.THROTTLED;
import static dev.penstock.runtime.FailureClass.TRANSIENT;
import static dev.penstock.runtime.FailureClass.UNCLASSIFIED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.FailureClassifier.Phase;
import java.net.ConnectException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.kafka.clients.producer.BufferExhaustedException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.NotEnoughReplicasAfterAppendException;
import org.apache.kafka.common.errors.NotEnoughReplicasException;
import org.apache.kafka.common.errors.NotLeaderOrFollowerException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RecordDeserializationException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.spark.QueryContext;
import org.apache.spark.SparkException;
import scala.Option;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.ApiCallAttemptTimeoutException;
import software.amazon.awssdk.core.exception.SdkClientException;

/** The exceptions of Kafka, Spark, Iceberg and the AWS SDK, made from their own classes. */
final class LibrarySignals {
  private LibrarySignals() {}

  static void addTo(Signals table) {
    kafka(table.from("kafka"));
    spark(table.from("spark"));
    table
        .from("iceberg")
        .thrown(
            "CommitStateUnknownException", COMMIT, OUTCOME_UNKNOWN, LibrarySignals::unknownCommit)
        .thrown("CommitFailedException", COMMIT, CONFLICT, () -> new CommitFailedException("lost"))
        .thrown("ValidationException", COMMIT, CONFLICT, () -> new ValidationException("changed"))
        .thrown(
            "ValidationException", EXECUTE, CONFIG_OR_BUG, () -> new ValidationException("misuse"));
    table
        .from("aws")
        .thrown("SlowDown", ANY, THROTTLED, () -> aws(503, "SlowDown", 4))
        .thrown("ThrottlingException", ANY, THROTTLED, () -> aws(400, "ThrottlingException", 4))
        .thrown("RequestLimitExceeded", ANY, THROTTLED, () -> aws(503, "RequestLimitExceeded", 4))
        .thrown(
            "IOException",
            COMMIT,
            OUTCOME_UNKNOWN,
            () -> SdkClientException.create("", new ConnectException()))
        .thrown(
            "attempt timeout",
            COMMIT,
            OUTCOME_UNKNOWN,
            () -> ApiCallAttemptTimeoutException.create(5))
        .thrown("5xx", COMMIT, OUTCOME_UNKNOWN, () -> aws(500, "InternalError", 4))
        .thrown("5xx", EXECUTE, TRANSIENT, () -> aws(500, "InternalError", 4))
        .thrown("a conflict at once", COMMIT, CONFLICT, () -> aws(412, "PreconditionFailed", 1))
        .thrown(
            "a conflict on a repeat",
            COMMIT,
            OUTCOME_UNKNOWN,
            () -> aws(412, "PreconditionFailed", 2));
  }

  private static void kafka(Signals table) {
    table
        .thrown("metadata", CONNECT, TRANSIENT, LibrarySignals::noMetadata)
        .thrown("metadata", COMMIT, TRANSIENT, LibrarySignals::noMetadata)
        .thrown(
            "on send",
            COMMIT,
            OUTCOME_UNKNOWN,
            () -> new ExecutionException(new TimeoutException("Expiring 1 record(s)")))
        .thrown(
            "TimeoutException from commitTransaction",
            COMMIT,
            OUTCOME_UNKNOWN,
            () -> new TimeoutException("awaiting EndTxn"))
        .thrown(
            "InterruptException",
            COMMIT,
            OUTCOME_UNKNOWN,
            () -> {
              Exception thrown = new InterruptException("commit");
              assertThat(Thread.interrupted()).isTrue();
              return thrown;
            })
        .thrown("NotEnoughReplicasException", ANY, TRANSIENT, NotEnoughReplicasException::new)
        .thrown(
            "AfterAppend",
            COMMIT,
            OUTCOME_UNKNOWN,
            () -> new NotEnoughReplicasAfterAppendException(""))
        .thrown("NotLeaderOrFollower", EXECUTE, TRANSIENT, NotLeaderOrFollowerException::new)
        .thrown("BufferExhausted", ANY, THROTTLED, () -> new BufferExhaustedException(""))
        .thrown("ProducerFenced", ANY, CONFLICT, () -> new ProducerFencedException(""))
        .thrown("InvalidProducerEpoch", ANY, CONFLICT, () -> new InvalidProducerEpochException(""))
        .thrown("FencedInstanceId", ANY, CONFLICT, () -> new FencedInstanceIdException(""))
        .thrown(
            "CommitFailed",
            COMMIT,
            CONFLICT,
            org.apache.kafka.clients.consumer.CommitFailedException::new)
        .thrown("RecordTooLarge", ANY, BAD_DATA, RecordTooLargeException::new)
        .thrown(
            "RecordDeserialization",
            ANY,
            BAD_DATA,
            () ->
                new RecordDeserializationException(
                    null, null, 0, 0, null, null, null, null, "", null))
        .thrown("Authentication", ANY, AUTH, () -> new AuthenticationException(""))
        .thrown("Authorization", ANY, AUTH, () -> new TopicAuthorizationException(""))
        .thrown("Wakeup", EXECUTE, CANCELLED, WakeupException::new);
  }

  private static void spark(Signals table) {
    for (String wrapper :
        List.of("TASK_WRITE_FAILED", "FAILED_READ_FILE", "FAILED_EXECUTE_UDF", "STREAM_FAILED")) {
      table.thrown(
          wrapper, EXECUTE, UNCLASSIFIED, () -> spark(wrapper, "", new IllegalStateException()));
    }
    condition(table, "CAST_INVALID_INPUT", EXECUTE, BAD_DATA);
    condition(table, "MALFORMED_RECORD_IN_PARSING", EXECUTE, BAD_DATA);
    condition(table, "NOT_NULL_ASSERT_VIOLATION", EXECUTE, BAD_DATA);
    condition(table, "TABLE_OR_VIEW_NOT_FOUND", EXECUTE, CONFIG_OR_BUG);
    condition(table, "PATH_NOT_FOUND", EXECUTE, CONFIG_OR_BUG);
    condition(table, "UNABLE_TO_ACQUIRE_MEMORY", EXECUTE, RESOURCE_EXHAUSTED);
    condition(table, "SPARK_JOB_CANCELLED", EXECUTE, CANCELLED);
    condition(table, "CONCURRENT_STREAM_LOG_UPDATE", COMMIT, CONFLICT);
    table
        .thrown(
            "23505",
            EXECUTE,
            BAD_DATA,
            () -> new SparkException("Job aborted", new SQLException("", "23505")))
        .thrown(
            "CommitStateUnknownException",
            COMMIT,
            OUTCOME_UNKNOWN,
            () -> spark("CAST_INVALID_INPUT", "", unknownCommit()));
  }

  /** Spark looks the condition's SQLSTATE up in its own catalogue. */
  static Exception spark(String condition, String message, Throwable cause) {
    return new SparkException(
        message,
        cause,
        Option.apply(condition),
        SparkException.constructMessageParams(Map.of()),
        new QueryContext[0]);
  }

  private static void condition(
      Signals table, String condition, List<Phase> phases, FailureClass expected) {
    table.thrown(condition, phases, expected, () -> spark(condition, "", null));
  }

  private static Exception noMetadata() {
    return new TimeoutException("Topic orders not present in metadata after 60000 ms.");
  }

  private static Exception unknownCommit() {
    return new CommitStateUnknownException(new ConnectException("refused"));
  }

  private static Exception aws(int status, String code, int attempts) {
    return AwsServiceException.builder()
        .awsErrorDetails(AwsErrorDetails.builder().errorCode(code).build())
        .statusCode(status)
        .numAttempts(attempts)
        .build();
  }
}
