package dev.penstock.benchmarks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Formats and prints a number of bytes as log lines, through a buffer of the usual 8 KiB. */
public final class PrintingJob {
  private PrintingJob() {}

  public static void main(String[] args) throws IOException {
    print(new FileOutputStream(FileDescriptor.out), Long.parseLong(args[0]));
  }

  /** One line in a thousand holds a credential. */
  static void print(OutputStream target, long bytes) throws IOException {
    try (OutputStream out = new BufferedOutputStream(target)) {
      for (long line = 0, left = bytes; left > 0; line++) {
        String text =
            "2026-07-03T12:00:00Z INFO [task-"
                + line % 8
                + "] com.example.Orders - loaded order "
                + line
                + (line % 1_000 == 0
                    ? " with password=swordfish\n"
                    : " in " + line % 977 + " ms\n");
        int length = (int) Math.min(text.length(), left);
        out.write(text.getBytes(ISO_8859_1), 0, length);
        left -= length;
      }
    }
  }
}
