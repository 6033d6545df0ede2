package dev.penstock.cli.internal.run;

/** Keeps the last lines of a text that comes in pieces. */
final class LastLines {
  private final int count;
  private final StringBuilder text = new StringBuilder();

  LastLines(int count) {
    this.count = count;
  }

  void add(String piece) {
    text.append(piece);
    int start = text.length();
    for (int line = 0; line < count && start > 0; line++) {
      start = text.lastIndexOf("\n", start - 2) + 1;
    }
    text.delete(0, start);
  }

  String text() {
    return text.toString();
  }
}
