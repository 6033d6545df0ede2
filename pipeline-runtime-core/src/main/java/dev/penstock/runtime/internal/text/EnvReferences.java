package dev.penstock.runtime.internal.text;

import dev.penstock.runtime.PipelineException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resolves <code>${env:NAME}</code> on a worker, and remembers the values so as to redact them. */
public final class EnvReferences {
  /** Leaves references as they are written. */
  public static final EnvReferences UNRESOLVED = new EnvReferences(null);

  private static final Pattern REFERENCE = Pattern.compile("\\$\\{env:([^}]{0,200})}");

  private final @Nullable Map<String, String> environment;
  private final Set<String> used = ConcurrentHashMap.newKeySet();

  private EnvReferences(@Nullable Map<String, String> environment) {
    this.environment = environment;
  }

  public static EnvReferences from(Map<String, String> environment) {
    return new EnvReferences(environment);
  }

  public static boolean occurIn(String text) {
    return REFERENCE.matcher(text).find();
  }

  /** The variables that the text refers to. */
  public static Stream<String> namesIn(String text) {
    return REFERENCE.matcher(text).results().map(reference -> reference.group(1));
  }

  /** The first parameter that has a reference, and whose value the schedule does not give. */
  public static Optional<String> firstBeyond(
      Map<String, String> parameters, Map<String, String> scheduled) {
    return parameters.entrySet().stream()
        .filter(each -> occurIn(each.getValue()))
        .filter(each -> !each.getValue().equals(scheduled.get(each.getKey())))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /**
   * Refuses a request that would have another machine resolve a reference of the caller's choice.
   *
   * @param scheduled the parameters of the deployed definition's schedule
   */
  public static void requireDeployed(
      String cannot, Map<String, String> parameters, Map<String, String> scheduled) {
    Optional<String> name = firstBeyond(parameters, scheduled);
    if (name.isPresent()) {
      throw PipelineException.invalid(
          "%sthe parameter '%s' refers to a variable, and a worker resolves only the references that were deployed. Put it under schedule.parameters and deploy that, have the job read the variable itself, or launch it on the machine that has the variable."
              .formatted(cannot, name.get()));
    }
  }

  /**
   * Refuses a location that will be stored for readers. Spark and Hadoop expand forms of their own,
   * such as <code>${env.NAME}</code>, so no <code>${</code> is let through.
   */
  public static void requireNoneIn(String cannot, String location) {
    if (location.contains("${")) {
      throw PipelineException.invalid(
          cannot
              + "its location holds '${', which could stand for a variable of whoever reads it. Give the location itself.");
    }
  }

  /** Whether each <code>${</code> in the text starts a reference to a variable's name. */
  public static boolean areWellFormedIn(String text) {
    return !text.replaceAll("\\$\\{env:[\\w.-]{1,200}}", "").contains("${");
  }

  /**
   * The text with each reference replaced.
   *
   * @throws PipelineException if a variable is not set
   */
  public String resolve(String text) {
    return resolve(text, true);
  }

  /** As {@link #resolve}, for a place that readers must be told of, and so is no secret. */
  public String resolveOpenly(String text) {
    return resolve(text, false);
  }

  /** Fails now if {@link #resolve} would fail later. */
  public void require(String text) {
    resolve(text, true);
  }

  /** A redactor that masks credentials, and every value resolved so far. */
  public SecretRedactor redactor() {
    return new SecretRedactor(used);
  }

  private String resolve(String text, boolean secret) {
    Map<String, String> variables = environment;
    if (variables == null) {
      return text;
    }
    return REFERENCE
        .matcher(text)
        .replaceAll(
            reference -> {
              String value = variables.get(reference.group(1));
              if (value == null) {
                throw PipelineException.invalid(
                    "Cannot resolve %s: that variable is not set. Set it where the job runs."
                        .formatted(reference.group()));
              }
              if (secret) {
                used.add(value);
              }
              return Matcher.quoteReplacement(value);
            });
  }
}
