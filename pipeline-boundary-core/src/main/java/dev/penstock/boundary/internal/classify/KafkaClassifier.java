package dev.penstock.boundary.internal.classify;

import static dev.penstock.runtime.FailureClass.AUTH;
import static dev.penstock.runtime.FailureClass.BAD_DATA;
import static dev.penstock.runtime.FailureClass.CANCELLED;
import static dev.penstock.runtime.FailureClass.CONFIG_OR_BUG;
import static dev.penstock.runtime.FailureClass.CONFLICT;
import static dev.penstock.runtime.FailureClass.OUTCOME_UNKNOWN;
import static dev.penstock.runtime.FailureClass.THROTTLED;
import static dev.penstock.runtime.FailureClass.TRANSIENT;
import static java.util.Map.entry;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.failure.BuiltInClassifier;
import dev.penstock.runtime.internal.failure.ForeignExceptions;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Classifies a Kafka exception by the nearest type that is listed here, since Kafka's supertypes
 * call some failures retriable that are not safe to retry.
 */
public final class KafkaClassifier implements BuiltInClassifier {
  private static final String ERRORS = "org.apache.kafka.common.errors.";
  private static final String CLIENTS = "org.apache.kafka.clients.";
  private static final Map<String, FailureClass> BY_TYPE =
      Map.ofEntries(
          entry(ERRORS + "NotEnoughReplicasException", TRANSIENT),
          entry(ERRORS + "NotEnoughReplicasAfterAppendException", OUTCOME_UNKNOWN),
          entry(CLIENTS + "producer.BufferExhaustedException", THROTTLED),
          entry(ERRORS + "ThrottlingQuotaExceededException", THROTTLED),
          entry(ERRORS + "ProducerFencedException", CONFLICT),
          entry(ERRORS + "InvalidProducerEpochException", CONFLICT),
          entry(ERRORS + "FencedInstanceIdException", CONFLICT),
          entry(CLIENTS + "consumer.CommitFailedException", CONFLICT),
          entry(ERRORS + "RecordTooLargeException", BAD_DATA),
          entry(ERRORS + "SerializationException", BAD_DATA),
          entry(ERRORS + "AuthenticationException", AUTH),
          entry(ERRORS + "AuthorizationException", AUTH),
          entry(ERRORS + "InvalidConfigurationException", CONFIG_OR_BUG),
          entry(ERRORS + "InvalidTopicException", CONFIG_OR_BUG),
          entry("org.apache.kafka.common.config.ConfigException", CONFIG_OR_BUG));

  @Override
  public Optional<FailureClass> classify(Throwable thrown, Circumstances circumstances) {
    return ForeignExceptions.lookUp(thrown, BY_TYPE)
        .or(() -> Optional.ofNullable(byPhase(thrown, circumstances)));
  }

  private static @Nullable FailureClass byPhase(Throwable thrown, Circumstances circumstances) {
    if (ForeignExceptions.is(thrown, ERRORS + "InterruptException")
        || ForeignExceptions.is(thrown, ERRORS + "WakeupException")) {
      return circumstances.unlessCommitting(CANCELLED);
    }
    if (!ForeignExceptions.is(thrown, ERRORS + "RetriableException")) {
      return null;
    }
    boolean neverQueued = String.valueOf(thrown.getMessage()).contains("not present in metadata");
    return neverQueued ? TRANSIENT : circumstances.lostContact();
  }
}
