package dev.penstock.runtime.internal.failure;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.spi.FailureClassifier;
import dev.penstock.runtime.spi.FailureClassifier.Circumstances;
import dev.penstock.runtime.spi.FailureClassifier.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Classifies and describes an exception together with its causes. Thread-safe. */
public final class FailureAnalysis {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);

  private FailureAnalysis() {}

  /**
   * Classifies an exception. An unknown outcome anywhere in the chain wins; otherwise the outermost
   * recognised exception decides. The causes of a {@link JobFailure} are ignored.
   *
   * @return empty if nothing is recognised, which at a commit is no proof that it failed
   */
  public static Optional<FailureClass> classify(
      Throwable thrown, Phase phase, boolean stopRequested) {
    return classify(thrown, Circumstances.of(phase, stopRequested), List.of());
  }

  /** Classifies with extra classifiers, which are asked before those on the classpath. */
  public static Optional<FailureClass> classify(
      Throwable thrown, Circumstances circumstances, List<FailureClassifier> first) {
    List<FailureClassifier> classifiers = new ArrayList<>(first);
    classifiers.addAll(InstalledClassifiers.onClasspath());
    List<FailureClass> found = new ArrayList<>();
    boolean lostContact = false;
    for (Throwable cause : CauseChain.of(thrown)) {
      Optional<FailureClass> stated = stated(cause);
      stated.or(() -> ask(classifiers, cause, circumstances)).ifPresent(found::add);
      if (stated.isPresent()) {
        break;
      }
      lostContact |= showsLostContact(classifiers, cause);
    }
    if (found.contains(FailureClass.OUTCOME_UNKNOWN)) {
      return Optional.of(FailureClass.OUTCOME_UNKNOWN);
    }
    if (found.isEmpty() && lostContact) {
      return Optional.of(circumstances.lostContact());
    }
    return found.stream().findFirst();
  }

  /**
   * What may be logged, stored or thrown of an exception: the message of a {@link JobFailure} or
   * {@link PipelineException} in its chain, or else a clause with no full stop of its own.
   */
  public static String describe(
      Throwable thrown, SecretRedactor redactor, Classification classification) {
    return new FailureDescription(thrown, redactor, classification).summary();
  }

  /** A stand-in with the stacks of an exception and its causes, and messages that are safe. */
  public static Throwable redact(
      Throwable thrown, SecretRedactor redactor, Classification classification) {
    return new FailureDescription(thrown, redactor, classification).copy();
  }

  private static Optional<FailureClass> stated(Throwable cause) {
    if (cause instanceof JobFailure failure) {
      return Optional.of(failure.failureClass());
    }
    if (cause instanceof PipelineException refusal) {
      return Optional.of(
          refusal.exitCode() == ExitCode.RETRYABLE
              ? FailureClass.TRANSIENT
              : FailureClass.CONFIG_OR_BUG);
    }
    return Optional.empty();
  }

  private static Optional<FailureClass> ask(
      List<FailureClassifier> classifiers, Throwable cause, Circumstances circumstances) {
    for (FailureClassifier classifier : classifiers) {
      try {
        Optional<FailureClass> answer = classifier.classify(cause, circumstances);
        if (answer.isPresent()) {
          return answer;
        }
      } catch (RuntimeException | LinkageError e) {
        LOG.warn(
            "Skipping the classifier {}: it threw {}.",
            classifier.getClass().getName(),
            e.getClass().getName());
      }
    }
    return Optional.empty();
  }

  private static boolean showsLostContact(List<FailureClassifier> classifiers, Throwable cause) {
    return classifiers.stream()
        .anyMatch(each -> each instanceof BuiltInClassifier ours && ours.showsLostContact(cause));
  }
}
