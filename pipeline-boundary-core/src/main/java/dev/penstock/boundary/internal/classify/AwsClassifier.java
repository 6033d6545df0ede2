package dev.penstock.boundary.internal.classify;

import static dev.penstock.runtime.FailureClass.AUTH;
import static dev.penstock.runtime.FailureClass.CANCELLED;
import static dev.penstock.runtime.FailureClass.CONFIG_OR_BUG;
import static dev.penstock.runtime.FailureClass.CONFLICT;
import static dev.penstock.runtime.FailureClass.THROTTLED;
import static dev.penstock.runtime.FailureClass.TRANSIENT;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.failure.BuiltInClassifier;
import dev.penstock.runtime.internal.failure.ForeignExceptions;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Classifies the exceptions of the AWS SDK 2. The SDK retries by itself, so its last error may hide
 * a try that landed.
 */
public final class AwsClassifier implements BuiltInClassifier {
  private static final String PACKAGE = "software.amazon.awssdk.core.exception.";

  @Override
  public Optional<FailureClass> classify(Throwable thrown, Circumstances circumstances) {
    if (ForeignExceptions.is(thrown, PACKAGE + "SdkServiceException")) {
      return ofAnswer(thrown, circumstances)
          .map(
              found ->
                  found == CONFLICT && wasRepeated(thrown)
                      ? circumstances.unlessCommitting(found)
                      : found);
    }
    if (ForeignExceptions.is(thrown, PACKAGE + "AbortedException")) {
      return Optional.of(circumstances.unlessCommitting(CANCELLED));
    }
    boolean noAnswer =
        ForeignExceptions.is(thrown, PACKAGE + "ApiCallAttemptTimeoutException")
            || ForeignExceptions.is(thrown, PACKAGE + "ApiCallTimeoutException")
            || (ForeignExceptions.is(thrown, PACKAGE + "SdkClientException")
                && thrown.getCause() instanceof IOException);
    return noAnswer ? Optional.of(circumstances.lostContact()) : Optional.empty();
  }

  private static Optional<FailureClass> ofAnswer(Throwable thrown, Circumstances circumstances) {
    return ForeignExceptions.text(thrown, "awsErrorDetails", "errorCode")
        .map(AwsClassifier::ofCode)
        .or(
            () ->
                ForeignExceptions.text(thrown, "statusCode")
                    .map(Integer::parseInt)
                    .filter(status -> status >= 300)
                    .map(status -> HttpClassifier.ofStatus(status, false, circumstances)));
  }

  private static @Nullable FailureClass ofCode(String code) {
    return switch (code) {
      case "SlowDown",
          "Throttling",
          "ThrottlingException",
          "RequestLimitExceeded",
          "RequestThrottled",
          "TooManyRequestsException",
          "ProvisionedThroughputExceededException" ->
          THROTTLED;
      case "AccessDeniedException",
          "ExpiredToken",
          "ExpiredTokenException",
          "UnrecognizedClientException" ->
          AUTH;
      case "ConditionalCheckFailedException" -> CONFLICT;
      case "ResourceNotFoundException" -> CONFIG_OR_BUG;
      case "RequestTimeout" -> TRANSIENT;
      default -> null;
    };
  }

  private static boolean wasRepeated(Throwable thrown) {
    return ForeignExceptions.text(thrown, "numAttempts").map(Integer::parseInt).orElse(1) > 1;
  }
}
