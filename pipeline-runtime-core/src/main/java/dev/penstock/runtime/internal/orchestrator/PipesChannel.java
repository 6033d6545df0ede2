package dev.penstock.runtime.internal.orchestrator;

import static dev.penstock.runtime.internal.orchestrator.ForeignJson.text;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.penstock.internal.shaded.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Where Dagster reads its messages. */
interface PipesChannel {
  void write(String lines) throws IOException;

  /**
   * The channel that a packed value of {@code DAGSTER_PIPES_MESSAGES} names.
   *
   * @param outputIsTaken whether standard output is kept for JSON. The readers that ask for it read
   *     a container's log, which has standard error too.
   */
  static PipesChannel named(String packed, boolean outputIsTaken) throws IOException {
    JsonNode params = ForeignJson.packed(packed);
    Optional<Path> file = text(params.path("path")).map(Path::of);
    if (file.isPresent()) {
      return lines -> Files.writeString(file.get(), lines, CREATE, APPEND);
    }
    String name =
        text(params.path("stdio")).or(() -> text(params.path("buffered_stdio"))).orElse("");
    if (!name.matches("stdout|stderr")) {
      throw new IOException(
          "it names neither a file nor a standard stream. Use a message reader that does, such as"
              + " PipesTempFileMessageReader");
    }
    PrintStream stream = name.equals("stderr") || outputIsTaken ? System.err : System.out;
    return lines -> {
      // The job may have left a line unfinished.
      stream.print("\n" + lines);
      stream.flush();
    };
  }
}
