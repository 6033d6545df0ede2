package dev.penstock.runtime.internal.failure;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.definition.Classification;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SecretRedactor;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Puts a chain of exceptions into words that hold no secret and no value from the data. */
final class FailureDescription {
  private static final int MAX_LENGTH = 10_000;

  /** A wrapper may quote only the start of a message. */
  private static final int TELLING_PREFIX = 30;

  /** Exceptions of these types quote rows, bound values or URLs, and not always in quotes. */
  private static final List<String> QUOTING_TYPES =
      List.of(
          "java.sql.SQLException",
          "org.apache.spark.",
          "org.jdbi.",
          "com.mysql.",
          "com.zaxxer.hikari.");

  // Matches up to the last quote, or else to the end, since a value may itself hold quotes.
  private static final Pattern QUOTED =
      Pattern.compile("(?s)([\"`]|(?<![\\p{L}\\p{N}])')(?:.*\\1|.*)");
  private static final Pattern QUERY = Pattern.compile("(://[^\\s?]{1,2000}+\\?)\\S++");

  private final List<Throwable> chain;
  private final SecretRedactor redactor;
  private final Classification classification;

  FailureDescription(Throwable thrown, SecretRedactor redactor, Classification classification) {
    this.chain = CauseChain.of(thrown);
    this.redactor = redactor;
    this.classification = classification;
  }

  String summary() {
    Optional<Throwable> stated = chain.stream().filter(CauseChain::isExplicit).findFirst();
    if (stated.isPresent()) {
      return line(stated.get());
    }
    Throwable root = chain.get(chain.size() - 1);
    if (root instanceof IOException io && JdkClassifier.ofFile(io).isPresent() && isShown(io)) {
      return ofFile(io);
    }
    Stream<Throwable> driver = chain.stream().filter(SQLException.class::isInstance).limit(1);
    return Stream.of(Stream.of(chain.get(0)), driver, Stream.of(root))
        .flatMap(causes -> causes)
        .map(this::line)
        .distinct()
        .collect(joining(", caused by "));
  }

  Throwable copy() {
    RedactedException copy = null;
    for (int i = chain.size() - 1; i >= 0; i--) {
      copy = new RedactedException(line(chain.get(i)), chain.get(i).getStackTrace(), copy);
    }
    return requireNonNull(copy);
  }

  private String line(Throwable cause) {
    if (cause instanceof RedactedException) {
      return message(cause);
    }
    if (CauseChain.isExplicit(cause)) {
      return withoutSecrets(withoutQuotedCauses(cause));
    }
    String type = cause.getClass().getName();
    if (isSensitive()) {
      return type;
    }
    if (quotesData(cause)) {
      return withoutSecrets(facts(cause).map(facts -> type + ": " + facts).orElse(type));
    }
    boolean saysNothing =
        message(cause).isEmpty() || message(cause).equals(String.valueOf(cause.getCause()));
    return isShown(cause) && !saysNothing ? type + ": " + masked(cause) : type;
  }

  private boolean isShown(Throwable cause) {
    if (isSensitive()) {
      return false;
    }
    // The cause of a driver's exception may hold the same value that the driver quoted.
    boolean beneathDriver =
        chain.subList(0, chain.indexOf(cause)).stream().anyMatch(SQLException.class::isInstance);
    return !beneathDriver
        && chain.stream().noneMatch(other -> quotesData(other) && embeds(message(cause), other));
  }

  private String withoutQuotedCauses(Throwable stated) {
    String text = message(stated);
    for (Throwable other : chain.subList(chain.indexOf(stated) + 1, chain.size())) {
      if (quotesData(other) && embeds(text, other)) {
        text = text.substring(0, text.indexOf(start(other))) + line(other);
      }
    }
    return text;
  }

  private String ofFile(IOException e) {
    String plain = withoutSecrets(IoErrors.describe(e));
    String text = e instanceof FileSystemException ? plain : mask(plain);
    return JdkClassifier.isFolder(e) ? "a folder was opened as a file (" + text + ")" : text;
  }

  private String masked(Throwable cause) {
    String text = withoutSecrets(message(cause));
    // The JVM's message for a null pointer quotes code, and no data.
    boolean namesCode = cause instanceof NullPointerException && text.startsWith("Cannot ");
    return namesCode ? text : mask(text);
  }

  private String mask(String text) {
    String withoutQuery = QUERY.matcher(text).replaceAll("$1***");
    return classification == Classification.PUBLIC
        ? withoutQuery
        : QUOTED.matcher(withoutQuery).replaceAll("$1***$1");
  }

  private String withoutSecrets(String text) {
    // The first cut bounds the work. The second drops any secret that the first one split.
    return SafeText.shorten(redactor.apply(SafeText.shorten(text, 10 * MAX_LENGTH)), MAX_LENGTH);
  }

  private boolean isSensitive() {
    return classification.compareTo(Classification.CONFIDENTIAL) >= 0;
  }

  private static Optional<String> facts(Throwable cause) {
    if (cause instanceof SQLException sql) {
      return SqlErrorSummary.of(sql);
    }
    String state =
        ForeignExceptions.text(cause, "getSqlState").map(s -> ", SQLSTATE " + s).orElse("");
    return ForeignExceptions.sparkCondition(cause).map(condition -> condition + state);
  }

  private static boolean quotesData(Throwable cause) {
    return ForeignExceptions.typeNames(cause).stream()
        .anyMatch(name -> QUOTING_TYPES.stream().anyMatch(name::startsWith));
  }

  private static boolean embeds(String text, Throwable other) {
    return !start(other).isEmpty() && text.contains(start(other));
  }

  private static String start(Throwable cause) {
    String line = message(cause).strip().lines().findFirst().orElse("");
    return line.substring(0, Math.min(line.length(), TELLING_PREFIX));
  }

  private static String message(Throwable cause) {
    return requireNonNullElse(cause.getMessage(), "");
  }
}
