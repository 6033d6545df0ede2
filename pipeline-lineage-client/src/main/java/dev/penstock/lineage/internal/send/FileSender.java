package dev.penstock.lineage.internal.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.internal.shaded.openlineage.client.OpenLineage;
import dev.penstock.internal.shaded.openlineage.client.OpenLineageClientUtils;
import dev.penstock.runtime.internal.text.IoErrors;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.util.Map;
import java.util.stream.Stream;

/** Appends each event to a file as a line. The client's own transport ignores a failed write. */
final class FileSender implements EventSender {
  private final File file;

  FileSender(Map<String, Object> settings) {
    file =
        Stream.of("location", "log_file_path", "logFilePath")
            .flatMap(key -> Stream.ofNullable(settings.get(key)))
            .map(location -> new File(location.toString()).getAbsoluteFile())
            .findFirst()
            .orElseThrow(() -> EventSender.misconfigured("the file transport needs a 'location'"));
  }

  @Override
  public void send(OpenLineage.RunEvent event) {
    try {
      Files.createDirectories(file.toPath().resolveSibling(""));
      String line = (endsMidLine() ? "\n" : "") + OpenLineageClientUtils.toJson(event) + "\n";
      try (FileOutputStream out = new FileOutputStream(file, true)) {
        out.write(line.getBytes(UTF_8));
        if (file.isFile()) {
          out.getFD().sync();
        }
      }
    } catch (IOException e) {
      throw EventSender.failed(file.toString(), IoErrors.describe(e));
    }
  }

  /** A full disk may have cut the last line short, and the next event needs a line of its own. */
  private boolean endsMidLine() throws IOException {
    if (!file.isFile() || file.length() == 0) {
      return false;
    }
    try (RandomAccessFile in = new RandomAccessFile(file, "r")) {
      in.seek(in.length() - 1);
      return in.read() != '\n';
    }
  }
}
