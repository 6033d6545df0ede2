package dev.penstock.runtime.internal.attempt;

import dev.penstock.internal.shaded.jackson.core.JsonLocation;
import dev.penstock.internal.shaded.jackson.core.JsonParser;
import dev.penstock.internal.shaded.jackson.core.JsonProcessingException;
import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import dev.penstock.runtime.DeadLetter;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.text.SafeText;
import java.io.CharConversionException;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a file of dead letters, which a person may have mended in an editor. */
final class DeadLetterReader implements Closeable {
  private final Path file;
  private final long rejected;
  private final JsonParser parser;
  private long found;

  DeadLetterReader(Path file, long rejected) throws IOException {
    this.file = file;
    this.rejected = rejected;
    parser = JsonCodec.parser(Files.newInputStream(file));
  }

  Stream<DeadLetter> letters() {
    return Stream.generate(this::next).takeWhile(Optional::isPresent).map(Optional::orElseThrow);
  }

  @Override
  public void close() throws IOException {
    parser.close();
  }

  private Optional<DeadLetter> next() {
    try {
      if (parser.nextToken() == null) {
        requireAll();
        return Optional.empty();
      }
      found++;
      JsonLocation at = parser.currentTokenLocation();
      JsonNode letter = parser.readValueAsTree();
      if (!letter.path("content").isTextual()) {
        throw damaged(at, "has no \"content\" in quotes");
      }
      return Optional.of(
          new DeadLetterFile.StoredDeadLetter(
              letter.path("position").asText(""),
              letter.path("reason").asText(""),
              letter.path("content").asText()));
    } catch (JsonProcessingException | CharConversionException e) {
      // The parser's own message quotes the text.
      throw damaged(parser.currentLocation(), "is not JSON in UTF-8");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Fails if the file has lost letters, since a run's letters are replayed only once. */
  private void requireAll() {
    if (found < rejected) {
      throw new JobFailure(
          FailureClass.BAD_DATA,
          "Cannot replay %s: it holds %s, and its run rejected %s. Put the others back; the job may reject them again."
              .formatted(file, SafeText.count(found, "letter"), rejected));
    }
  }

  private JobFailure damaged(JsonLocation at, String fault) {
    return new JobFailure(
        FailureClass.BAD_DATA,
        "Cannot replay %s: line %s %s. Each line is an object with position, reason and content."
            .formatted(file, at.getLineNr(), fault));
  }
}
